kind: sage
