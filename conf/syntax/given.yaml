kind: given
