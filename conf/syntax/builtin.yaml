kind: builtin
model: null  # a parser trained with task=syntax; null is the shipped English one
