# @package _global_
# A BiLSTM's size, regularisation and rates. Give encoder=bilstm with it.
out: runs/sweep-bilstm-${data.name}  # fixed, so that the same command resumes
sweep:
  space:
    - encoder.width=choice(128, 256, 384)
    - encoder.dropout=interval(0.1, 0.6)
    - encoder.word_dropout=interval(0.02, 0.3)
    - encoder.learning_rate=tag(log, interval(5e-4, 1e-2))
    - trainer.learning_rate=tag(log, interval(3e-4, 6e-3))
