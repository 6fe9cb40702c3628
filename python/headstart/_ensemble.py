"""Many runs of a hazard model at once."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Cells, Raster
from ._labels import Labels
from ._place import Grid
from ._reduce import Runs
from ._runs import Job, Tally
from ._scenario import (
    Caution,
    CellSize,
    Exits,
    Scenario,
    doubt_start,
    read_cell_size,
    read_exits,
    read_ground,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Ensemble:
    """What many runs say together. Each array is a `DataArray` if an argument was one."""

    escape_share: Any
    """The share of runs in which someone who knew that run could escape; NaN if not walkable."""
    deadline: Any
    """The deadline under `arrival`. One route, left before then, is safe in every run."""
    arrival: Any
    """The earliest arrival of any run, in seconds, after the horizon and the margin."""
    runs: int
    """How many runs there were."""


def ensemble(
    speed: ArrayLike,
    runs: ArrayLike | Iterable[ArrayLike | str | os.PathLike[str]],
    exits: Exits,
    *,
    delay: float = 0.0,
    time_unit: Literal["s", "min", "h"] | None = None,
    nodata: float | None = None,
    cell_size: CellSize | None = None,
    moves: int = 16,
    elevation: ArrayLike | None = None,
    refuges: Cells | None = None,
    horizon: float | None = None,
    margin: float = 0.0,
    threads: int | None = None,
    client: Any = None,
) -> Ensemble:
    """The escape share over many runs of a hazard model, and the deadline that holds in all.

    Runs are read a few at a time, so memory does not grow with their number.

    Parameters
    ----------
    runs
        Arrival times: arrays on the grid of `speed`, a NumPy, Dask or xarray stack whose first
        dimension is the run, or files as for ``--arrival``. If `speed` has coordinates, files are
        aligned with it.
    exits
        As for `deadline`. ``"unreached"`` is where no run comes, and has every run read twice.
    delay
        The seconds at which people leave, for the share.
    time_unit
        That of the runs. Files that state none must be given one; arrays are otherwise in seconds.
    nodata
        A value that means "not reached", where the runs do not declare it. As for ``--nodata``,
        it is compared after a file's scale and offset.
    cell_size
        As for `travel_time`. Files must be given one; arrays otherwise have cells of 1 m.
    threads
        How many runs to work on at once without a client; by default, one for each core.
    client
        A `dask.distributed.Client` (with ``headstart[dask]``). The ground is sent once, and the
        runs are read and reduced on the workers, so paths must be ones that they can open.

    The other arguments are as for `deadline`.

    Examples
    --------
    >>> result = ensemble([[1, 1, 1]], [[[9, 9, 9]], [[1.5, 9, 9]]], (0, 0))
    >>> result.escape_share, result.deadline
    (array([[1. , 1. , 0.5]]), array([[ 1.5,  0.5, -0.5]]))
    """
    if time_unit is not None:
        _native.seconds_in(str(time_unit))
    if not (nodata is None or isinstance(nodata, int | float | np.integer | np.floating)):
        raise TypeError(f"nodata: expected a number, found {type(nodata).__name__}")
    if client is not None and not hasattr(client, "compute"):
        raise TypeError(f"client: expected a Dask Client, found {type(client).__name__}")
    labels = Labels.of(speed=speed, runs=runs)
    workers = _arrays.thread_count(threads)
    all_runs = Runs(labels.align("runs", runs), labels, client, workers, time_unit or "s")
    size = 1.0 if cell_size is None else cell_size
    # The threads go to the runs, so each search has one.
    ground = read_ground(labels, speed, size, moves, elevation, threads=1)
    was_labelled = bool(labels.dims)
    job = Job(
        grid=Grid.of(labels, ground.shape),
        cell_size=None if cell_size is None else ground.cell_size,
        time_unit=time_unit,
        nodata=None if nodata is None else float(nodata),
        caution=Caution.checked(horizon, margin),
        delay=_arrays.number("delay", delay),
    )
    earliest = None
    if isinstance(exits, str) and exits == "unreached":
        if isinstance(runs, Iterator):
            raise ValueError("runs: 'unreached' exits have them read twice, so give a list")
        earliest = all_runs.reduce(job, _earliest)
    scenario = Scenario(ground, None, *read_exits(labels, ground, earliest, exits, refuges))
    result, warnings = all_runs.reduce(replace(job, scenario=scenario), _conclude)
    if not was_labelled:
        # A list or a generator shows its coordinates only as it is read.
        read_cell_size(labels, size)
    for warning, name in warnings.items():
        _arrays.warn(f"{name}: {warning}")
    names = ("escape_share", "deadline", "arrival")
    return replace(result, **{name: labels.restore(getattr(result, name), name) for name in names})


def _earliest(_: Job, tally: Tally) -> Raster:
    return tally.earliest


def _conclude(job: Job, tally: Tally) -> tuple[Ensemble, dict[str, str]]:
    assert tally.escapes is not None
    assert job.scenario is not None
    horizon, margin = job.caution.horizon, job.caution.margin
    arrival = _native.cautious(tally.earliest, job.grid.shape, horizon, margin)
    share = _native.escape_share((tally.runs, tally.escapes), job.scenario.ground.speed)
    deadline = job.deadlines(arrival)
    result = Ensemble(escape_share=share, deadline=deadline, arrival=arrival, runs=tally.runs)
    doubt = doubt_start(tally.earliest)
    return result, tally.warnings | ({doubt: "runs"} if doubt else {})
