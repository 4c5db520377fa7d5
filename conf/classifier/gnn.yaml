kind: gnn
head_width: 256
dropout: 0.1
