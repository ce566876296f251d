"""What is known of a function's inputs, and reading tables by it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ._alignment import require_same_order
from ._arguments import Array, Numbers, array, holds_times, matrix, misuse, number, vector, whole
from ._categories import Labels, codes_of
from ._named import NamedArray, named

# Points, one in each row: an array, a list of lists, a data frame or a dict of columns.
Table: TypeAlias = Any


def columns_of(table: Table) -> dict[str, Any]:
    """Empty unless the table has columns with names."""
    if isinstance(table, Mapping):
        keys = list(table)
    elif isinstance(table, np.ndarray) and table.dtype.names:
        keys = list(table.dtype.names)
    else:  # Arrow's `columns` are the data, and those of pandas and Polars the names.
        keys = list(getattr(table, "column_names", getattr(table, "columns", ())))
    if not any(isinstance(key, str) for key in keys):
        return {}
    return dict(
        zip(distinct("the columns", map(str, keys)), (table[key] for key in keys), strict=True)
    )


def distinct(name: str, names: Any) -> tuple[str, ...]:
    listed = (names,) if isinstance(names, str) else tuple(names)
    if not all(isinstance(each, str) for each in listed) or len(set(listed)) < len(listed):
        raise ValueError(f"{name} are {list(listed)}, but must be strings that all differ")
    return listed


def column(name: str, columns: Mapping[str, Any], key: str) -> Any:
    if key not in columns:
        known = f"its columns are {list(columns)}" if columns else "its columns have no names"
        raise ValueError(f"{name} has no column {key!r}; {known}")
    return columns[key]


@dataclass(frozen=True)
class Runs:
    """A table of points and values, as the library takes them."""

    inputs: "Inputs"
    x: Array
    y: Array
    target: str


@dataclass(frozen=True)
class Inputs:
    # For each input, the labels of its categories, if it has any.
    labels: tuple[Labels, ...]
    # Empty if they have none.
    names: tuple[str, ...] = ()

    @staticmethod
    def numbered(dimension: int) -> "Inputs":
        return Inputs(((),) * dimension)

    @property
    def dimension(self) -> int:
        return len(self.labels)

    @property
    def shown_names(self) -> tuple[str, ...]:
        return self.names or tuple(f"x{axis + 1}" for axis in range(self.dimension))

    def called(self, name: str, names: Sequence[str] | None) -> "Inputs":
        if names is None:
            return self
        given = distinct(name, names)
        if len(given) != self.dimension:
            raise ValueError(
                f"{name} are {list(given)}, but the measure's dimension is {self.dimension}"
            )
        if self.names and given != self.names:
            raise ValueError(f"{name} are {list(given)}, but the measure has {list(self.names)}")
        return replace(self, names=given)

    def named_after(self, table: Table, *left_out: object) -> "Inputs":
        """With the table's names, unless it has its own."""
        outputs = [each for each in left_out if isinstance(each, str)]
        names = [] if self.names else [key for key in columns_of(table) if key not in outputs]
        return self.called("the columns of inputs", names or None)

    def axis(self, name: str, key: int | str) -> int:
        if not isinstance(key, str):
            axis = whole(name, key)
            if axis >= self.dimension:
                raise misuse(name, key, f"from 0 to {self.dimension - 1}")
            return axis
        if key not in self.shown_names:
            raise ValueError(f"{name} is {key!r}, but the inputs are {list(self.shown_names)}")
        return self.shown_names.index(key)

    def lengthscales(self, fixed: Mapping[Any, float] | None) -> dict[int, float]:
        if fixed is not None and not isinstance(fixed, Mapping):
            raise misuse("fixed_lengthscales", fixed, "a dict, such as {0: 2.5}")
        return {
            self.axis("a key of fixed_lengthscales", key): number("fixed_lengthscales", value)
            for key, value in (fixed or {}).items()
        }

    def values_on(
        self, axis: int, name: str, values: Numbers, *, may_be_codes: bool = False
    ) -> Array:
        """One input's values, with each label replaced by its code."""
        if not self.labels[axis]:
            return vector(name, values)
        return codes_of(name, values, self.labels[axis], may_be_codes=may_be_codes)

    def points(self, name: str, table: Table) -> Array:
        """A flat list is one point, unless there is just one input. None is no points."""
        if table is None:
            return np.empty((0, self.dimension))
        columns = columns_of(table)
        if not columns and self.names and hasattr(table, "keys"):  # a row of a data frame
            columns = {key: table[key] for key in self.names} if self.names[0] in table else {}
        if columns:
            picked = {key: column(name, columns, key) for key in self.named_after(table).names}
            require_same_order(**{name: picked})
            return self._stacked(name, list(picked), list(picked.values()))
        rows = table if isinstance(table, list | tuple) else [table]
        are_ours = all(isinstance(row, NamedArray) and row._labels == self.labels for row in rows)
        has_labels = any(self.labels) and not are_ours and not holds_times(table)
        cells = np.asarray(table, dtype=object) if has_labels else array(name, table)
        if cells.ndim < 2:
            is_point = cells.size == self.dimension
            cells = cells.reshape(-1, self.dimension if is_point or cells.size == 0 else 1)
        if cells.ndim != 2 or cells.shape[1] != self.dimension:
            raise ValueError(
                f"{name} has the shape {np.shape(table)}, but must have a row for each point and "
                f"a column for each of the measure's {self.dimension} inputs"
            )
        if not has_labels:
            return cells
        return self._stacked(name, self.shown_names, list(cells.T), may_be_codes=True)

    def gradients(self, table: Table, x: Table) -> Array:
        """Named columns are those of the inputs, and any that is left out is unknown."""
        require_same_order(x=x, gradients=table)
        columns = columns_of(table)
        if not columns:
            return np.empty((0, 0)) if table is None else matrix("gradients", table)
        given = {self.axis("a column of gradients", key): each for key, each in columns.items()}
        unknown = np.full(np.size(next(iter(given.values()))), np.nan)
        each_axis = [given.get(axis, unknown) for axis in range(self.dimension)]
        return Inputs.numbered(self.dimension)._stacked("gradients", self.shown_names, each_axis)

    def runs(self, x: Table, y: Numbers, name: str = "y", outputs: int = 1) -> Runs:
        """`y` may be the name of a column of `x`. For several outputs, it has a column of each."""
        inputs = self.named_after(x, y)
        if isinstance(y, str):
            if y in inputs.names:
                raise ValueError(f"{name} is {y!r}, but that is one of the measure's inputs")
            target, y = y, column("x", columns_of(x), y)
        else:
            label = getattr(y, "name", None)
            target = label if isinstance(label, str) and label else "y"
        require_same_order(x=x, **{name: y})
        values = vector(name, y) if outputs == 1 else array(name, y)
        if outputs > 1 and values.size > 0 and values.shape[-1:] != (outputs,):
            raise ValueError(f"{name} has the shape {values.shape}, but needs {outputs} columns")
        return Runs(inputs, inputs.points("x", x), values, target)

    def array(self, points: Array) -> NamedArray:
        return named(np.array(points, order="C"), self.names, self.labels)

    def _stacked(
        self,
        name: str,
        names: Sequence[str],
        columns: Sequence[Numbers],
        *,
        may_be_codes: bool = False,
    ) -> Array:
        values = [
            self.values_on(axis, f"{name}[{key!r}]", each, may_be_codes=may_be_codes)
            for axis, (key, each) in enumerate(zip(names, columns, strict=True))
        ]
        if len(sizes := {each.size for each in values}) > 1:
            raise ValueError(f"{name} has columns of the lengths {sorted(sizes)}, which must agree")
        return np.array(values).T


def any_points(name: str, table: Table) -> tuple[Inputs, Array]:
    """Where no measure says how many inputs there are."""
    if columns := columns_of(table):
        inputs = Inputs.numbered(len(columns)).named_after(table)
        return inputs, inputs.points(name, table)
    points = matrix(name, table)
    return Inputs.numbered(points.shape[1]), points
