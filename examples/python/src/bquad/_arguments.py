"""Turning what users pass into the numbers and arrays that the library takes."""

import operator
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
# A number, a list, an array, a column of a data frame, or a frame itself.
Numbers: TypeAlias = Any

Given = TypeVar("Given")
Made = TypeVar("Made")


def misuse(name: str, value: object, rule: str) -> ValueError:
    return ValueError(f"{name} is {reprlib.repr(value)}, but must be {rule}")


def optional(convert: Callable[[str, Given], Made], name: str, value: Given | None) -> Made | None:
    return None if value is None else convert(name, value)


def holds_times(value: Numbers) -> bool:
    """NumPy turns its dates and durations into integers when it mixes them with other things."""
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if isinstance(value, list | tuple) or (kind == "O" and np.ndim(value) > 0):
        return any(map(holds_times, value))
    return kind in ("m", "M")


def array(name: str, value: Numbers) -> Array:
    """A copy. A masked or missing entry becomes NaN, which the library refuses."""
    try:
        given = np.ma.asarray(value)
        # NumPy would make numbers of dates, text and complex values without a word.
        if given.dtype.kind in "biuf" or (
            given.dtype.kind == "O"
            and not holds_times(value)
            and not any(isinstance(each, str | bytes | complex) for each in given.flat)
        ):
            filled = np.ma.filled(given.astype(np.float64), np.nan)
            return np.array(filled, dtype=np.float64, order="F")
    except (TypeError, ValueError, OverflowError):
        pass
    raise misuse(name, value, "real numbers, with none missing and rows of one length")


def vector(name: str, value: Numbers) -> Array:
    values = array(name, value)
    if sum(size != 1 for size in values.shape) > 1:
        raise ValueError(f"{name} has the shape {values.shape}, but must be one row or column")
    return values.reshape(-1)


def matrix(name: str, value: Numbers) -> Array:
    """A flat list is taken as a column."""
    values = array(name, value)
    if values.ndim > 2:
        raise ValueError(f"{name} has the shape {values.shape}, but must have rows and columns")
    return values if values.ndim == 2 else values.reshape(-1, 1)


def number(name: str, value: Numbers) -> float:
    if isinstance(value, float):
        return float(value)
    values = array(name, value)
    if value is None or values.size != 1:
        raise misuse(name, value, "one number")
    return float(values.item())


def whole(name: str, value: Any, *, bits: int = 63) -> int:
    """A count, a size or a seed. It may be written as 1e6."""
    try:
        count = operator.index(int(value) if isinstance(value, float) and value % 1 == 0 else value)
    except TypeError:
        raise misuse(name, value, "a whole number") from None
    if not 0 <= count < 2**bits:
        raise misuse(name, value, f"from 0 to 2**{bits} - 1")
    return count


def seed_of(value: int) -> int:
    return whole("seed", value, bits=64)


def choice(name: str, value: str, choices: Iterable[str]) -> str:
    if value not in list(choices):
        raise misuse(name, value, "one of " + ", ".join(map(repr, choices)))
    return value


def instance(name: str, value: object, kind: type[Made], example: str) -> Made:
    if not isinstance(value, kind):
        raise misuse(name, value, example)
    return value


def function(name: str, value: Callable[[Any], Any]) -> Callable[[Any], float]:
    """The same function, but sure to return a float."""
    if not callable(value):
        raise misuse(name, value, "a function")
    return lambda argument: number(f"the value of {name}", value(argument))
