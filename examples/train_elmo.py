"""Pre-train the Japanese language model.

accelerate launch examples/train_elmo.py --recipe examples/recipes/pretraining/paper.yaml --text a.txt \\
    --embeddings vectors --output_dir elmo
"""

from slang_models.training.elmo.pretrain import elmo_main

if __name__ == "__main__":
    elmo_main()
