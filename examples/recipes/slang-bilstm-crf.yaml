language: english
corpus: social
model:
  model_type: slang-bilstm-crf
  # With this much data, the paper's other features add nothing on validation, and they cost most of the time.
  features: [char_cnn, word_vectors, shape, dictionary, word_list]
  feature_boosting: false
  vocab_size: 28000
  projection_size: 96
  lstm_size: 80
  dropout: 0.2
resources:
  social_text: true
views:
  count: 6
  recased_share: 0.25
  aside_share: 0.35
  lead_in_share: 0.1
  # The written rows pair slang and literal uses of a word, which is what teaches the model to read context.
  repeats: {written: 2}
training:
  num_train_epochs: 1
  learning_rate: 0.005
  warmup_steps: 100
  per_device_train_batch_size: 128
  weight_decay: 0.1
  load_best_model_at_end: false
card:
  name: slang-bilstm-crf
  license: cc-by-sa-4.0
  text: |
    A small BiLSTM-CRF that marks slang in English text: `NEW_WORD` for a word with no standard sense, and `NEW_SENSE`
    for a standard word in a slang sense. It follows Pei, Sun and Xu (CoNLL 2019), with added features. Load it with
    `slang_models.pipeline("slang-bilstm-crf")`.

    ## Data and licence

    It was trained on model-labelled Reddit comments (GoEmotions, Apache-2.0), tweets (TweetEval; Twitter's terms may
    apply) and Wiktionary examples (CC BY-SA), and on model-written sentences. The validation and test rows are
    model-labelled too, so the scores show agreement with a model, not with people. Its POS tagger was trained on the
    Universal Dependencies English Web Treebank (CC BY-SA 4.0), its word flags come from Wiktionary, and its word
    vectors from `FacebookAI/roberta-base` (MIT). The weights are under CC BY-SA 4.0, which allows commercial use.

    ## Limits

    - Slang here includes swearing, chat abbreviations and contractions such as "gonna". It is no measure of abuse.
    - It misses most slang that it never saw in training, and many phrases.
    - With little context, it often picks the wrong sense of a word that has both.
    - Over half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
    - The vocabulary comes from social media, and holds offensive words.
