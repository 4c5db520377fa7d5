# @package _global_
# Jiang & Zhai's bottom-up search, with MaxEnt and the SVM or, given classifier=gnn, the GNN.
defaults:
  - override /classifier: maxent
  - override /encoder: embedding  # contextual vectors would see what a subspace leaves out

study:
  name: feature_space
gnn:
  positions: false  # no subspace has them
task: relations
out: runs/feature_space-${data.name}  # fixed, so that the same command resumes
