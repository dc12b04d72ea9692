# The vectors and language model inside slang-ja-elmo-crf.
text:
  - {source: chat, lines: 250000}
  - {source: forum, repeats: 3}
  - {source: written, repeats: 2}
characters: {vector_size: 96, window: 10, sg: 1, epochs: 1, sample: 0.0003, min_count: 5, workers: 2}
words: {vector_size: 96, window: 5, sg: 1, epochs: 5, sample: 0.0003, min_count: 5, max_final_vocab: 36000, workers: 2}
model:
  elmo_size: 128
  num_targets: 20000
  softmax_cutoffs: [600, 4000]
  dropout: 0.0
training:
  num_train_epochs: 1
  learning_rate: 0.005
  warmup_steps: 200
  per_device_train_batch_size: 128
  save_strategy: steps
  save_steps: 1000
