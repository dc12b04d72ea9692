"""Reproduce Tables 3 and 4 of the Hinglish paper.

python examples/hinglish_tables.py --recipe examples/recipes/classifiers/paper.yaml
"""

from slang_models.experiments.hinglish_tables import main

if __name__ == "__main__":
    main()
