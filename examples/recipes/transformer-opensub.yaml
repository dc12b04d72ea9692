# One more epoch for the output of transformer-base.yaml, on the training split of OpenSub-Slang.
language: english
corpus: opensub
base_model: out
training:
  num_train_epochs: 1
  learning_rate: 0.00003
  per_device_train_batch_size: 16
  load_best_model_at_end: false
card:
  name: slang-roberta-base-opensub
  # OpenSub-Slang is not for commercial use.
  license: cc-by-nc-sa-4.0
