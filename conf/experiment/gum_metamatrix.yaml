# @package _global_
# GUM's nested mentions, as classes of the meta-matrix.
defaults:
  - override /data: gum
  - override /encoder: roberta

task: entities
ontology: metamatrix
encoder:
  frozen_layers: 3
  regularised: false
  learning_rate: 8e-5
trainer:
  max_epochs: 1
  batch_size: 16
  learning_rate: 2e-3
