"""Train the Hinglish abuse classifier.

accelerate launch examples/train_classifier.py --recipe examples/recipes/classifiers/hinglish-abuse-lstm.yaml \\
    --output_dir out
"""

from slang_models.train_classifier import main

if __name__ == "__main__":
    main()
