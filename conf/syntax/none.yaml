# No trees: for graphs=seq, whose graph is then cut from the whole sentence.
kind: none
