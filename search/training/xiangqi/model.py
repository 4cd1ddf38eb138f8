"""The parameters that are fitted, and how they unfold into the network's weights.

Self-play on a few cores yields few positions, so the parameters are tied together:

- The board is the same from left and right. The lanes that take activity see both alike, and each
  of the others has a mirrored twin.
- A placement's weights are a sum of its own and of parts that it shares with the same piece
  anywhere, on that rank, and on that file.
- An activity feature's are a sum of its own and of a part for each of its two numbers.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.jit.language import allocate
from movegen.xiangqi.geometry import FILES, PLACEMENT, placements, point_at
from search.training.xiangqi.gradients import FloatNetwork
from search.xiangqi.nnue.activity import FAMILIES, SPAN
from search.xiangqi.nnue.network import (
    ACTIVITY_LANES,
    MAX_OUTPUT_WEIGHT,
    ONE,
    OUTPUT_ONE,
    OUTPUT_SCALE,
    PHASES,
    PLACEMENT_FEATURES,
    TILE,
    Network,
    new_network,
)

Floats = NDArray[np.float32]
Parameters = dict[str, Floats]

NEW_BIAS, NEW_OUTPUT_WEIGHT = 0.1, 0.2  # Of a lane that widens a trained network.
MAX_ROW_WEIGHT = 0.9  # So that no position's rows and bias can overflow a 16-bit lane.
UNITS = {"rows": ONE, "biases": ONE, "activity_rows": ONE, "output": OUTPUT_ONE}
MIRROR = np.array(
    [0] + [PLACEMENT[p, point_at(FILES - 1 - at % FILES, at // FILES)] for p, at in placements()]
)


def sharing_matrix() -> Floats:
    """A row for each placement, with a 1 for each shared part that it takes."""
    columns: dict[tuple[int, str, int], list[int]] = {}
    for (piece, point), feature in placements().items():
        for part in ("anywhere", 0), ("rank", point // FILES), ("file", point % FILES):
            columns.setdefault((piece, *part), []).append(feature)
    matrix = np.zeros((PLACEMENT_FEATURES, len(columns)), np.float32)
    for column, features in enumerate(columns.values()):
        matrix[features, column] = 1
    return matrix


SHARING = sharing_matrix()


def distinct_lanes(width: int) -> int:
    """The lanes after these are the twins."""
    return (width + ACTIVITY_LANES) // 2


def width_of(parameters: Parameters) -> int:
    return 2 * len(parameters["biases"]) - ACTIVITY_LANES


def initial_parameters(seed: int, width: int) -> Parameters:
    rng = np.random.default_rng(seed)
    shared, distinct = SHARING.shape[1], distinct_lanes(width)
    parameters = {
        "rows": rng.normal(0, 0.02, (PLACEMENT_FEATURES, distinct)),
        "shared_rows": rng.normal(0, 0.02, (shared, distinct)),
        "biases": np.full(distinct, 0.25),
        "output": np.zeros((PHASES, 2, distinct)),
        "shared_output": rng.normal(0, 0.05, (2, distinct)),
        "squares": np.zeros(PLACEMENT_FEATURES),
        "shared_squares": np.zeros(shared),
        # Checkpoints store the activity features' weights under these two names.
        "traits": np.zeros((FAMILIES, SPAN, SPAN, 2 * ACTIVITY_LANES)),
        "shared_traits": rng.normal(0, 0.015, (2, FAMILIES, SPAN, 2 * ACTIVITY_LANES)),
        "tempo": np.zeros(PHASES),
    }
    return {name: values.astype(np.float32, "C") for name, values in parameters.items()}


def widened(parameters: Parameters, seed: int, width: int) -> Parameters:
    """The new lanes come in like pairs that cancel in the output, so every score stays as it is.

    With output weights of zero their rows would get no gradient, and a gentle fit would leave them
    idle. Each pair starts as the difference of two trained lanes, which means more than noise does.
    """
    rng, kept = np.random.default_rng(seed), len(parameters["biases"])
    pairs = (distinct_lanes(width) - kept) // 2
    first, second = rng.integers(ACTIVITY_LANES, kept, (2, pairs))
    added = {
        name: np.tile((parameters[name][..., first] - parameters[name][..., second]) / 2**0.5, 2)
        for name in ("rows", "shared_rows", "biases")
    }
    added["biases"] += NEW_BIAS
    say = np.outer([1, -1], rng.choice([-NEW_OUTPUT_WEIGHT, NEW_OUTPUT_WEIGHT], pairs))
    added["shared_output"] = np.concatenate([say, -say], axis=-1)
    added["output"] = np.zeros((PHASES, 2, 2 * pairs))
    return parameters | {
        name: np.concatenate([parameters[name], lanes], axis=-1).astype(np.float32, "C")
        for name, lanes in added.items()
    }


def for_endings(main: Parameters) -> Parameters:
    """A start for the ending network: the main one, as it is in its last phase."""
    copy = {name: values.copy() for name, values in main.items()}
    copy["output"][:], copy["tempo"][:] = main["output"][0], main["tempo"][0]
    return copy


def views(weights: FloatNetwork | Network) -> dict[str, NDArray[Any]]:
    """The arrays, sharing the record's memory."""
    width = weights.tiles * TILE
    shapes = {
        "rows": (PLACEMENT_FEATURES, width),
        "biases": (width,),
        "output": (PHASES, 2, width),
        "squares": (PLACEMENT_FEATURES,),
        "activity_rows": (FAMILIES, SPAN, SPAN, 2 * ACTIVITY_LANES),
        "tempo": (PHASES,),
    }
    flat = {name: np.ctypeslib.as_array(getattr(weights, name)).ravel() for name in shapes}
    return {name: flat[name][: math.prod(shape)].reshape(shape) for name, shape in shapes.items()}


def unfold(parameters: Parameters, weights: FloatNetwork) -> None:
    weights.tiles = width_of(parameters) // TILE
    out, distinct = views(weights), len(parameters["biases"])
    rows = SHARING @ parameters["shared_rows"]
    rows[1:] += parameters["rows"][1:]
    rows.clip(-MAX_ROW_WEIGHT, MAX_ROW_WEIGHT, out=rows)
    out["rows"][:, distinct:] = rows[MIRROR, ACTIVITY_LANES:]
    out["rows"][:, :distinct] = symmetrised(rows)
    by_first, by_second = parameters["shared_traits"]
    activity_rows = np.add(parameters["traits"], by_first[:, :, None], out=out["activity_rows"])
    activity_rows += by_second[:, None]
    activity_rows.clip(-MAX_ROW_WEIGHT, MAX_ROW_WEIGHT, out=activity_rows)
    out["biases"][:] = with_twins(parameters["biases"])
    out["output"][:] = with_twins(output_weights(parameters))
    squares = parameters["squares"] + SHARING @ parameters["shared_squares"]
    out["squares"][:] = (squares + squares[MIRROR]) / 2
    out["tempo"][:] = parameters["tempo"]


def output_weights(parameters: Parameters) -> Floats:
    limit = MAX_OUTPUT_WEIGHT / OUTPUT_ONE
    return (parameters["output"] + parameters["shared_output"]).clip(-limit, limit)


def fold(gradient: FloatNetwork) -> Parameters:
    """Carry a gradient back through `unfold`. The result is good until the gradient changes."""
    full, distinct = views(gradient), distinct_lanes(gradient.tiles * TILE)
    full["rows"][0] = full["squares"][0] = 0
    rows = symmetrised(full["rows"][:, :distinct].copy())
    rows[:, ACTIVITY_LANES:] += full["rows"][MIRROR, distinct:]
    output, activity = with_twins_added(full["output"]), full["activity_rows"]
    squares = (full["squares"] + full["squares"][MIRROR]) / 2
    return {
        "rows": rows,
        "shared_rows": SHARING.T @ rows,
        "biases": with_twins_added(full["biases"]),
        "output": output,
        "shared_output": output.sum(axis=0),
        "squares": squares,
        "shared_squares": SHARING.T @ squares,
        "traits": activity,
        "shared_traits": np.stack([activity.sum(axis=2), activity.sum(axis=1)]),
        "tempo": full["tempo"],
    }


def symmetrised(rows: Floats) -> Floats:
    """Make the activity lanes the same for a placement and its mirror image, in place."""
    rows[:, :ACTIVITY_LANES] = (rows[:, :ACTIVITY_LANES] + rows[MIRROR, :ACTIVITY_LANES]) / 2
    return rows


def with_twins(lanes: Floats) -> Floats:
    return np.concatenate([lanes, lanes[..., ACTIVITY_LANES:]], axis=-1)


def with_twins_added(lanes: Floats) -> Floats:
    distinct = distinct_lanes(lanes.shape[-1])
    sums = lanes[..., :distinct].copy()
    sums[..., ACTIVITY_LANES:] += lanes[..., distinct:]
    return sums


def quantised(parameters: Parameters) -> Network:
    weights, network = allocate(FloatNetwork), new_network(width_of(parameters))
    unfold(parameters, weights)
    for name, target in views(network).items():
        target[:] = np.rint(views(weights)[name] * UNITS.get(name, OUTPUT_SCALE))
    return network


def parameters_of(network: Network) -> Parameters:
    """Undo `quantised`. The shared parts take all that they can."""
    full = {name: values / UNITS.get(name, OUTPUT_SCALE) for name, values in views(network).items()}
    distinct = distinct_lanes(network.tiles * TILE)
    rows, output = full["rows"][:, :distinct], full["output"][..., :distinct]
    activity = full["activity_rows"]
    half_mean = activity.mean(axis=(1, 2))[:, None] / 2
    by_first, by_second = activity.mean(axis=2) - half_mean, activity.mean(axis=1) - half_mean
    shared_rows, shared_squares = shared_parts(rows), shared_parts(full["squares"])
    parameters = {
        "rows": rows - SHARING @ shared_rows,
        "shared_rows": shared_rows,
        "biases": full["biases"][:distinct],
        "output": output - output.mean(axis=0),
        "shared_output": output.mean(axis=0),
        "squares": full["squares"] - SHARING @ shared_squares,
        "shared_squares": shared_squares,
        "traits": activity - by_first[:, :, None] - by_second[:, None],
        "shared_traits": np.stack([by_first, by_second]),
        "tempo": full["tempo"],
    }
    return {name: values.astype(np.float32, "C") for name, values in parameters.items()}


def shared_parts(by_placement: NDArray[Any]) -> NDArray[Any]:
    """By least squares, damped because a piece's ranks, its files and its whole overlap."""
    damping = 0.3 * np.eye(SHARING.shape[1])
    return np.linalg.solve(SHARING.T @ SHARING + damping, SHARING.T @ by_placement)
