"""Times a fit and 1,000 predictions with their sds, beside libKriging and GPBoost.

Usage: kriging.py PROGRAM PATTERN SEED, where the pattern picks rows by their names. Times are the
processor's, on one thread. A peer is not run on a job that would take it many minutes.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

# Before the peers are imported, since they size their thread pools then.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import gpboost  # noqa: E402
import numpy as np  # noqa: E402
import pylibkriging  # noqa: E402
import surfaces  # noqa: E402
from surfaces import Array, Surface  # noqa: E402

PREDICTIONS = 1000
Peer = Callable[[Array, Array, Array], tuple[Array, Array]]


def libkriging(x: Array, y: Array, at: Array) -> tuple[Array, Array]:
    mean, sd, *_ = pylibkriging.Kriging(y, x, "matern5_2", normalize=True).predict(
        at, True, False, False
    )
    return mean.ravel(), sd.ravel()


def gpboost_vecchia(x: Array, y: Array, at: Array) -> tuple[Array, Array]:
    """It is told the field's smoothness, and that it is the same in each direction."""
    model = gpboost.GPModel(
        gp_coords=x, cov_function="matern", cov_fct_shape=1.5, gp_approx="vecchia"
    )
    model.fit(y, X=np.ones((len(y), 1)))
    found = model.predict(gp_coords_pred=at, X_pred=np.ones((len(at), 1)), predict_var=True)
    return found["mu"], np.sqrt(found["var"])


@dataclass
class Job:
    name: str
    surface: Callable[[], Surface]
    rows: int
    models: tuple[str, ...] = ("default",)
    peer: Peer | None = None
    threads: tuple[int, ...] = (1,)


def jobs(seed: int) -> Iterator[Job]:
    for rows in (256, 1024):
        yield Job(f"borehole/N={rows}", surfaces.borehole, rows, ("one", "default"), libkriging)
    for rows in (6000, 20_000, 200_000):
        peer = gpboost_vecchia if rows <= 20_000 else None
        yield Job(f"field/N={rows}", partial(surfaces.rough_field, seed), rows, peer=peer)
    for kind in ("smooth", "kinked", "noisy"):
        for rows, inputs in ((256, 6), (4000, 4), (1000, 50), (100_000, 6), (1_000_000, 6)):
            surface = partial(surfaces.peak_and_wave, kind, inputs, seed)
            model = "stream" if rows == 1_000_000 else "default"
            yield Job(f"{kind}/N={rows}/d={inputs}", surface, rows, (model,))
        for rows in (256, 1024):
            surface = partial(surfaces.peak_and_wave, kind, 6, seed)
            yield Job(f"threads/{kind}/N={rows}", surface, rows, threads=(1, 2))


def run_bquad(program: str, model: str, table: str, threads: int) -> tuple[Array, Array]:
    """The first line that it prints, and its predictions."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    output = subprocess.check_output([program, model, table], env=environment, text=True)
    head, *lines = output.splitlines()
    return np.loadtxt([head]), np.loadtxt(lines).T


def run(job: Job, program: str, seed: int) -> None:
    surface = job.surface()
    x, _, y = surface.draw(job.rows, (seed, 0))
    at, truth, observed = surface.draw(PREDICTIONS, (seed, 1))

    def show(who: str, seconds: float, mean: Array, ends: Array, more: str = "") -> None:
        error = np.sqrt(np.mean((mean - truth) ** 2))
        covered = np.mean((ends[0] <= observed) & (observed <= ends[1]))
        scores = f"{seconds:7.3f} s  error {error:.2e}  covers {covered:.3f}"
        print(f"{job.name:24}{who:16}{scores}{more}", flush=True)

    their_seconds = None
    if job.peer is not None:
        start = time.process_time()
        mean, sd = job.peer(x, y, at)
        their_seconds = time.process_time() - start
        show(job.peer.__name__, their_seconds, mean, mean + np.outer([-1.96, 1.96], sd))
    with tempfile.NamedTemporaryFile() as table:
        head = [[job.rows, x.shape[1], PREDICTIONS], surface.lower, surface.upper]
        np.concatenate([*head, x.T.ravel(), y, at.T.ravel()]).tofile(table.name)
        for model in job.models:
            for threads in job.threads:
                summary, predictions = run_bquad(program, model, table.name, threads)
                seconds, clock, integral, integral_sd = summary
                more = f"  integral's error {integral - surface.mean:+.1e}, sd {integral_sd:.1e}"
                more += f"  {their_seconds / seconds:.2f} times as fast" if their_seconds else ""
                more += f"  {clock:.3f} s on {threads}" if len(job.threads) > 1 else ""
                show(model, seconds, predictions[0], predictions[1:], more)


def main() -> None:
    program, pattern, seed = sys.argv[1], sys.argv[2], int(sys.argv[3])
    for job in jobs(seed):
        if re.search(pattern, job.name):
            run(job, program, seed)


if __name__ == "__main__":
    main()
