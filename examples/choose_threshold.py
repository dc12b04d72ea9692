"""Choose a tagger's threshold by cross-fitting.

python examples/choose_threshold.py --recipe examples/recipes/slang-bilstm-crf.yaml
"""

from slang_models.experiments.threshold import main

if __name__ == "__main__":
    main()
