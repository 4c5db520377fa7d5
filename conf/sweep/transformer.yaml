# @package _global_
# The schedule for fine-tuning a transformer.
out: runs/sweep-transformer-${data.name}  # fixed, so that the same command resumes
sweep:
  space:
    - encoder.learning_rate=tag(log, interval(2e-5, 8e-4))
    - trainer.learning_rate=tag(log, interval(3e-4, 4e-3))
    - trainer.batch_size=choice(8, 16, 32)
    - trainer.warmup=interval(0.0, 0.2)
    - encoder.frozen_layers=range(0, 4)
    - encoder.regularised=choice(true, false)
