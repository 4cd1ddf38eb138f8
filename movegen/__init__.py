"""The rules: board, moves, check, game endings and FEN."""
