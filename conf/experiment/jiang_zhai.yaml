# @package _global_
# The paper's best setting. It needs data.root=PATH, or another corpus.
defaults:
  - override /data: ace04
  - override /classifier: maxent
  - override /graphs: seq_syn

task: relations
folds: 5
features:
  seq: bigram
  syn: trigram
pruning: [h1, h2, h4]
