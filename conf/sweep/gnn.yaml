# @package _global_
# The graph encoder, and the rates that go with it.
out: runs/sweep-gnn-${data.name}  # fixed, so that the same command resumes
sweep:
  space:
    - gnn=choice(gcn, gat, gin, sage, rgcn, transformer)
    - gnn.layers=range(1, 4)
    - gnn.width=choice(64, 128, 192)
    - classifier.dropout=interval(0.0, 0.4)
    - trainer.learning_rate=tag(log, interval(3e-4, 4e-3))
