# Trigrams of the sequence, and bigrams of both trees.
seq: trigram
syn: bigram
dep: bigram
