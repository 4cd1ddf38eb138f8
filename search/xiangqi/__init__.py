"""What the search knows about xiangqi: piece values, exchanges, the network and endings."""
