"""Choosing a move: alpha-beta, evaluation, hash table, clock, book and training."""
