# @package _global_
# The model that comes with the package. It reads no trees, so its one encoder pass is all it needs.
defaults:
  - override /data: news
  - override /graphs: seq
  - override /syntax: none

ontology: metamatrix
pruning: [h4]
attributes: {entity_tag: true}
tagger: {levels: 1}
classifier: {head_width: 384, threshold: 0.5}
encoder:
  name: sentence-transformers/all-MiniLM-L12-v2
  adapter_rank: 48
  regularised: false
  learning_rate: 1.5e-3
trainer:
  max_epochs: 4
  batch_size: 16
  learning_rate: 2e-3
