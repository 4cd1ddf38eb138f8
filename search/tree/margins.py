"""The numbers that steer the search, which `make tune` can tune.

Scores are in hundredths of a soldier and depths in plies. Reductions are in fractions, ONE_PLY to
a ply. Histories are in points, up to HISTORY_MAX.
"""

import inspect
from typing import Any, NamedTuple

from movegen.jit.language import Record, int32, record

ONE_PLY = 1024
HISTORY_MAX = 16_384


class Tunable(NamedTuple):
    default: int
    step: int
    """A change that is large enough to be felt in games. Zero keeps the tuner off."""


_DECLARED: list[Tunable] = []


def tunable(default: int, step: int = 0) -> Any:
    _DECLARED.append(Tunable(default, step))
    return int32


@record
class Margins(Record):
    aspiration_min_depth: int = tunable(4)
    aspiration_window: int = tunable(12, 3)
    aspiration_per_score: int = tunable(26, 10)  # In 1024ths.
    aspiration_max_reduction: int = tunable(3)

    # Hindsight: the evaluation shows whether the move that led here was reduced rightly.
    hindsight_min_reduction: int = tunable(3)
    hindsight_gain: int = tunable(80, 20)

    reverse_futility_max_depth: int = tunable(10)
    reverse_futility_per_ply: int = tunable(51, 8)
    reverse_futility_growth: int = tunable(3, 2)  # Times the depth squared.
    reverse_futility_gaining: int = tunable(19, 10)  # If the last move made things worse for them.
    reverse_futility_improving: int = tunable(84, 15)
    reverse_futility_per_correction: int = tunable(370, 120)  # In 1024ths.
    reverse_futility_per_history: int = tunable(89, 30)  # For 65,536 points of the last move.

    razor_base: int = tunable(192, 40)
    razor_per_ply: int = tunable(124, 25)  # Times the depth squared.

    null_move_min_depth: int = tunable(2)
    null_move_lead: int = tunable(52, 20)  # Of the static evaluation over beta, at depth zero.
    null_move_lead_relief: int = tunable(8, 2)  # For each ply.
    null_move_reduction: int = tunable(5305, 400)
    null_move_reduction_per_ply: int = tunable(333, 40)
    null_move_lead_per_ply: int = tunable(104, 25)
    verification_min_depth: int = tunable(15)

    iterative_reduction_min_depth: int = tunable(3)

    probcut_min_depth: int = tunable(6)
    probcut_reduction: int = tunable(4)
    probcut_margin: int = tunable(107, 20)
    probcut_improving: int = tunable(30, 12)
    probcut_stored_margin: int = tunable(230, 40)

    singular_min_depth: int = tunable(5)
    singular_per_ply: int = tunable(8, 3)  # In sixteenths.
    double_extension: int = tunable(8, 4)
    double_extension_pv: int = tunable(110, 25)
    triple_extension: int = tunable(70, 20)
    max_multiple_extensions: int = tunable(12)
    seeming_singular_max_depth: int = tunable(7)
    seeming_singular_deficit: int = tunable(25, 15)

    late_move_base: int = tunable(59, 12)  # In sixteenths of a move, like the next.
    late_move_per_ply: int = tunable(21, 3)  # Times the depth squared.
    late_move_deficit: int = tunable(40, 20)
    history_pruning_per_ply: int = tunable(2249, 400)
    futility_per_history: int = tunable(18, 4)  # Plies for 65,536 points.
    futility_max_depth: int = tunable(10)
    futility_base: int = tunable(50, 15)
    futility_per_ply: int = tunable(54, 10)
    futility_per_piece: int = tunable(3, 2)  # For each ply, and each mobile piece over four.
    capture_futility_base: int = tunable(178, 35)
    capture_futility_per_ply: int = tunable(143, 25)
    quiet_loss_per_ply: int = tunable(31, 8)  # Times the depth squared.
    capture_loss_per_ply: int = tunable(133, 30)
    check_loss_per_ply: int = tunable(365, 60)
    even_trade: int = tunable(86)  # A capture that loses no more, as cannon for horse, is good.

    quiescence_futility: int = tunable(93, 25)
    quiescence_moves: int = tunable(2)
    quiescence_evasions: int = tunable(2)
    quiet_check_hope: int = tunable(221, 70)

    reduction_base: int = tunable(1448, 150)
    reduction_growth: int = tunable(320, 40)  # Times the logarithms of the depth and move count.
    reduction_worsening: int = tunable(425, 100)  # In 1024ths of that growth.
    reduction_capture: int = tunable(373, 200)
    reduction_cut_node: int = tunable(1797, 250)
    reduction_no_tt_move: int = tunable(644, 200)
    reduction_tt_capture: int = tunable(977, 200)
    reduction_many_cutoffs: int = tunable(784, 200)
    reduction_per_deficit: int = tunable(6, 2)  # For each hundredth below alpha.
    reduction_rival_of_singular: int = tunable(366, 200)
    reduction_danger: int = tunable(359, 200)
    reduction_losing_capture: int = tunable(393, 200)
    relief_per_move: int = tunable(28, 12)
    relief_pv: int = tunable(835, 200)
    relief_was_pv: int = tunable(1006, 200)
    relief_deep_entry: int = tunable(1150, 200)
    relief_killer: int = tunable(381, 200)
    relief_check: int = tunable(424, 200)
    relief_per_correction: int = tunable(7, 3)
    relief_per_history: int = tunable(117, 22)  # For 1,024 points.
    deeper_margin: int = tunable(30, 8)
    shallower_margin: int = tunable(6, 3)

    butterfly_weight: int = tunable(7, 2)  # In sixteenths of a continuation's, like the next.
    continuation_rate: int = tunable(7, 1)
    reply_weight: int = tunable(39, 6)  # In 32nds, like the next.
    follow_up_weight: int = tunable(25, 6)
    history_bonus_base: int = tunable(87, 80)
    history_malus_base: int = tunable(774, 200)
    history_bonus_per_ply: int = tunable(579, 100)
    history_bonus_max: int = tunable(2620, 500)
    history_bonus_per_rival: int = tunable(17, 8)  # In 256ths.
    history_malus_per_ply: int = tunable(1188, 200)
    history_malus_max: int = tunable(2635, 500)
    history_malus_decay: int = tunable(7, 3)  # In 64ths, from each blamed move to the next.
    refutation_bonus_per_ply: int = tunable(530, 90)
    refutation_bonus_max: int = tunable(2793, 450)
    refutation_bonus_capture: int = tunable(1146, 400)
    evaluation_bonus_rate: int = tunable(70, 15)  # For each hundredth that a quiet move gained.
    evaluation_bonus_max: int = tunable(2400, 600)

    # What move ordering adds to a move's history.
    check_bonus: int = tunable(9486, 2000)
    exposed_check_malus: int = tunable(3957, 1500)
    counter_bonus: int = tunable(2400, 1000)
    threat_weight: int = tunable(18, 6)  # For each hundredth taken out of danger.
    victim_weight: int = tunable(19, 3)  # For each hundredth captured.

    correction_weight: int = tunable(113, 14)  # Hundredths for 65,536 history points.
    correction_rate: int = tunable(6, 1)  # History points for each hundredth of error and ply.
    correction_bonus_max: int = tunable(4209, 500)

    fade_per_ply: int = tunable(273, 30)  # Of a lead, in 65,536ths, for a ply with no capture.


TUNABLES = dict(zip(inspect.get_annotations(Margins), _DECLARED, strict=True))


def margins_with(**changes: int) -> Margins:
    return Margins(**{name: tunable.default for name, tunable in TUNABLES.items()} | changes)
