"""Perft's machine code for xiangqi."""

from movegen.xiangqi.board import XiangqiBoard
from perft.tree import PerftCode

CODE = PerftCode("xiangqi-perft", __name__, XiangqiBoard)
