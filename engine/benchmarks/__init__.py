"""`make bench`: Hanxin beside Fairy-Stockfish, both over real pipes, in the same run."""
