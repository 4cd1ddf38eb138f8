"""How large a game record may be. Its length in plies is the referee's `MAX_GAME_PLIES`."""

MAX_NESTING = 200
MAX_RECORD_SIZE = 16 * 2**20

TOO_DEEP = f"variations are nested more than {MAX_NESTING} deep"
TOO_LARGE = f"the record is larger than {MAX_RECORD_SIZE // 2**20} MiB"
