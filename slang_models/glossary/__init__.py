"""What is known about slang terms: their forms, senses and kinds, and how often each is slang."""
