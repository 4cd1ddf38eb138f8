"""The variants' evaluation, a weighted sum of simple terms, and its fit to self-play."""
