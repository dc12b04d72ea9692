language: japanese
corpus: social
model:
  model_type: slang-ja-elmo-crf
  level: character
  features: [characters, elmo, word_list, segmentation]
  projection_size: 96
  lstm_size: 64
  dropout: 0.3
resources:
  elmo: ja-elmo
views:
  count: 14
  aside_share: 0.2
  lead_in_share: 0.08
  hidden_share: 0.1
training:
  num_train_epochs: 1
  learning_rate: 0.003
  warmup_steps: 100
  per_device_train_batch_size: 64
  weight_decay: 0.1
  load_best_model_at_end: false
glossary: {unlisted: -2.0, rarely: -1.0, often: 1.0, always: 6.0}
first_look: true
recent: recent/ja-labelled.jsonl
card:
  name: slang-ja-elmo-crf
  license: cc-by-sa-4.0
  recent: |
    They are tweets, Niconico comments and 5ch posts, mostly of 2021 to 2023, drawn at random from public collections
    and model-labelled. The network was not trained on them, but they were used to tune the model and its glossary, so
    expect less on new posts.
  text: |
    A small character-level CRF over ELMo that marks internet slang in Japanese text: `NEW_WORD` for a coined word, and
    `NEW_SENSE` for a dictionary word in a slang sense. It follows Liu and Seki (2021), with added features and a
    glossary that takes part in tagging. Load it with `slang_models.load("slang-ja-elmo-crf")`.

    ## Data and licence

    It was trained on model-labelled forum posts (the Open2ch dialogue corpus, Apache-2.0) and chat turns
    (RealPersonaChat and the Multi-Relational Multi-Party Chat Corpus, CC BY-SA 4.0), and on model-written sentences in
    the style of tweets. Its vectors and ELMo learned from the same sources, and its glossary is model-written. The
    validation and test rows are model-labelled too, so the scores show agreement with a model, not with people. The
    weights are under CC BY-SA 4.0, which allows commercial use.

    ## Limits

    - It was trained on no real tweet, and does worse on tweets than on forum posts.
    - It misses most slang that its glossary lacks, and many rare senses of common words.
    - With little context, it often picks the wrong sense of a word that has both.
    - Nearly half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
