# A transformer that two cores can train in under an hour.
language: english
corpus: social
base_model: FacebookAI/roberta-base
views:
  recased_share: 0.1
  aside_share: 0.1
  repeats: {written: 0.4}
training:
  num_train_epochs: 1
  learning_rate: 0.00004
  per_device_train_batch_size: 32
  load_best_model_at_end: false
card:
  name: slang-roberta-base
  license: cc-by-sa-4.0
