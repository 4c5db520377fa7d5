"""What is timed. Each job runs in a fresh process, and takes and returns JSON values.

The flair and spaCy jobs run in the peers' environment, which has no relweave.
"""
