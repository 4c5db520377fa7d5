# @package _global_
# The paper's best setting. It needs data.root=PATH, or another corpus.
defaults:
  - override /data: ace04
  - override /classifier: maxent
  - override /graphs: seq_syn
  - override /features: paper

task: relations
folds: 5
pruning: [h1, h2, h4]
