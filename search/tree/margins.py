"""Every number that steers the search. Scores are in hundredths of a soldier, depths in plies."""

import math

from movegen.jit.language import int16, table

ASPIRATION_MIN_DEPTH = 4
ASPIRATION_WINDOW = 18

FAR_AHEAD_MAX_DEPTH = 8
FAR_AHEAD_PER_PLY = 65

RAZOR_MAX_DEPTH = 3
RAZOR_PER_PLY = 250

NULL_MOVE_MIN_DEPTH = 3
NULL_MOVE_REDUCTION = 4
NULL_MOVE_LEAD_PER_PLY = 160

PROBCUT_MIN_DEPTH = 5
PROBCUT_REDUCTION = 4
PROBCUT_MARGIN = 180

UNGUIDED_MIN_DEPTH = 4

SINGULAR_MIN_DEPTH = 6
SINGULAR_PER_PLY = 2
DOUBLE_EXTENSION_MARGIN = 20
MAX_DOUBLE_EXTENSIONS = 6

SHALLOW_DEPTH = 8  # Moves are pruned no further than this from the horizon.
LATE_MOVE_BASE = 4
FUTILITY_BASE = 100
FUTILITY_PER_PLY = 80
BAD_HISTORY_PER_PLY = 4_000
QUIET_LOSS_PER_PLY = 50
CAPTURE_LOSS_PER_PLY = 100
QUIESCENCE_FUTILITY = 170
EVEN_TRADE = 50  # A capture that loses no more than this, as cannon for horse does, is not losing.

HISTORY_MAX = 16_384
HISTORY_BONUS_PER_PLY = 250
HISTORY_BONUS_MAX = 2_400
CHECK_BONUS = 12_000  # Brings checks forward, before late move pruning can drop them.
VICTIM_WEIGHT = 24  # History points that a hundredth of a soldier is worth when ordering captures.

CORRECTION_GRAIN = 256  # History points for each hundredth of a soldier of correction.
CORRECTION_RATE = 4  # History points for each hundredth of error and ply of depth.
CORRECTION_BONUS_MAX = 4_000

FADE_PLIES = 240  # The evaluation would reach zero after this many plies without a capture.

ONE_PLY = 1024  # Reductions are worked out in fractions.
HISTORY_PER_REDUCED_PLY = 10_000
LAST_TABULATED = 63


@table(int16, LAST_TABULATED + 1, LAST_TABULATED + 1)
def LATE_MOVE_REDUCTION(depth: int, moves_tried: int) -> int:
    return round(ONE_PLY * (0.8 + math.log(depth or 1) * math.log(moves_tried or 1) / 2.4))
