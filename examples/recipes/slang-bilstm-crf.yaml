language: english
corpus: social
model:
  model_type: slang-bilstm-crf
  # On validation, the paper's remaining features add nothing, and they would take most of the time.
  features: [char_cnn, word_vectors, unigram, shape, dictionary, word_list]
  feature_boosting: false
  vocab_size: 36000
  num_unigrams: 3000
  projection_size: 96
  lstm_size: 96
  dropout: 0.25
  window_size: 128
resources:
  social_text: true
views:
  count: 10
  recased_share: 0.25
  aside_share: 0.35
  lead_in_share: 0.1
  name_share: 0.9
  emote_share: 0.05
  typo_share: 0.1
  short_share: 0.08
  hidden_share: 0.05
  fewest_uses: 2
  # Real posts count for more than written rows, in which an ambiguous word is slang half of the time.
  repeats: {goemotions: 1.4, tweeteval: 1.4, wiktionary: 1.5, tatoeba-en: 0.6}
training:
  num_train_epochs: 1
  learning_rate: 0.005
  warmup_steps: 100
  per_device_train_batch_size: 256
  weight_decay: 0.1
  load_best_model_at_end: false
glossary: {unlisted: -2.0, rarely: -0.5, often: 0.75, always: 6.0}
first_look: true
recent: recent/en-labelled.jsonl
card:
  name: slang-bilstm-crf
  license: cc-by-sa-4.0
  recent: |
    They are Reddit comments, Twitch chat and YouTube comments of 2023 to 2026, drawn at random from public collections
    and model-labelled. The network was not trained on them, but they were used to tune the model and its glossary, so
    expect a little less on new posts.
  text: |
    A small BiLSTM-CRF that marks slang in English text: `NEW_WORD` for a word with no standard sense, and `NEW_SENSE`
    for a standard word in a slang sense. It has the network of Pei, Sun and Xu (CoNLL 2019) over other features, and a
    glossary that takes part in tagging. Load it with `slang_models.load("slang-bilstm-crf")`.

    ## Data and licence

    It was trained on model-labelled Reddit comments (GoEmotions, Apache-2.0), tweets (TweetEval; Twitter's terms may
    apply), Wiktionary examples (CC BY-SA) and Tatoeba sentences (CC BY 2.0), and on model-written sentences. Its
    vocabulary also comes from the Universal Dependencies English Web Treebank (CC BY-SA 4.0). The validation and test
    rows are model-labelled too, so the scores show agreement with a model, not with people. Its glossary is
    model-written, its word flags come from Wiktionary, and its word vectors from `FacebookAI/roberta-base` (MIT). The
    weights are under CC BY-SA 4.0, which allows commercial use.

    ## Limits

    - Slang here includes swearing, chat abbreviations and contractions such as "gonna". It is no measure of abuse.
    - It misses most slang that its glossary lacks, and many rare senses of common words.
    - With little context, it can pick the wrong sense of a word that has both.
    - It takes some names that hold a slang word for slang.
    - Over half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
    - The vocabulary comes from social media, and holds offensive words.
