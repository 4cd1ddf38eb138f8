"""A fit's parameters on disk, as numpy arrays. Version 1 had only the main network, and
version 2 at most that and the ending's, both 128 lanes wide.
"""

import io
from pathlib import Path
from typing import Any

import numpy as np

from movegen.errors import HanxinError
from movegen.messages import Message
from search.base.storage import Format
from search.training.xiangqi.model import Parameters, initial_parameters, parameters_of, width_of
from search.xiangqi.nnue.file import NETWORK, stored_widths, unpacked
from search.xiangqi.nnue.network import STAGE_COUNTS, WIDTHS

CHECKPOINT = Format(Message("checkpoint"), b"HXCHECKP", 3)
PREFIXES = ("", "ending_", "few_chariots_", "no_chariots_")


def named_arrays(stages: list[Parameters]) -> Parameters:
    return {
        prefix + name: values
        for prefix, parameters in zip(PREFIXES, stages, strict=False)
        for name, values in parameters.items()
    }


def write_checkpoint(path: Path, stages: list[Parameters], recipe: dict[str, Any]) -> None:
    contents = io.BytesIO()
    np.savez(contents, allow_pickle=False, **named_arrays(stages))
    CHECKPOINT.write(path, recipe, contents.getvalue())


def read_checkpoint(path: Path) -> tuple[list[Parameters], dict[str, Any]]:
    recipe, contents = CHECKPOINT.read(path)
    try:
        arrays = {
            name: v.astype(np.float32, "C") for name, v in np.load(io.BytesIO(contents)).items()
        }
    except (ValueError, OSError, EOFError):
        raise CHECKPOINT.damaged(path) from None
    prefixes = PREFIXES[: sum(f"{prefix}biases" in arrays for prefix in PREFIXES)]
    names = initial_parameters(0, WIDTHS[0]).keys()
    expected = {prefix + name for prefix in prefixes for name in names}
    if len(prefixes) not in STAGE_COUNTS or arrays.keys() != expected:
        raise CHECKPOINT.damaged(path)
    stages = [{name: arrays[prefix + name] for name in names} for prefix in prefixes]
    if not all(map(is_well_shaped, stages)):
        raise CHECKPOINT.damaged(path)
    return stages, recipe


def is_well_shaped(parameters: Parameters) -> bool:
    if parameters["biases"].ndim != 1 or width_of(parameters) not in WIDTHS:
        return False
    model = initial_parameters(0, width_of(parameters))
    return all(values.shape == model[name].shape for name, values in parameters.items())


def read_start(path: Path) -> tuple[list[Parameters], Any]:
    """A checkpoint or a network to go on from, and its recipe."""
    if not NETWORK.is_format_of(path):
        return read_checkpoint(path)
    facts, contents = NETWORK.read(path)
    networks = unpacked(path, facts, contents)
    for width in set(stored_widths(facts)) - set(WIDTHS):
        raise HanxinError(
            Message(
                "a fit cannot go on from {path}: it has {width} of {most} lanes",
                path=path,
                width=width,
                most=min(whole for whole in WIDTHS if whole > width),
            )
        )
    return [parameters_of(network) for network in networks], facts.get("recipe")
