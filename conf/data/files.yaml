name: files
train: null  # a file or a folder
dev: null
test: null
format: null  # null detects it
