kind: gat
