"""Prediction in 8-bit integers, for models on a small BERT and a CPU with AVX2 or AVX-512 VNNI.

numba's cache sees a change only in a kernel's own file: after any, delete `__pycache__` here.
"""
