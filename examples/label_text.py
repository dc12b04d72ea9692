"""Label unlabelled English text with a teacher: python examples/label_text.py TEACHER"""

from slang_models.training.tagger.label_text import main

if __name__ == "__main__":
    main()
