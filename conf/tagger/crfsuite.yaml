kind: crfsuite
levels: 6  # of nesting, at most
l1: 0.1  # the weights of two penalties on the size of the weights
l2: 0.1
iterations: 80
