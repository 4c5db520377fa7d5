kind: two_step
dropout: 0.1
levels: 6  # of nesting, at most
