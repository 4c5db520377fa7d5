"""Syntax for the instance graphs: the built-in parser and the other sources of trees."""
