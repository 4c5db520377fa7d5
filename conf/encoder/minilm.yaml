kind: transformer
name: sentence-transformers/all-MiniLM-L6-v2
learning_rate: 2e-4
window: 256  # subwords; a longer sentence is read in overlapping windows
adapter_rank: 0  # 0 fine-tunes the whole encoder
