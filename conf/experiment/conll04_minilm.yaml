# @package _global_
# CoNLL04 as published figures have it: a fixed schedule on train + dev.
defaults:
  - override /data: conll04

data:
  train_on_dev: true
trainer:
  max_epochs: 16
