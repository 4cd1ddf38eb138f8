"""The jitted tree search. It knows a game only as a `Board` and an `Evaluator`."""
