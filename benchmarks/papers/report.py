"""Turns the rows of the papers' experiments into tables and plots, in the same folder."""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Curve = dict[float, float]
Panel = dict[str, Curve]

FAMILIES = ["continuous", "discontinuous", "oscillatory"]


def read_means(path: Path) -> dict[str, Panel]:
    rows: dict[tuple[str, str, float], list[float]] = defaultdict(list)
    with path.open() as file:
        for panel, series, x, value in csv.reader(file):
            rows[panel, series, float(x)].append(float(value))
    panels: dict[str, Panel] = defaultdict(lambda: defaultdict(dict))
    for (panel, series, place), values in rows.items():
        panels[panel][series][place] = fmean(values)
    return panels


def with_picked_kernels(panel: Panel, losses: Panel) -> Panel:
    """Keeps, for each operator and dimension, the kernel with the best held-out likelihood."""
    picked: Panel = defaultdict(dict)
    for series, curve in panel.items():
        operator = series.split(":")[0]
        for x, value in curve.items():
            rivals = [s for s in losses if s.startswith(f"{operator}:") and x in losses[s]]
            if not rivals or series == min((losses[s][x], s) for s in rivals)[1]:
                picked[operator][x] = value
    return picked


def table(title: str, panel: Panel) -> str:
    places = sorted({x for curve in panel.values() for x in curve})
    lines = [[title, *(f"{x:g}" for x in places)], ["---"] * (len(places) + 1)]
    for series, curve in panel.items():
        lines.append([series, *(f"{curve[x]:.2g}" if x in curve else "" for x in places)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def draw(axes: Axes, title: str, panel: Panel, x_label: str, logarithmic: bool) -> None:
    for series, curve in panel.items():
        if series == "Cholesky":
            axes.axhline(curve[0], color="grey", label=series)
        else:
            places = sorted(curve)
            axes.plot(places, [max(curve[x], 1e-16) for x in places], "o-", label=series)
    axes.set(title=title, xlabel=x_label, yscale="log" if logarithmic else "linear")
    axes.set_xscale("linear" if x_label == "dimension" else "log")


def plot(path: Path, panels: list[tuple[str, Panel, str]], logarithmic: bool = True) -> None:
    columns = min(len(panels), 4)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(3.2 * columns, 2.9 * rows), layout="constrained")
    legend: list[str] = []
    for index, (title, panel, x_label) in enumerate(panels):
        axes = figure.add_subplot(rows, columns, index + 1)
        draw(axes, title, panel, x_label, logarithmic)
        if legend != list(panel):
            axes.legend(fontsize="x-small")
            legend = list(panel)
    figure.savefig(path, dpi=80)


def main() -> None:
    folder = Path(sys.argv[1])
    figures, first, second, poster = (
        read_means(folder / f"{name}.csv") for name in ("figures", "table-1", "table-2", "poster")
    )
    ffbq = [
        (f"{kind} error" if kind != "seconds" else kind, figures[f"{study} {kind}"], study)
        for study, kinds in (
            ("samples", ["z", "mean", "variance", "seconds"]),
            ("jitter", ["mean", "variance"]),
            ("frequencies", ["mean", "variance"]),
        )
        for kind in kinds
    ]
    plot(folder / "ffbq.png", ffbq)
    calibration = [
        (
            kind,
            with_picked_kernels(first[f"continuous {kind}"], first["continuous loss"]),
            "dimension",
        )
        for kind in ("variance", "z-score")
    ]
    plot(folder / "calibration.png", calibration)
    plot(folder / "poster.png", [(name, panel, "D or J") for name, panel in poster.items()], False)

    tables = [table(f"{title}, by {by}", panel) for title, panel, by in ffbq + calibration]
    for family in FAMILIES:
        picked = with_picked_kernels(first[f"{family} error"], first[f"{family} loss"])
        tables.append(table(f"Table 1, {family}, by dimension", picked))
    tables += [table(f"Table 2, {name}, by N", panel) for name, panel in second.items()]
    tables += [table(f"rejection rate, {name}", panel) for name, panel in poster.items()]
    (folder / "tables.md").write_text("\n".join(tables))
    print("\n".join(tables))


if __name__ == "__main__":
    main()
