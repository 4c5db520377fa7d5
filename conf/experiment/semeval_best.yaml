# @package _global_
# A base-size encoder that reads each pair between markers: a fixed schedule on all 8,000 sentences.
defaults:
  - override /data: semeval
  - override /encoder: roberta
  - override /gnn: rgcn
  - override /graphs: seq_dep

data:
  train_on_dev: true
pairs: markers
attributes: {dependency: true}
encoder:
  learning_rate: 1e-4
trainer:
  max_epochs: 3
  batch_size: 32
  layer_decay: 0.85
