kind: bilstm
learning_rate: 4e-3
width: 256
word_width: 100
character_width: 100
vectors: null  # a hub model or its folder, whose embedding table gives pretrained word vectors
layers: 1
dropout: 0.4
word_dropout: 0.15
