# @package _global_
# Given mentions. Chosen by cross-validation on train + dev.
defaults:
  - override /data: conll04
  - override /classifier: svm
  - override /features: sequence_trigram

task: relations
data:
  train_on_dev: true
pruning: [h1, h4, path]
attributes: {dependency: true, entity_tag: true}
classifier: {nil_bias: -0.12}
