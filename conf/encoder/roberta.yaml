kind: transformer
name: FacebookAI/roberta-base
learning_rate: 5e-5
window: 512  # subwords; a longer sentence is read in overlapping windows
adapter_rank: 0  # 0 fine-tunes the whole encoder
frozen_layers: 0  # the lowest ones; not training them saves time
regularised: true  # false switches its dropout off, for a short run on much data
