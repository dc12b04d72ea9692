"""Score English taggers beside a word list.

python examples/english_results.py slang-bilstm-crf --data_dir data
"""

from slang_models.experiments.english_results import main

if __name__ == "__main__":
    main()
