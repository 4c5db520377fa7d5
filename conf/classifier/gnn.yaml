kind: gnn
head_width: 256
dropout: 0.1
threshold: 0.0  # the least probability of a reported relation together with its mentions
