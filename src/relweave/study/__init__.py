"""Experiments that span many runs."""
