# The network of Kapoor et al. with our additions, on every source that people labelled. It is non-commercial.
corpus: pooled
preprocessing: phonetic
embeddings: word2vec
embedding_epochs: 5
model:
  vocab_size: 30000
  num_subwords: 40000
  embedding_size: 64
  lstm_size: 64
  pooling: max
  embedding_dropout: 0.3
  word_dropout: 0.2
# Hate is the rarest label, and would otherwise be given too seldom.
label_weights: {hate: 1.7}
training:
  num_train_epochs: 4
  per_device_train_batch_size: 256
  learning_rate: 0.005
  warmup_steps: 50
  load_best_model_at_end: false
card:
  name: hinglish-pooled-lstm
  license: cc-by-nc-sa-4.0
  text: |
    A small LSTM that sorts Hinglish posts, in Roman script or Devanagari, into `benign`, `abusive` and `hate`. It is
    the network of Kapoor et al. (AAAI 2019), with phonetic spellings and character n-grams in place of their word lists.

    ## Data and licence

    **The training data makes these weights non-commercial.** They are under CC BY-NC-SA 4.0.

    It was trained on posts that their publishers labelled: HOT (research only), Davidson et al. (MIT), TRAC-2
    (CC BY-NC-SA 4.0), Uli (CC BY 4.0), and BullyExplain, THAR, MACD and a corpus of Indian political tweets (no licence
    stated). It also learned from everyday text, Hinglish-TOP (Apache-2.0) and HinglishNorm (CC BY-NC-SA 4.0), and
    from model-written sentences and templates. Some of its spellings come from Dakshina (CC BY-SA 4.0).

    ## What it cannot do

    - It scores a post as a whole, so it gives no reasons, and loses an insult among polite sentences.
    - Its sources drew the lines between the labels differently, and some don't tell hate from abuse at all.
    - Its English data is known to flag African-American English too often.
    - It doesn't read Urdu script or other Indian languages, and calls them benign.
