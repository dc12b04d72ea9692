# The sizes of Liu and Seki, who trained on all of Japanese Wikipedia. Give the text with --text and --public_text.
# They state the vectors' size and windows; the other settings are our choice.
characters: {vector_size: 200, window: 10, sg: 1, epochs: 5, min_count: 5, max_final_vocab: 10000}
words: {vector_size: 200, window: 5, sg: 1, epochs: 5, min_count: 5, max_final_vocab: 312000}
model:
  elmo_size: 1024
training:
  num_train_epochs: 3
  per_device_train_batch_size: 128
  warmup_steps: 1000
