"""The questions about real ground, in metres and seconds."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Cell, Cells
from ._labels import Labels
from ._scenario import CellSize, Exits, doubt_speeds, read_ground, read_scenario
from ._units import doubt_unit


def travel_time(
    speed: ArrayLike,
    sources: Cells,
    *,
    cell_size: CellSize = 1.0,
    moves: int = 16,
    elevation: ArrayLike | None = None,
    threads: int | None = None,
) -> Any:
    """The least seconds from any source to each cell.

    Parameters
    ----------
    speed
        Metres a second in each cell. Zero, NaN and masked cells are not walkable.
    sources
        A ``(row, col)`` pair, several of them, or a boolean mask.
    cell_size
        Metres, or ``(width, height)`` as rasterio's ``res`` and ``rio.resolution()`` give it.
    moves
        4, 8 or 16 neighbours. On open ground they overstate distance by up to 41%, 8.2% and 2.8%.
    elevation
        Metres. Slopes then slow the walker by Tobler's rule, so uphill and downhill differ.
    threads
        How many to use; by default, one for each core. The result is the same for any number.

    Returns
    -------
    A float64 array, or a `DataArray` if an argument was one. ``inf`` is no route, and NaN is not
    walkable.

    Examples
    --------
    >>> travel_time([[1, 1, 0, 1]], (0, 0), cell_size=10)
    array([[ 0., 10., nan, inf]])
    """
    labels = Labels()
    ground = read_ground(labels, speed, cell_size, moves, elevation, threads)
    starts = _arrays.mask("sources", labels.align("sources", sources), ground.shape, ground.speed)
    return labels.restore(_native.travel_time(ground, starts), "travel_time")


def spread(
    rate: ArrayLike,
    ignitions: Cells,
    *,
    cell_size: CellSize = 1.0,
    indoors: ArrayLike | None = None,
    threads: int | None = None,
) -> Any:
    """The seconds at which a hazard that starts on `ignitions` at time 0 reaches each cell.

    Parameters
    ----------
    rate
        Metres a second. The hazard does not enter zero, NaN or masked cells, but can pass between
        two corners. An ignition with no rate takes its fastest neighbour's, and goes nowhere
        if they have none.
    ignitions, cell_size, threads
        As `sources`, `cell_size` and `threads` are for `travel_time`.
    indoors
        A floor plan. The hazard then stops where it is not above zero, and cannot pass corners.

    Returns
    -------
    Arrival times for `deadline`, with ``inf`` where the hazard never comes.

    Examples
    --------
    >>> spread([[0.5, 0.5, 0]], (0, 0))
    array([[ 0.,  2., inf]])
    """
    labels = Labels()
    fuel = read_ground(labels, rate, cell_size, 16, None, threads, "rate")
    lit = _arrays.mask("ignitions", labels.align("ignitions", ignitions), fuel.shape)
    floor = None
    if indoors is not None:
        floor = _arrays.raster("indoors", labels.align("indoors", indoors), fuel.shape)
    return labels.restore(_native.spread(fuel, lit, floor), "arrival")


def deadline(
    speed: ArrayLike,
    arrival: ArrayLike | None,
    exits: Exits,
    *,
    cell_size: CellSize = 1.0,
    moves: int = 16,
    elevation: ArrayLike | None = None,
    refuges: Cells | None = None,
    horizon: float | None = None,
    margin: float = 0.0,
    threads: int | None = None,
) -> Any:
    """The time before which each cell must be left, to reach an exit ahead of the hazard.

    Parameters
    ----------
    speed, cell_size, moves, elevation, threads
        As for `travel_time`.
    arrival
        The seconds at which the hazard takes each cell. ``inf``, NaN and masked cells are never
        reached. 0 is a time like any other, and a negative one is an error.
    exits
        Cells; or ``"edge"``, the border; or ``"unreached"``, wherever the hazard never comes; or
        `None` if there are only refuges.
    refuges
        Exits that stay safe, such as a tower. One must still get there ahead of the hazard, but
        whoever is there has no deadline.
    horizon
        Caps every arrival, "never" included, at the seconds for which the model was run.
    margin
        Seconds to subtract from every arrival after that.

    Returns
    -------
    A float64 array, or a `DataArray` if an argument was one. ``inf`` is no deadline, ``-inf`` is no
    route at any time, and NaN is not walkable. Someone escapes if ``delay + TIE < deadline``.

    Examples
    --------
    >>> deadline([[1, 1, 1, 0, 1]], [[9, 5, 9, 9, 9]], (0, 2))
    array([[  4.,   5.,   9.,  nan, -inf]])
    """
    labels = Labels.of(speed=speed, arrival=arrival)
    ground = read_ground(labels, speed, cell_size, moves, elevation, threads)
    scenario = read_scenario(labels, ground, arrival, exits, refuges, horizon, margin)
    return labels.restore(_native.deadline(scenario), "deadline")


def min_speed(
    speed: ArrayLike,
    arrival: ArrayLike | None,
    exits: Exits,
    speeds: ArrayLike,
    *,
    delay: float = 0.0,
    cell_size: CellSize = 1.0,
    moves: int = 16,
    elevation: ArrayLike | None = None,
    refuges: Cells | None = None,
    horizon: float | None = None,
    margin: float = 0.0,
    threads: int | None = None,
) -> Any:
    """For each cell, the slowest of `speeds` that escapes after `delay` seconds, by any route.

    Each of `speeds` is that on the fastest ground; elsewhere the walker is slower in
    proportion. The other arguments are as for `deadline`.

    Returns
    -------
    Metres a second: ``inf`` where none is enough, and NaN where the cell is not walkable.

    Examples
    --------
    >>> min_speed([[1, 1, 1, 1]], [[1.5, 9, 9, 9]], (0, 0), [1, 2])
    array([[ 1.,  1.,  2., inf]])
    """
    labels = Labels.of(speed=speed, arrival=arrival)
    ground = read_ground(labels, speed, cell_size, moves, elevation, threads)
    scenario = read_scenario(labels, ground, arrival, exits, refuges, horizon, margin)
    listed = _arrays.number_list("speeds", speeds, positive=True)
    if not listed:
        raise ValueError("speeds: expected at least one")
    doubt_speeds("speeds", listed)
    doubt_unit("speeds", speeds, "speed", "m/s")
    slowest = _native.min_speed(scenario, listed, _arrays.number("delay", delay))
    return labels.restore(slowest, "min_speed")


@dataclass(frozen=True, eq=False, kw_only=True)
class Route:
    """A way from a start to an exit."""

    cells: NDArray[np.int64]
    """One ``(row, col)`` row for the start and for the end of each move."""
    seconds: NDArray[np.float64]
    """How long after leaving each of `cells` is reached."""
    leave_by: float
    """The time before which one must leave to take this route; ``inf`` if there is none."""
    tightest: Cell | None
    """The cell whose arrival sets `leave_by`. It is on the route, or brushed by a move."""

    @property
    def duration(self) -> float:
        """The seconds from the start to the exit."""
        return float(self.seconds[-1])


def routes(
    speed: ArrayLike,
    arrival: ArrayLike | None,
    exits: Exits,
    starts: Cells,
    *,
    delay: ArrayLike = 0.0,
    own_speed: ArrayLike | None = None,
    latest: bool = False,
    cell_size: CellSize = 1.0,
    moves: int = 16,
    elevation: ArrayLike | None = None,
    refuges: Cells | None = None,
    horizon: float | None = None,
    margin: float = 0.0,
    threads: int | None = None,
) -> list[Route | None]:
    """The quickest safe route from each start, or `None` where there is none.

    Give all the starts in one call, since they share its searches of the whole grid.

    Parameters
    ----------
    starts
        A ``(row, col)`` pair, several of them, or a boolean mask, which is read row by row.
    delay
        The seconds at which people leave: one number, or one for each start.
    own_speed
        Their speed on the fastest ground: one number, or one for each start.
    latest
        Give instead the route that allows the latest start, whatever the delay.

    The other arguments are as for `deadline`.

    Examples
    --------
    >>> [route] = routes([[1, 1, 1, 1]], [[5, 99, 99, 20]], [(0, 0), (0, 3)], (0, 1), delay=4)
    >>> route.cells.tolist(), route.duration, route.leave_by, route.tightest
    ([[0, 1], [0, 2], [0, 3]], 2.0, 18.0, (0, 3))
    """
    labels = Labels.of(speed=speed, arrival=arrival)
    ground = read_ground(labels, speed, cell_size, moves, elevation, threads)
    scenario = read_scenario(labels, ground, arrival, exits, refuges, horizon, margin)
    rows, cols = _arrays.pairs("starts", labels.align("starts", starts), ground.shape).T.tolist()
    _check_rows(starts=starts, delay=delay, own_speed=own_speed)
    delays = _one_each("delay", delay, len(rows))
    doubt_unit("delay", delay, "time", "s")
    speeds: list[Any] = [None] * len(rows)
    if own_speed is not None:
        speeds = _one_each("own_speed", own_speed, len(rows), positive=True)
        doubt_speeds("own_speed", speeds)
        doubt_unit("own_speed", own_speed, "speed", "m/s")
    people = list(zip(rows, cols, delays, speeds, strict=True))
    found = _native.routes(scenario, people, _arrays.flag("latest", latest))
    return [None if route is None else Route(**route) for route in found]


def _check_rows(**given: object) -> None:
    """Values are paired by position, so pandas objects must not hold one index in two orders."""
    indexes = {
        name: it.index for name, it in given.items() if hasattr(it, "iloc") and hasattr(it, "index")
    }
    for (name, one), (other_name, other) in combinations(indexes.items(), 2):
        if not one.equals(other) and set(one) == set(other):
            raise ValueError(f"{other_name}: its index is in another order than that of {name}")


def _one_each(name: str, values: object, starts: int, *, positive: bool = False) -> list[float]:
    listed = _arrays.number_list(name, values, positive=positive)
    if len(listed) not in (1, starts):
        raise ValueError(f"{name}: expected 1 value or {starts}, found {len(listed)}")
    return listed * starts if len(listed) == 1 else listed
