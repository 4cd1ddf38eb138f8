"""Counting move trees, to prove the move generator right and to time it."""
