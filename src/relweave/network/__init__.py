"""Labelled documents to a network in which every node and tie leads back to its sentences."""
