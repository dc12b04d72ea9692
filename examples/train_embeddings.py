"""Train Japanese character and word vectors.

python examples/train_embeddings.py --recipe examples/recipes/pretraining/paper.yaml --text a.txt --output_dir vectors
"""

from slang_models.training.elmo.pretrain import embeddings_main

if __name__ == "__main__":
    embeddings_main()
