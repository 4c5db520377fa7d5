# @package _global_
# Chosen by cross-validation on the training sentences.
defaults:
  - override /data: semeval
  - override /classifier: svm

data:
  train_on_dev: true
features: {seq: bigram, syn: unigram, dep: bigram}
pruning: [h4, path]
attributes: {stem: true, dependency: true}
classifier: {cost: 3.0, least_count: 1, nil_bias: -0.3}
