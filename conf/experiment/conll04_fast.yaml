# @package _global_
# The recipe of `make bench`: like its peer, it has batches of 16 and skips impossible pairs.
defaults:
  - override /data: conll04
  - override /gnn: rgcn

data:
  train_on_dev: true
ontology: conll04
pruning: [h1, h4, path]
encoder:
  learning_rate: 3e-4
  frozen_layers: 1
trainer:
  max_epochs: 8
  batch_size: 16
  learning_rate: 2e-3
