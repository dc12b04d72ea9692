language: japanese
corpus: social
model:
  model_type: slang-ja-elmo-crf
  level: character
  features: [characters, elmo, word_list, dictionary, segmentation]
  projection_size: 96
  lstm_size: 64
  dropout: 0.35
resources:
  elmo: ja-elmo
  dictionary: text/jmdict-slang.tsv.gz
views:
  count: 7
  aside_share: 0.2
  lead_in_share: 0.08
  hidden_share: 0.3
training:
  num_train_epochs: 2
  learning_rate: 0.005
  warmup_steps: 100
  per_device_train_batch_size: 64
  weight_decay: 0.1
  load_best_model_at_end: false
card:
  name: slang-ja-elmo-crf
  license: cc-by-sa-4.0
  text: |
    A small character-level CRF over ELMo that marks internet slang in Japanese text: `NEW_WORD` for a coined word, and
    `NEW_SENSE` for a dictionary word in a slang sense. It follows Liu and Seki (2021), with added features. Load it
    with `slang_models.load("slang-ja-elmo-crf")`.

    ## Data and licence

    It was trained on model-labelled forum posts (the Open2ch dialogue corpus, Apache-2.0) and chat turns
    (RealPersonaChat and the Multi-Relational Multi-Party Chat Corpus, CC BY-SA 4.0), and on model-written sentences in
    the style of tweets. The validation and test rows are model-labelled too, so the scores show agreement with a model,
    not with people. Its vectors and ELMo also learned from Japanese Wikipedia (NICT's Kyoto corpus and JaQuAD,
    CC BY-SA 3.0), and its dictionary flags come from JMdict (EDRDG, CC BY-SA). The weights are under CC BY-SA 4.0,
    which allows commercial use.

    ## Limits

    - It has not been scored on real tweets. The test rows are mostly forum posts.
    - It misses most slang that it never saw in training.
    - With little context, it often picks the wrong sense of a word that has both.
    - Nearly half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
