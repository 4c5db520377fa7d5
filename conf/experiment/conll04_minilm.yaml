# @package _global_
# CoNLL04 as published figures have it: a fixed schedule on train + dev.
defaults:
  - override /data: conll04
  - override /gnn: rgcn

data:
  train_on_dev: true
pruning: [h1, h4]
trainer:
  max_epochs: 10
