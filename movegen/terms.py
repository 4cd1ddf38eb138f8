"""The terms a game may be played under. Kept apart so that a handshake can list them at once."""

RULE_SETS = ("wxf", "chesmayne")
MAX_GAME_PLIES = 10_000
