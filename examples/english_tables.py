"""Reproduce the tables and figures of Pei, Sun and Xu.

python examples/english_tables.py --recipe examples/recipes/english-paper.yaml
"""

from slang_models.experiments.english_tables import main

if __name__ == "__main__":
    main()
