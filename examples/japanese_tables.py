"""Reproduce Tables 4 and 5 of the Japanese paper.

python examples/japanese_tables.py --recipe examples/recipes/japanese-paper.yaml
"""

from slang_models.experiments.japanese_tables import main

if __name__ == "__main__":
    main()
