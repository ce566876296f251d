"""Turning the cells of a categorical input into its codes."""

import math
import numbers
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Array, Numbers, holds_times, misuse, vector

Label: TypeAlias = str | bool | int
Labels: TypeAlias = tuple[Label, ...]


def labels_of(keys: Iterable[Any]) -> Labels:
    labels = tuple(key.item() if isinstance(key, np.generic) else key for key in keys)
    if not all(isinstance(each, Label) for each in labels) or (
        len(set(map(str, labels))) < len(labels)
    ):
        raise ValueError(
            f"the categories are {list(labels)}, but must be strings, bools or integers that all "
            "differ"
        )
    return labels


def _meaning(cell: object) -> object:
    """What stays when a file or a data frame changes a label's case or type."""
    text = str(cell).lower()
    try:
        value = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text
    return value if math.isfinite(value) else text


def has_numbers(labels: Labels) -> bool:
    """Whether a number could be one of the labels. Otherwise it can only be a code."""
    return any(isinstance(_meaning(label), float) for label in labels)


def _code(text: str, labels: Labels) -> int | None:
    exact = [code for code, label in enumerate(labels) if str(label) == text]
    alike = exact or [c for c, label in enumerate(labels) if _meaning(label) == _meaning(text)]
    return alike[0] if len(alike) == 1 else None


def codes_of(name: str, values: Numbers, labels: Labels, *, may_be_codes: bool = False) -> Array:
    """`may_be_codes` is for a plain array, which may have been made from one of our own."""
    if holds_times(values):
        raise misuse(name, values, f"among the categories {list(labels)}")
    cells = np.asarray(values, dtype=object).reshape(-1).tolist()
    known = {text: _code(text, labels) for text in set(map(str, cells))}
    codes: list[Any] = [known[str(cell)] for cell in cells]
    if not has_numbers(labels):
        codes = [
            cell if isinstance(cell, numbers.Real) and not isinstance(cell, bool) else code
            for cell, code in zip(cells, codes, strict=True)
        ]
    elif may_be_codes and all(isinstance(c, float) and c in range(len(labels)) for c in cells):
        if None not in codes and codes != cells:
            raise ValueError(
                f"{name} could hold the categories {list(labels)} or their places in that list; "
                "give the points as a data frame or a dict of columns"
            )
        codes = cells
    if None in codes:
        cell = cells[codes.index(None)]
        raise ValueError(f"{name} has {cell!r}, but its categories are {list(labels)}")
    return vector(name, codes)
