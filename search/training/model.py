"""The parameters that are fitted, and how they unfold into the network's weights.

Self-play on a few cores yields few positions, so the parameters are tied together. The board is the
same from left and right, so each lane has a mirrored twin. And a placement's weights are a sum of
its own and of parts that it shares with the same piece anywhere, on that rank, and on that file.
"""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movegen.xiangqi.geometry import FILES, PLACEMENT, placements, point_at
from search.storage import Format
from search.training.gradients import Weights
from search.xiangqi.network import (
    FEATURES,
    MAX_OUTPUT_WEIGHT,
    ONE,
    OUTPUT_ONE,
    OUTPUT_SCALE,
    PHASES,
    TRAIT_GRAIN,
    WIDTH,
    Network,
)
from search.xiangqi.traits import TRAITS

Floats = NDArray[np.float32]
Parameters = dict[str, Floats]

CHECKPOINT = Format("checkpoint", b"HXCHECKP", 1)
HALF = WIDTH // 2
MAX_ROW_WEIGHT = 3.0  # So that 32 rows and a bias cannot overflow a 16-bit accumulator.
MIRROR = np.array(
    [0] + [PLACEMENT[p, point_at(FILES - 1 - at % FILES, at // FILES)] for p, at in placements()]
)


def sharing_matrix() -> Floats:
    """A row for each placement, with a 1 for each shared part that it takes."""
    columns: dict[tuple[int, str, int], list[int]] = {}
    for (piece, point), feature in placements().items():
        for part in ("anywhere", 0), ("rank", point // FILES), ("file", point % FILES):
            columns.setdefault((piece, *part), []).append(feature)
    matrix = np.zeros((FEATURES, len(columns)), np.float32)
    for column, features in enumerate(columns.values()):
        matrix[features, column] = 1
    return matrix


SHARING = sharing_matrix()
# A trait's bonus has a part that is the same for both sides, one that grows with the phase, and one
# for the threats that only count on the move.
TRAIT_SHARING = np.array(
    [
        (sign, sign * (phase / (PHASES - 1) - 0.5), 0.5)
        for phase in range(PHASES)
        for sign in (1, -1)
    ],
    np.float32,
)


def initial_parameters(seed: int) -> Parameters:
    chance = np.random.default_rng(seed)
    shared = SHARING.shape[1]
    parameters = {
        "rows": chance.normal(0, 0.02, (FEATURES, HALF)),
        "shared_rows": chance.normal(0, 0.02, (shared, HALF)),
        "biases": np.full(HALF, 0.25),
        "output": np.zeros((PHASES, 2, HALF)),
        "shared_output": chance.normal(0, 0.05, (2, HALF)),
        "squares": np.zeros(FEATURES),
        "shared_squares": np.zeros(shared),
        "traits": np.zeros((TRAIT_SHARING.shape[1], TRAITS)),
        "tempo": np.zeros(PHASES),
    }
    return {name: values.astype(np.float32) for name, values in parameters.items()}


def views(weights: Any) -> dict[str, NDArray[Any]]:
    """The arrays of a `Weights` or a `Network`, sharing its memory."""
    names = "rows", "biases", "output", "squares", "tempo"
    traits = np.frombuffer(weights.traits, np.int16 if isinstance(weights, Network) else np.float32)
    found = {name: np.ctypeslib.as_array(getattr(weights, name)) for name in names}
    return found | {"traits": traits.reshape(2 * PHASES, TRAITS)}


def unfold(parameters: Parameters, weights: Weights) -> None:
    out = views(weights)
    rows = parameters["rows"] + SHARING @ parameters["shared_rows"]
    rows = rows.clip(-MAX_ROW_WEIGHT, MAX_ROW_WEIGHT)
    out["rows"][1:, :HALF], out["rows"][1:, HALF:] = rows[1:], rows[MIRROR[1:]]
    out["biases"][:] = np.tile(parameters["biases"], 2)
    limit = MAX_OUTPUT_WEIGHT / OUTPUT_ONE
    output = (parameters["output"] + parameters["shared_output"]).clip(-limit, limit)
    out["output"][:] = np.tile(output, 2)
    squares = parameters["squares"] + SHARING @ parameters["shared_squares"]
    out["squares"][:] = (squares + squares[MIRROR]) / 2
    out["traits"][:] = TRAIT_SHARING @ parameters["traits"]
    out["tempo"][:] = parameters["tempo"]


def fold(gradient: Weights) -> Parameters:
    """Carry a gradient back through `unfold`."""
    full = views(gradient)
    rows = full["rows"][:, :HALF] + full["rows"][MIRROR, HALF:]
    output = full["output"][..., :HALF] + full["output"][..., HALF:]
    squares = (full["squares"] + full["squares"][MIRROR]) / 2
    return {
        "rows": rows,
        "shared_rows": SHARING.T @ rows,
        "biases": full["biases"][:HALF] + full["biases"][HALF:],
        "output": output,
        "shared_output": output.sum(axis=0),
        "squares": squares,
        "shared_squares": SHARING.T @ squares,
        "traits": TRAIT_SHARING.T @ full["traits"],
        "tempo": full["tempo"].copy(),
    }


def quantised(parameters: Parameters) -> Network:
    weights, network = Weights(), Network()
    unfold(parameters, weights)
    units = {"rows": ONE, "biases": ONE, "output": OUTPUT_ONE, "traits": OUTPUT_SCALE * TRAIT_GRAIN}
    for name, target in views(network).items():
        target[:] = np.rint(views(weights)[name] * units.get(name, OUTPUT_SCALE))
    return network


def write_checkpoint(path: Path, parameters: Parameters, recipe: dict[str, Any]) -> None:
    contents = io.BytesIO()
    np.savez(contents, allow_pickle=False, **parameters)
    CHECKPOINT.write(path, recipe, contents.getvalue())


def read_checkpoint(path: Path) -> tuple[Parameters, dict[str, Any]]:
    recipe, contents = CHECKPOINT.read(path)
    try:
        parameters = dict(np.load(io.BytesIO(contents)))
    except (ValueError, OSError, EOFError):
        raise CHECKPOINT.damaged(path) from None
    shapes = {name: values.shape for name, values in initial_parameters(0).items()}
    if {name: values.shape for name, values in parameters.items()} != shapes:
        raise CHECKPOINT.damaged(path)
    return parameters, recipe
