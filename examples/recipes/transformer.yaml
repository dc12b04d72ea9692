# The most accurate English network, and an optional teacher for slang-bilstm-crf. It needs a GPU.
language: english
corpus: social
base_model: FacebookAI/roberta-large
views:
  count: 3
  recased_share: 0.1
  aside_share: 0.1
  # Real rows matter more to a model that already knows the language.
  repeats: {written: 0.6}
training:
  num_train_epochs: 1
  learning_rate: 0.00002
  per_device_train_batch_size: 96
  load_best_model_at_end: false
card:
  name: slang-roberta-large
  license: cc-by-sa-4.0
  text: |
    RoBERTa-large (MIT), fine-tuned to mark slang in English text. Load it with `slang_models.pipeline`.

    ## Data and licence

    It was trained on model-labelled Reddit comments (GoEmotions, Apache-2.0), tweets (TweetEval; Twitter's terms may
    apply) and Wiktionary examples (CC BY-SA), and on model-written sentences. The validation and test rows are
    model-labelled too, so the scores show agreement with a model, not with people.

    ## Limits

    - Slang here includes swearing, chat abbreviations and contractions such as "gonna". It is no measure of abuse.
    - Over half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
