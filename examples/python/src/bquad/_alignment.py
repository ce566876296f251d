"""pandas pairs things by their labels, and the library by position. These keep the two agreed."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import Numbers


def _indexes(name: str, values: Any) -> dict[str, Any]:
    """That of a series or a data frame, or those of the series in a dict."""
    if isinstance(values, Mapping):
        parts = (_indexes(f"{name}[{key!r}]", each) for key, each in values.items())
        return {key: index for part in parts for key, index in part.items()}
    index = getattr(values, "index", None)
    return {name: index} if hasattr(index, "equals") else {}


def require_same_order(**tables: Any) -> None:
    """Refuses rows that have the same labels in different orders."""
    distinct: dict[str, Any] = {}
    for name, table in tables.items():
        for place, index in _indexes(name, table).items():
            if any(index.equals(other) for other in distinct.values()):
                continue
            for other_place, other in distinct.items():
                if len(other) == len(index) and other.isin(index).all():
                    raise ValueError(
                        f"{other_place} and {place} have the same index in different orders, but "
                        "rows are paired by position; sort both by their index"
                    )
            distinct[place] = index


def _row_names(values: Any) -> tuple[str, ...]:
    labels = tuple(*_indexes("", values).values()) if not isinstance(values, Mapping) else ()
    return labels if all(isinstance(label, str) for label in labels) else ()


def names_among(*each_input: Numbers) -> tuple[str, ...] | None:
    """Those of the first series that has one for each input."""
    return next(filter(None, map(_row_names, each_input)), None)


def by_input(name: str, values: Numbers, names: Sequence[str] | None) -> Numbers:
    """With its rows in the order of the inputs, if they are labelled with names."""
    labels = _row_names(values)
    if not labels or not names:
        return values
    if sorted(labels) != sorted(names):
        raise ValueError(f"{name} has the labels {list(labels)}, but the inputs are {list(names)}")
    return values.loc[list(names)]
