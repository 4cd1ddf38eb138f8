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
    aspiration_window: int = tunable(10, 3)
    aspiration_per_score: int = tunable(28, 10)  # In 1024ths.
    aspiration_max_reduction: int = tunable(3)

    # Hindsight: the evaluation shows whether the move that led here was reduced rightly.
    hindsight_min_reduction: int = tunable(3)
    hindsight_gain: int = tunable(91, 20)

    reverse_futility_max_depth: int = tunable(10)
    reverse_futility_per_ply: int = tunable(52, 8)
    reverse_futility_growth: int = tunable(5, 2)  # Times the depth squared.
    reverse_futility_gaining: int = tunable(30, 10)  # If the last move made things worse for them.
    reverse_futility_improving: int = tunable(90, 15)
    reverse_futility_per_correction: int = tunable(307, 120)  # In 1024ths.
    reverse_futility_per_history: int = tunable(107, 30)  # For 65,536 points of the last move.

    razor_base: int = tunable(228, 40)
    razor_per_ply: int = tunable(167, 25)  # Times the depth squared.

    null_move_min_depth: int = tunable(2)
    null_move_lead: int = tunable(50, 20)  # Of the static evaluation over beta, at depth zero.
    null_move_lead_relief: int = tunable(9, 2)  # For each ply.
    null_move_reduction: int = tunable(5078, 400)
    null_move_reduction_per_ply: int = tunable(331, 40)
    null_move_lead_per_ply: int = tunable(72, 25)
    verification_min_depth: int = tunable(15)

    iterative_reduction_min_depth: int = tunable(3)

    probcut_min_depth: int = tunable(6)
    probcut_reduction: int = tunable(4)
    probcut_margin: int = tunable(112, 20)
    probcut_improving: int = tunable(29, 12)
    probcut_stored_margin: int = tunable(262, 40)

    singular_min_depth: int = tunable(5)
    singular_per_ply: int = tunable(15, 3)  # In sixteenths.
    double_extension: int = tunable(8, 4)
    double_extension_pv: int = tunable(77, 25)
    triple_extension: int = tunable(53, 20)
    max_multiple_extensions: int = tunable(12)
    seeming_singular_max_depth: int = tunable(7)
    seeming_singular_deficit: int = tunable(18, 15)

    late_move_base: int = tunable(65, 12)  # In sixteenths of a move, like the next.
    late_move_per_ply: int = tunable(22, 3)  # Times the depth squared.
    late_move_deficit: int = tunable(28, 20)
    history_pruning_per_ply: int = tunable(2223, 400)
    futility_per_history: int = tunable(17, 4)  # Plies for 65,536 points.
    futility_max_depth: int = tunable(10)
    futility_base: int = tunable(86, 15)
    futility_per_ply: int = tunable(46, 10)
    futility_per_piece: int = tunable(3, 2)  # For each ply, and each mobile piece over four.
    capture_futility_base: int = tunable(163, 35)
    capture_futility_per_ply: int = tunable(136, 25)
    quiet_loss_per_ply: int = tunable(31, 8)  # Times the depth squared.
    capture_loss_per_ply: int = tunable(141, 30)
    check_loss_per_ply: int = tunable(446, 60)
    even_trade: int = tunable(86)  # A capture that loses no more, as cannon for horse, is good.
    trade_per_history: int = tunable(32, 10)  # Hundredths more for 1,024 points.

    quiescence_futility: int = tunable(98, 25)
    quiescence_moves: int = tunable(2)
    quiescence_evasions: int = tunable(2)
    quiet_check_hope: int = tunable(218, 70)

    reduction_base: int = tunable(1404, 150)
    reduction_growth: int = tunable(333, 40)  # Times the logarithms of the depth and move count.
    reduction_worsening: int = tunable(455, 100)  # In 1024ths of that growth.
    reduction_capture: int = tunable(360, 200)
    reduction_cut_node: int = tunable(1688, 250)
    reduction_no_tt_move: int = tunable(600, 200)
    reduction_tt_capture: int = tunable(865, 200)
    reduction_many_cutoffs: int = tunable(874, 200)
    reduction_per_deficit: int = tunable(6, 2)  # For each hundredth below alpha.
    reduction_rival_of_singular: int = tunable(224, 200)
    reduction_danger: int = tunable(208, 200)
    reduction_losing_capture: int = tunable(493, 200)
    relief_per_move: int = tunable(18, 12)
    relief_pv: int = tunable(956, 200)
    relief_was_pv: int = tunable(968, 200)
    relief_deep_entry: int = tunable(1325, 200)
    relief_killer: int = tunable(341, 200)
    relief_check: int = tunable(491, 200)
    relief_per_correction: int = tunable(7, 3)
    relief_per_history: int = tunable(121, 22)  # For 1,024 points.
    deeper_margin: int = tunable(39, 8)
    shallower_margin: int = tunable(4, 3)

    butterfly_weight: int = tunable(8, 2)  # In sixteenths of a continuation's, like the next.
    continuation_rate: int = tunable(7, 1)
    reply_weight: int = tunable(35, 6)  # In 32nds, like the next.
    follow_up_weight: int = tunable(27, 6)
    history_bonus_base: int = tunable(138, 80)
    history_malus_base: int = tunable(823, 200)
    history_bonus_per_ply: int = tunable(688, 100)
    history_bonus_max: int = tunable(2697, 500)
    history_bonus_per_rival: int = tunable(23, 8)  # In 256ths.
    history_malus_per_ply: int = tunable(1135, 200)
    history_malus_max: int = tunable(2127, 500)
    history_malus_decay: int = tunable(8, 3)  # In 64ths, from each blamed move to the next.
    refutation_bonus_per_ply: int = tunable(704, 90)
    refutation_bonus_max: int = tunable(2904, 450)
    refutation_bonus_capture: int = tunable(1205, 400)
    evaluation_bonus_rate: int = tunable(70, 15)  # For each hundredth that a quiet move gained.
    evaluation_bonus_max: int = tunable(2004, 600)

    # What move ordering adds to a move's history.
    check_bonus: int = tunable(10664, 2000)
    exposed_check_malus: int = tunable(4073, 1500)
    counter_bonus: int = tunable(2154, 1000)
    threat_weight: int = tunable(14, 6)  # For each hundredth taken out of danger.
    victim_weight: int = tunable(19, 3)  # For each hundredth captured.

    correction_weight: int = tunable(102, 14)  # Hundredths for 65,536 history points.
    correction_rate: int = tunable(7, 1)  # History points for each hundredth of error and ply.
    correction_bonus_max: int = tunable(3721, 500)

    fade_per_ply: int = tunable(246, 30)  # Of a lead, in 65,536ths, for a ply with no capture.


TUNABLES = dict(zip(inspect.get_annotations(Margins), _DECLARED, strict=True))


def margins_with(**changes: int) -> Margins:
    return Margins(**{name: tunable.default for name, tunable in TUNABLES.items()} | changes)
