"""Xiangqi's own tuned move generator and referee."""
