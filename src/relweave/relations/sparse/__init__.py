"""Classifiers on the instance graphs that need no encoder: unit features, and the tree kernel."""
