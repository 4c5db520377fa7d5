# @package _global_
# Given mentions. Chosen by cross-validation on train + dev.
defaults:
  - override /data: conll04
  - override /classifier: svm

task: relations
data:
  train_on_dev: true
features: {seq: bigram, syn: bigram, dep: bigram}
pruning: [h1, h4, path]
attributes: {stem: true, dependency: true}
classifier: {cost: 3.0, nil_bias: -0.1}
