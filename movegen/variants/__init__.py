"""Janggi and Gilman's games: one generator, driven by tables.

A game in `games/` is a `Definition` in plain Python. `tabulate` turns it into `Tables`, which a
position points to, so the same machine code plays them all. A place on the board is a *cell* here,
since Gilman's Point is a piece and janggi's points are a score.
"""
