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
    aspiration_window: int = tunable(9, 3)
    aspiration_per_score: int = tunable(24, 10)  # In 1024ths.
    aspiration_max_reduction: int = tunable(3)

    # Hindsight: the evaluation shows whether the move that led here was reduced rightly.
    hindsight_min_reduction: int = tunable(3)
    hindsight_gain: int = tunable(87, 20)

    reverse_futility_max_depth: int = tunable(10)
    reverse_futility_per_ply: int = tunable(51, 8)
    reverse_futility_growth: int = tunable(4, 2)  # Times the depth squared.
    reverse_futility_gaining: int = tunable(31, 10)  # If the last move made things worse for them.
    reverse_futility_improving: int = tunable(86, 15)
    reverse_futility_per_correction: int = tunable(370, 120)  # In 1024ths.
    reverse_futility_per_history: int = tunable(92, 30)  # For 65,536 points of the last move.

    razor_base: int = tunable(216, 40)
    razor_per_ply: int = tunable(147, 25)  # Times the depth squared.

    null_move_min_depth: int = tunable(2)
    null_move_lead: int = tunable(49, 20)  # Of the static evaluation over beta, at depth zero.
    null_move_lead_relief: int = tunable(9, 2)  # For each ply.
    null_move_reduction: int = tunable(5139, 400)
    null_move_reduction_per_ply: int = tunable(328, 40)
    null_move_lead_per_ply: int = tunable(68, 25)
    verification_min_depth: int = tunable(15)

    iterative_reduction_min_depth: int = tunable(3)

    probcut_min_depth: int = tunable(6)
    probcut_reduction: int = tunable(4)
    probcut_margin: int = tunable(108, 20)
    probcut_improving: int = tunable(29, 12)
    probcut_stored_margin: int = tunable(242, 40)

    singular_min_depth: int = tunable(5)
    singular_per_ply: int = tunable(11, 3)  # In sixteenths.
    double_extension: int = tunable(10, 4)
    double_extension_pv: int = tunable(101, 25)
    triple_extension: int = tunable(58, 20)
    max_multiple_extensions: int = tunable(12)
    seeming_singular_max_depth: int = tunable(7)
    seeming_singular_deficit: int = tunable(25, 15)

    late_move_base: int = tunable(70, 12)  # In sixteenths of a move, like the next.
    late_move_per_ply: int = tunable(21, 3)  # Times the depth squared.
    late_move_deficit: int = tunable(37, 20)
    history_pruning_per_ply: int = tunable(2255, 400)
    futility_per_history: int = tunable(17, 4)  # Plies for 65,536 points.
    futility_max_depth: int = tunable(10)
    futility_base: int = tunable(77, 15)
    futility_per_ply: int = tunable(54, 10)
    futility_per_piece: int = tunable(3, 2)  # For each ply, and each mobile piece over four.
    capture_futility_base: int = tunable(181, 35)
    capture_futility_per_ply: int = tunable(136, 25)
    quiet_loss_per_ply: int = tunable(31, 8)  # Times the depth squared.
    capture_loss_per_ply: int = tunable(149, 30)
    check_loss_per_ply: int = tunable(425, 60)
    even_trade: int = tunable(86)  # A capture that loses no more, as cannon for horse, is good.

    quiescence_futility: int = tunable(93, 25)
    quiescence_moves: int = tunable(2)
    quiescence_evasions: int = tunable(2)
    quiet_check_hope: int = tunable(209, 70)

    reduction_base: int = tunable(1287, 150)
    reduction_growth: int = tunable(310, 40)  # Times the logarithms of the depth and move count.
    reduction_worsening: int = tunable(416, 100)  # In 1024ths of that growth.
    reduction_capture: int = tunable(395, 200)
    reduction_cut_node: int = tunable(1582, 250)
    reduction_no_tt_move: int = tunable(658, 200)
    reduction_tt_capture: int = tunable(936, 200)
    reduction_many_cutoffs: int = tunable(859, 200)
    reduction_per_deficit: int = tunable(6, 2)  # For each hundredth below alpha.
    reduction_rival_of_singular: int = tunable(271, 200)
    reduction_danger: int = tunable(281, 200)
    reduction_losing_capture: int = tunable(571, 200)
    relief_per_move: int = tunable(21, 12)
    relief_pv: int = tunable(935, 200)
    relief_was_pv: int = tunable(1015, 200)
    relief_deep_entry: int = tunable(1321, 200)
    relief_killer: int = tunable(333, 200)
    relief_check: int = tunable(504, 200)
    relief_per_correction: int = tunable(6, 3)
    relief_per_history: int = tunable(102, 22)  # For 1,024 points.
    deeper_margin: int = tunable(39, 8)
    shallower_margin: int = tunable(4, 3)

    butterfly_weight: int = tunable(7, 2)  # In sixteenths of a continuation's, like the next.
    continuation_rate: int = tunable(7, 1)
    reply_weight: int = tunable(36, 6)  # In 32nds, like the next.
    follow_up_weight: int = tunable(25, 6)
    history_bonus_base: int = tunable(144, 80)
    history_malus_base: int = tunable(780, 200)
    history_bonus_per_ply: int = tunable(681, 100)
    history_bonus_max: int = tunable(3025, 500)
    history_bonus_per_rival: int = tunable(19, 8)  # In 256ths.
    history_malus_per_ply: int = tunable(1183, 200)
    history_malus_max: int = tunable(2208, 500)
    history_malus_decay: int = tunable(7, 3)  # In 64ths, from each blamed move to the next.
    refutation_bonus_per_ply: int = tunable(695, 90)
    refutation_bonus_max: int = tunable(2826, 450)
    refutation_bonus_capture: int = tunable(1176, 400)
    evaluation_bonus_rate: int = tunable(71, 15)  # For each hundredth that a quiet move gained.
    evaluation_bonus_max: int = tunable(2408, 600)

    # What move ordering adds to a move's history.
    check_bonus: int = tunable(9842, 2000)
    exposed_check_malus: int = tunable(3600, 1500)
    counter_bonus: int = tunable(2030, 1000)
    threat_weight: int = tunable(15, 6)  # For each hundredth taken out of danger.
    victim_weight: int = tunable(18, 3)  # For each hundredth captured.

    correction_weight: int = tunable(112, 14)  # Hundredths for 65,536 history points.
    correction_rate: int = tunable(7, 1)  # History points for each hundredth of error and ply.
    correction_bonus_max: int = tunable(4050, 500)

    fade_per_ply: int = tunable(256, 30)  # Of a lead, in 65,536ths, for a ply with no capture.


TUNABLES = dict(zip(inspect.get_annotations(Margins), _DECLARED, strict=True))


def margins_with(**changes: int) -> Margins:
    return Margins(**{name: tunable.default for name, tunable in TUNABLES.items()} | changes)
