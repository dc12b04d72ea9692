# The system of Kapoor et al., at the sizes of their release, which are the config's defaults.
# Its tokenizer holds the authors' word lists, which have no licence: don't publish the checkpoint.
corpus: hot
preprocessing: paper
embeddings: glove
embedding_epochs: 15
embedding_corpora: [davidson, hot]
transfer:
  corpus: davidson
  training: {num_train_epochs: 3, learning_rate: 0.005}
  dense_size: 80
  freeze: false
training:
  num_train_epochs: 12
  per_device_train_batch_size: 128
  learning_rate: 0.002
  weight_decay: 0.00001
grid:
  transfer.freeze: [true, false]
  training.learning_rate: [0.002, 0.01]
  training.weight_decay: [0.00001, 0.0003]
