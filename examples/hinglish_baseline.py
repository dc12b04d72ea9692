"""Compare the bundled abuse classifier with TF-IDF.

python examples/hinglish_baseline.py --recipe examples/recipes/classifiers/hinglish-abuse-lstm.yaml
"""

from slang_models.experiments.hinglish_baseline import main

if __name__ == "__main__":
    main()
