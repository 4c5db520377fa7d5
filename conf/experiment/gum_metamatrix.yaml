# @package _global_
# GUM's nested mentions, as classes of the meta-matrix.
defaults:
  - override /data: gum
  - override /encoder: roberta

task: entities
ontology: metamatrix
trainer:
  max_epochs: 2
  batch_size: 16
  learning_rate: 2e-3
