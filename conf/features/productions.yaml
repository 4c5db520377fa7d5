seq: trigram
syn: productions
dep: trigram
