kind: softmax
dropout: 0.1
