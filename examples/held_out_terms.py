"""Measure recall of Japanese slang that training never saw.

python examples/held_out_terms.py --recipe examples/recipes/slang-ja-elmo-crf.yaml
"""

from slang_models.experiments.held_out_terms import main

if __name__ == "__main__":
    main()
