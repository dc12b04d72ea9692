# The BiLSTM-CRF of Pei, Sun and Xu with all its features, which are the config's defaults.
# For their BiLSTM-MLP, set model_type to slang-bilstm-mlp.
language: english
corpus: paper
model:
  model_type: slang-bilstm-crf
training:
  num_train_epochs: 5
  learning_rate: 0.001
card:
  name: slang-bilstm-crf-paper
  license: other
  text: |
    Trained on Urban Dictionary examples against WSJ sentences, so it is not for commercial use. It mostly learns to
    tell those two registers apart.
