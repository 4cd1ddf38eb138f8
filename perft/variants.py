"""Perft's machine code for all the variants."""

from movegen.variants.board import VariantBoard
from perft.tree import PerftCode

CODE = PerftCode("variants-perft", __name__, VariantBoard)
