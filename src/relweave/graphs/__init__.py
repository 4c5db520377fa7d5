"""Relation instance graphs (Jiang & Zhai 2007), built on arrays for a batch of pairs."""
