"""The page that `bquad-integrate --report` writes, for a file or a notebook."""

from . import _core
from ._inputs import Inputs
from ._measures import Measure


def subject(call: str, target: str, inputs: Inputs, measure: Measure) -> _core.Subject:
    described = [
        _core.Input(
            name,
            law._law if law else None,
            law._levels if law else [*range(len(labels))],
            [*map(str, labels)],
        )
        for name, law, labels in zip(
            inputs.shown_names, measure._marginals, inputs.labels, strict=True
        )
    ]
    return _core.Subject(target, described, f"bquad.{call}(..., {measure!r})")


def framed(page: str) -> str:
    """In a frame of its own, so that its styles leave the notebook alone."""
    import html

    style = "width: 100%; height: 40em; border: 1px solid #ddd; resize: vertical"
    attributes = f'title="bquad report" sandbox style="{style}" srcdoc="{html.escape(page)}"'
    return f"<iframe {attributes}></iframe>"
