# The orders that Jiang & Zhai combine.
seq: bigram
syn: trigram
dep: bigram
