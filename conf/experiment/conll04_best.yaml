# @package _global_
# The most accurate recipe with a base-size encoder: a fixed schedule on train + dev.
defaults:
  - override /data: conll04
  - override /encoder: roberta
  - override /gnn: rgcn
  - override /graphs: seq_dep

data:
  train_on_dev: true
ontology: conll04
attributes: {dependency: true}
classifier: {threshold: 0.5}
encoder:
  learning_rate: 1e-4
trainer:
  max_epochs: 10
  batch_size: 16
  layer_decay: 0.85
  adversarial: 0.03
  consistency: 0.5
