seq: bigram
syn: bigram
dep: bigram
