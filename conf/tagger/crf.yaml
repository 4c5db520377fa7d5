kind: crf
dropout: 0.1
levels: 6  # of nesting, at most
