seq: unigram
syn: unigram
dep: unigram
