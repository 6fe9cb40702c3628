"""One run of a hazard model, read where it is needed and reduced to a tally."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _files, _native
from ._arrays import Raster
from ._place import Grid, Place, cell_metres
from ._scenario import (
    TWO_NEVERS,
    ZERO_IS_NODATA,
    Caution,
    Scenario,
    doubt_start,
    has_two_nevers,
    read_arrival,
    takes_zero_for_nodata,
)

OTHER_UNIT = "its name suggests a shorter unit than it is read in; if so, results are too hopeful"
MISSED_NODATA = "nodata matches no cell, but some nearly; packing or rounding may have changed it"
WIDER_CELLS = "its cells are wider than cell_size, which must be in metres, so walks seem too short"
TURNED = (
    "it is stored in another order, and was turned north up; to have that checked against "
    "speed, give speed as a DataArray with coordinates"
)


@dataclass(frozen=True)
class Tally:
    """All that is kept of any number of runs."""

    runs: int
    earliest: Raster
    escapes: NDArray[np.uint32] | None
    place: Place | None
    warnings: dict[str, str]
    """Each warning, with the first run that it is about."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        _arrays.unpickle(self, state)


@dataclass(frozen=True)
class Job:
    """What is the same for every run. With no scenario, only the earliest arrival is wanted."""

    grid: Grid
    cell_size: tuple[float, float] | None
    time_unit: str | None
    nodata: float | None
    caution: Caution
    delay: float
    scenario: Scenario | None = None

    def deadlines(self, arrival: Raster | None) -> NDArray[np.float64]:
        assert self.scenario is not None
        return _native.deadline(replace(self.scenario, arrival=arrival))


def tally_run(job: Job, position: int, run: object, declared: Iterable[float] = ()) -> Tally:
    name, warnings = f"runs[{position}]", {}
    if isinstance(run, str | os.PathLike):
        path = os.fspath(run)
        name = f"{name} ({path})"
        bands = _files.read(name, path, job.nodata)
        return reduce(merge, (_tally_band(job, name, path, band) for band in bands))
    if 0 in declared or takes_zero_for_nodata(name, run):
        warnings[ZERO_IS_NODATA] = name
    if job.nodata is not None:
        declared = (*declared, job.nodata)
        values = _arrays.grid(name, run)
        if not (values == job.nodata).any() and np.isclose(values, job.nodata, 0.01, 0).any():
            warnings[MISSED_NODATA] = name
    arrival = read_arrival(name, run, job.grid.shape, declared, job.time_unit or "s")
    if job.scenario and has_two_nevers(arrival, job.scenario.ground):
        warnings[TWO_NEVERS] = name
    return _tally(job, name, arrival, None, warnings)


def _tally_band(job: Job, name: str, path: str, band: _files.Band) -> Tally:
    if job.time_unit is None and band.seconds is None:
        raise ValueError(f"time_unit: say whether {name} is in 's', 'min' or 'h'")
    if job.time_unit and band.seconds not in (None, _native.seconds_in(job.time_unit)):
        raise ValueError(f"time_unit: it is {job.time_unit!r}, but {name} is in {band.unit!r}")
    if job.cell_size is None:
        raise ValueError(f"cell_size: say how many metres wide the cells of {name} are")
    _native.check_start(name, band.values, band.unit)

    def seconds(values: NDArray[Any], shape: tuple[int, ...]) -> Raster:
        times = read_arrival(name, values, shape, (), job.time_unit or "s", band.description)
        return times if job.time_unit else np.multiply(times, band.seconds or 1, dtype=np.float64)

    # Cells are compared in single precision, where the least double is 0.
    is_zero = band.nodata is not None and abs(band.nodata) < 1e-45
    faults = {ZERO_IS_NODATA: is_zero} | dict.fromkeys(band.doubts, True)
    if band.named_seconds:
        unit = band.seconds or _native.seconds_in(job.time_unit or "s")
        faults[OTHER_UNIT] = band.named_seconds < unit
    if np.isinf(band.values).any() and np.isnan(band.values).any():
        faults[TWO_NEVERS] = True
    if band.warning and not band.are_axes_guessed:
        faults[band.warning] = True
    if band.transform and job.grid.transform:
        own = seconds(band.values, band.values.shape)
        arrival, warnings, place = job.grid.aligned(path, band, own)
        faults |= dict.fromkeys(warnings, True)
    else:
        arrival = seconds(job.grid.overlaid(path, band), job.grid.shape)
        place = Place.of(path, band.transform, band.system)
        faults[WIDER_CELLS] = cell_metres(band) > 1.05 * min(job.cell_size)
        faults[TURNED] = any(band.turns) and not band.are_axes_guessed and not job.grid.axes
    warned = {fault: name for fault, holds in faults.items() if holds}
    return _tally(job, name, arrival, place, warned)


def _tally(
    job: Job, name: str, arrival: Raster, place: Place | None, warnings: dict[str, str]
) -> Tally:
    escapes = None
    if job.scenario is not None:
        # A run that is inf throughout says that the hazard never comes, and has not failed.
        if (doubt := doubt_start(arrival)) and not np.isposinf(arrival).all():
            warnings = warnings | {doubt: name}
        deadlines = job.deadlines(job.caution.apply(arrival, job.grid.shape))
        escapes = _native.escapes(deadlines, job.delay)
    return Tally(1, arrival, escapes, place, warnings)


def merge(first: Tally, *others: Tally) -> Tally:
    """The tally of all their runs. It changes none of them, so that a cluster can try it again."""
    for other in others:
        if first.place and other.place:
            first.place.check(other.place)
        escapes = None
        if first.escapes is not None and other.escapes is not None:
            counts = (first.runs, first.escapes), (other.runs, other.escapes)
            escapes = _native.merge_escapes(*counts)
        earliest = _native.merge_runs(first.earliest, other.earliest)
        place, warnings = first.place or other.place, other.warnings | first.warnings
        first = Tally(first.runs + other.runs, earliest, escapes, place, warnings)
    return first
