kind: wandb
project: relweave
offline: false
