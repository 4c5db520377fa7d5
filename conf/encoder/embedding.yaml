kind: embedding
learning_rate: 1e-2
width: 128
word_dropout: 0.15
