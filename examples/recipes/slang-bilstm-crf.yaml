language: english
corpus: social
# docs/training.md has the two steps that write it.
teacher_labels: teacher-labels.jsonl.gz
model:
  model_type: slang-bilstm-crf
  # On validation, the paper's other features and wider layers add nothing, and they would take most of the time.
  features: [char_cnn, word_vectors, shape, dictionary, word_list]
  feature_boosting: false
  vocab_size: 36000
  projection_size: 64
  lstm_size: 64
  dropout: 0.1
resources:
  social_text: true
views:
  count: 10
  recased_share: 0.25
  aside_share: 0.35
  lead_in_share: 0.1
  hidden_share: 0.05
  fewest_uses: 2
  # Labelled rows are surer than the teacher's, and most of its rows have nothing to teach.
  repeats: {written: 2, goemotions: 1.5, tweeteval: 1.5, wiktionary: 1.5, teacher-plain: 0.12}
training:
  num_train_epochs: 1
  learning_rate: 0.007
  warmup_steps: 100
  per_device_train_batch_size: 256
  weight_decay: 0.1
  load_best_model_at_end: false
card:
  name: slang-bilstm-crf
  license: cc-by-sa-4.0
  text: |
    A small BiLSTM-CRF that marks slang in English text: `NEW_WORD` for a word with no standard sense, and `NEW_SENSE`
    for a standard word in a slang sense. It has the network of Pei, Sun and Xu (CoNLL 2019) over other features, and
    was distilled from a fine-tuned RoBERTa-large. Load it with `slang_models.load("slang-bilstm-crf")`.

    ## Data and licence

    It was trained on model-labelled Reddit comments (GoEmotions, Apache-2.0), tweets (TweetEval; Twitter's terms may
    apply) and Wiktionary examples (CC BY-SA), and on model-written sentences. Its teacher labelled the rest of those
    sources, and Tatoeba (CC BY 2.0), MASC (free for commercial use) and the Universal Dependencies English Web Treebank
    (CC BY-SA 4.0). The validation and test rows are model-labelled too, so the scores show agreement with a model, not
    with people. Its word flags come from Wiktionary, and its word vectors from `FacebookAI/roberta-base` (MIT). The
    weights are under CC BY-SA 4.0, which allows commercial use.

    ## Limits

    - Slang here includes swearing, chat abbreviations and contractions such as "gonna". It is no measure of abuse.
    - It misses most slang that it never saw in training, and a third of phrases.
    - With little context, it can pick the wrong sense of a word that has both.
    - It takes some typos, unusual names and foreign words for slang.
    - Over half of the test rows were picked for a word that may be slang, so slang is rarer in real text.
    - The vocabulary comes from social media, and holds offensive words.
