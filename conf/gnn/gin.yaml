kind: gin
