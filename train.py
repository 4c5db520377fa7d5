"""Train a model: `python train.py KEY=VALUE...`. The keys are in conf/ and docs/training.md."""

from relweave.cli.train import main

if __name__ == "__main__":
    main()
