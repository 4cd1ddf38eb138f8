"""Analysing and playing in a terminal."""
