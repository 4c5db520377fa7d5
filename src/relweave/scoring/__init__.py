"""Scores against gold annotations, from 0 to 100."""
