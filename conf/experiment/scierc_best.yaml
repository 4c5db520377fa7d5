# @package _global_
# A base-size encoder that reads sentences in context: a fixed schedule on train + dev.
defaults:
  - override /data: scierc
  - override /encoder: roberta
  - override /gnn: rgcn
  - override /graphs: seq_dep

data:
  train_on_dev: true
context: 200
attributes: {dependency: true, entity_type: false}
classifier: {threshold: 0.2}
encoder:
  learning_rate: 1e-4
trainer:
  max_epochs: 8
  batch_size: 16
  layer_decay: 0.85
