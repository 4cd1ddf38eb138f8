"""Making networks: self-play games, the samples drawn from them, and the fit."""
