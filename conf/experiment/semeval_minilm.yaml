# @package _global_
defaults:
  - override /data: semeval

trainer:
  max_epochs: 5
  batch_size: 32
