"""Corpus formats and named corpora. Every reader turns a file's text into documents."""
