"""Classifying pairs of mentions: examples to instances, the classifiers, and relations back."""
