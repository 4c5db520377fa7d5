name: bbn
root: null  # your licensed copy
