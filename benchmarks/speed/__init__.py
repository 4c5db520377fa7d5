"""Time relweave beside its peers: `make bench`, or `python -m benchmarks.speed [PART...]`."""
