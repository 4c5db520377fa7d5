# @package _global_
# Chosen by cross-validation on the training sentences.
defaults:
  - override /data: semeval
  - override /classifier: svm
  - override /features: bigram

data:
  train_on_dev: true
pruning: [h1, h4, path]
attributes: {stem: true, dependency: true}
classifier: {cost: 3.0, least_count: 1, nil_bias: -0.3}
