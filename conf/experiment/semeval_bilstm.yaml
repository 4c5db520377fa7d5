# @package _global_
# No transformer layers in the encoder: of MPNet, only the embedding table is used.
defaults:
  - override /data: semeval
  - override /encoder: bilstm
  - override /gnn: rgcn
  - override /graphs: seq_dep

data:
  train_on_dev: true
attributes: {dependency: true}
classifier: {dropout: 0.3}
encoder:
  vectors: sentence-transformers/all-mpnet-base-v2
  word_dropout: 0.5
  learning_rate: 3e-3
trainer:
  max_epochs: 14
  batch_size: 64
  learning_rate: 2e-3
  consistency: 1.0
