"""Opening a saved fit."""

from . import _core
from ._arguments import whole
from ._measures import MeasureLike, as_measure
from ._notes import LoadedMeasure, Path, read_notes
from ._surrogate import Surrogate


def load(
    path: Path, measure: MeasureLike = None, *, memory_budget: int = _core.default_memory_budget
) -> Surrogate:
    """The fit that `save` or a program's --save wrote. Unlike a pickle, a file runs no code.

    Args:
        path: The file.
        measure: The one that the fit was made for. It is needed only if that has a `Density`, a
            custom marginal, or one of SciPy's that `bquad.marginal` lacks.
        memory_budget: In bytes. A file that needs more raises `OverBudget`.

    Raises:
        ValueError: If the file is cut short, of another kind, from a later format or inconsistent.
    """
    law = None if measure is None else as_measure(measure)
    built = _core.load(path, whole("memory_budget", memory_budget), law._built if law else None)
    law = law or LoadedMeasure(built.measure())
    return Surrogate(built, law, *read_notes(_core.saved_notes(path), law.dimension()))
