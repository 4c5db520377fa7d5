seq: trigram
syn: trigram
dep: trigram
