# One more epoch for the output of transformer.yaml, on the training split of OpenSub-Slang.
language: english
corpus: opensub
base_model: teacher
training:
  num_train_epochs: 1
  learning_rate: 0.00001
  per_device_train_batch_size: 16
  load_best_model_at_end: false
card:
  name: slang-roberta-large-opensub
  # OpenSub-Slang is not for commercial use.
  license: cc-by-nc-sa-4.0
