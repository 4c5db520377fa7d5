kind: crf
dropout: 0.1
