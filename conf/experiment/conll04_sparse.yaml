# @package _global_
# Given mentions. Chosen by cross-validation on train + dev.
defaults:
  - override /data: conll04
  - override /classifier: svm
  - override /features: bigram

task: relations
data:
  train_on_dev: true
pruning: [h1, h4, path]
attributes: {stem: true, dependency: true}
classifier: {cost: 3.0}
