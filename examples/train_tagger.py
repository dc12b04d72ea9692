"""Train a slang tagger.

accelerate launch examples/train_tagger.py --recipe examples/recipes/slang-bilstm-crf.yaml --output_dir out
"""

from slang_models.train import main

if __name__ == "__main__":
    main()
