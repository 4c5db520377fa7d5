# @package _global_
# A fixed schedule on all 8,000 training sentences.
defaults:
  - override /data: semeval
  - override /gnn: sage

data:
  train_on_dev: true
gnn:
  positions: false
trainer:
  max_epochs: 5
  batch_size: 32
