# The model of Liu and Seki on the corpus shaped like theirs. japanese_tables.py varies `level` and `features`.
language: japanese
corpus: paper
model:
  model_type: slang-ja-elmo-crf
  level: word
  features: [characters, elmo]
  lstm_size: 64
resources:
  elmo: ja-elmo
training:
  num_train_epochs: 20
  learning_rate: 0.01
  per_device_train_batch_size: 32
card:
  name: slang-ja-elmo-crf-paper
  license: cc-by-sa-4.0
