# @package _global_
# The shipped English parser. GUM's non-commercial genres stay out of its training.
defaults:
  - override /data: gum

task: syntax
data:
  without_genres: [essay, fiction, letter, podcast, whow]
encoder:
  adapter_rank: 32
  learning_rate: 2e-3
trainer:
  max_epochs: 10
  batch_size: 32
  learning_rate: 2e-3
  gradient_clip: 1.0
