"""The ground, the hazard and the exits, as the native half takes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Cells, Mask, Raster, Shape
from ._gaps import doubt_gaps
from ._labels import (
    DESCRIPTION,
    Labels,
    attributes,
    is_depth,
    is_even,
    masked_by,
    nodata_markers,
    system_of,
)
from ._units import doubt_unit

CellSize: TypeAlias = float | tuple[float, float]
Exits: TypeAlias = Cells | Literal["edge", "unreached"] | None

ABSENT = "the hazard reaches no cell; is all of it masked or NaN?"
LATE = "the hazard starts long after time 0; do its times count from a date, or from midnight?"
LONGEST_WAIT = 30 * 86400
ZERO_IS_NODATA = "it declares 0 as nodata, so cells that are taken at time 0 count as never reached"
TWO_NEVERS = "it has both inf and NaN, which both count as never reached; is NaN missing data?"
# Lower than any open pit or sea floor that is walked, and higher than Everest.
HEIGHTS = (-990.0, 9000.0)
# In m/s. Nothing that evacuates over the ground is faster, but 255 and 9999 often mean nodata.
TOP_SPEED = 100.0
# Less may be what unpacking has left of a 0.
NEARLY_ZERO = 0.01
FEET_A_METRE = 1 / 0.3048


@dataclass(frozen=True)
class Ground:
    speed: Raster
    elevation: Raster | None
    cell_size: tuple[float, float]
    moves: int
    name: str
    threads: int

    @property
    def shape(self) -> Shape:
        return self.speed.shape

    def __setstate__(self, state: dict[str, Any]) -> None:
        _arrays.unpickle(self, state)


@dataclass(frozen=True)
class Scenario:
    ground: Ground
    arrival: Raster | None
    exits: Mask
    refuges: Mask | None


@dataclass(frozen=True)
class Caution:
    """How far a hazard model is trusted."""

    horizon: float | None
    margin: float

    @classmethod
    def checked(cls, horizon: object, margin: object) -> "Caution":
        cap = None if horizon is None else _arrays.number("horizon", horizon)
        return cls(cap, _arrays.number("margin", margin))

    def apply(self, arrival: Raster | None, shape: Shape) -> Raster | None:
        """The arrival after the horizon and the margin. It is not copied if neither changes it."""
        if self.horizon is None and (arrival is None or not self.margin):
            return arrival
        return _native.cautious(arrival, shape, self.horizon, self.margin)


def read_ground(
    labels: Labels,
    speed: object,
    cell_size: object,
    moves: object,
    elevation: object,
    threads: object,
    name: str = "speed",
) -> Ground:
    speeds = _arrays.raster(name, labels.align(name, speed))
    doubt_unit(name, speed, "speed", "m/s")
    doubt_gaps(name, speed, speeds)
    if name == "speed":
        doubt_speeds(name, speeds, "if that means nodata, mask it")
        if 0 < (least := np.fmin.reduce(speeds, axis=None, initial=1)) < NEARLY_ZERO:
            _arrays.warn(f"speed: its least is {least:g}, which is walked; make any wall 0")
    heights = None
    if elevation is not None:
        heights = _arrays.raster("elevation", labels.align("elevation", elevation), speeds.shape)
        doubt_unit("elevation", elevation, "length", "m")
        if is_depth(elevation):
            _arrays.warn("elevation: it says positive='down', but is read as heights; negate it")
        doubt_gaps("elevation", elevation, heights)
        walked = speeds > 0
        strange = ((heights < HEIGHTS[0]) | (heights > HEIGHTS[1])) & walked
        _refuse("elevation", heights, strange, "no ground is there; if that means nodata")
        unknown = np.isnan(heights) & walked
        if unknown.any():
            _arrays.warn(f"elevation: {unknown.sum():,} cells have none, and are not walked")
            speeds = np.where(unknown, np.float32(0), speeds)
    if (count := _arrays.count("moves", moves)) not in (4, 8, 16):
        raise ValueError(f"moves: must be 4, 8 or 16, but is {count}")
    size = read_cell_size(labels, cell_size)
    return Ground(speeds, heights, size, count, name, _arrays.thread_count(threads))


def doubt_speeds(name: str, speeds: ArrayLike, advice: str = "is that nodata?") -> None:
    if TOP_SPEED < (top := np.fmax.reduce(speeds, axis=None, initial=0)) < np.inf:
        _arrays.warn(f"{name}: it goes up to {top:g} m/s; {advice}")


def read_cell_size(labels: Labels, cell_size: object) -> tuple[float, float]:
    doubt_unit("cell_size", cell_size, "length", "m")
    given = _arrays.array("cell_size", cell_size)
    is_signed = given.shape == (2,) and given.dtype.kind in "if" and bool((given < 0).any())
    if is_signed:
        given = np.abs(given)  # rioxarray's resolution has the sign of each axis's direction
    sizes = _arrays.number_list("cell_size", given, positive=True)
    if len(sizes) not in (1, 2):
        raise ValueError(f"cell_size: expected metres or (width, height), found {cell_size!r}")
    steps = labels.spacings()
    unit = "degrees" if labels.is_in_degrees() else "km" if labels.is_in_kilometres() else None
    if unit and np.isclose(sizes[0], list(steps.values()), 0.5, 0).any():
        raise ValueError(
            f"cell_size: {sizes[0]:g} is in {unit}, as the coordinates of {labels.name} are, but "
            "it must be in metres; reproject the arrays first, or use plan"
        )
    if np.isclose(sizes[0], list(steps.values()), 0.01, 0).any() and labels.belies_metres():
        _arrays.warn(
            f"cell_size: {sizes[0]:g} is read in true metres, but {labels.name} may be in "
            "feet or Web Mercator"
        )
    if not all(map(is_even, labels.axes().values())):
        _arrays.warn(f"{labels.name}: its coordinates are uneven, but all cells count as one size")
    elif len(sizes) == 1 and _belies(list(steps.values()), sizes[0]):
        _arrays.warn(
            f"cell_size: it is {sizes[0]:g} m, but the coordinates of {labels.name} are "
            f"{max(steps.values()):g} apart; if {sizes[0]:g} m is right, give "
            f"({sizes[0]:g}, {sizes[0]:g})"
        )
    elif len(steps) == len(sizes) == 2:
        # A resolution that rioxarray has stored outlives coarsening.
        is_small = any(map(_is_larger, sorted(steps.values()), sorted(sizes)))
        if (is_signed or system_of(labels.coords)) and is_small:
            _arrays.warn(
                f"cell_size: it does not fit the coordinates of {labels.name}; is it stale?"
            )
        ratio, own = sizes[0] / sizes[1], steps[1] / steps[0]
        if np.isclose(ratio * own, 1) and not np.isclose(ratio, own):
            raise ValueError(
                f"cell_size: the width is that of a step along {labels.dims[1]!r}, the last "
                f"dimension of {labels.name}; swap the two sizes, or transpose it"
            )
    # Cells that are too large are cautious for a walker, but slow a hazard down.
    is_placed = bool(system_of(labels.coords)) or any(step != 1 for step in steps.values())
    is_large = any(map(_is_larger, sorted([sizes[0], sizes[-1]]), sorted(steps.values())))
    if labels.name == "rate" and not unit and is_placed and is_large:
        _arrays.warn(f"cell_size: it is over the spacing of {labels.name}, so the hazard is late")
    return sizes[0], sizes[-1]


def _belies(steps: list[float], size: float) -> bool:
    """Whether coordinates show that cells are larger than that, or that the default was left."""
    if size == 1:
        return not np.allclose(steps, 1)
    return any(_is_larger(step, size) for step in steps)


def _is_larger(step: float, size: float) -> bool:
    return step / size > 1.01 and not np.isclose(step / size, FEET_A_METRE, rtol=0.01)


def _refuse(name: str, values: Raster, wrong: NDArray[np.bool_], why: str) -> None:
    if wrong.any():
        row, col = np.unravel_index(np.argmax(wrong), wrong.shape)
        raise ValueError(
            f"{name}: row {row}, column {col} holds {values[row, col]:g}, but {why}, "
            "mask it or make it NaN"
        )


def read_arrival(
    name: str,
    arrival: object,
    shape: Shape,
    nodata: Iterable[float] = (),
    unit: str = "s",
    description: str | None = None,
) -> Raster:
    """Seconds, with NaN or infinity for never."""
    times = _arrays.raster(name, arrival, shape, nodata)
    if description := description or str(attributes(arrival).get(DESCRIPTION, "")):
        taken = _native.taken_back(name, times, description, unit)
        times = times if taken is None else taken
    if np.fmin.reduce(times, axis=None) < 0:
        _refuse(
            name, times, times < 0, "an arrival cannot be negative; if that means 'not reached'"
        )
    if unit != "s":
        times = np.multiply(times, _native.seconds_in(unit), dtype=np.float64)
    return times


def takes_zero_for_nodata(name: str, arrival: object) -> bool:
    return 0 in masked_by(name, arrival) + nodata_markers(name, attributes(arrival))


def doubt_start(arrival: Raster) -> str | None:
    """A warning if the hazard never comes, or so late that its times may count from elsewhere."""
    first = float(np.fmin.reduce(arrival, axis=None))
    if not first < np.inf:
        return ABSENT
    last = float(np.max(arrival, where=np.isfinite(arrival), initial=first))
    return LATE if first > LONGEST_WAIT or _native.starts_late(first, last) else None


def has_two_nevers(arrival: Raster, ground: Ground) -> bool:
    has_infinity = np.fmax.reduce(arrival, axis=None) == np.inf
    return bool(has_infinity and np.isnan(arrival)[ground.speed > 0].any())


def read_exits(
    labels: Labels, ground: Ground, arrival: Raster | None, exits: object, refuges: object
) -> tuple[Mask, Mask | None]:
    """Every cell where a route may end, and those of them that are refuges."""
    if exits is None or isinstance(exits, str):
        ends = _named_exits(exits, arrival, ground.shape)
    else:
        ends = _arrays.mask("exits", labels.align("exits", exits), ground.shape, ground.speed)
    if refuges is None:
        if isinstance(exits, str) and not (ground.speed > 0)[ends.view(bool)].any():
            raise ValueError(
                f"exits: no walkable cell is {'on the edge' if exits == 'edge' else exits}"
            )
        return ends, None
    safe = _arrays.mask("refuges", labels.align("refuges", refuges), ground.shape, ground.speed)
    return ends | safe, safe


def _named_exits(name: str | None, arrival: Raster | None, shape: Shape) -> Mask:
    if name is None:
        return np.zeros(shape, np.uint8)
    if name == "edge":
        return _native.edge(shape).view(np.uint8)
    if name != "unreached":
        raise ValueError(f"exits: expected cells, 'edge' or 'unreached', found {name!r}")
    if arrival is None:
        raise ValueError("exits: 'unreached' needs a hazard, but arrival is None")
    return _native.unreached(arrival).view(np.uint8)


def read_scenario(
    labels: Labels,
    ground: Ground,
    arrival: object,
    exits: object,
    refuges: object,
    horizon: object,
    margin: object,
) -> Scenario:
    caution, times = Caution.checked(horizon, margin), None
    if arrival is not None:
        times = read_arrival("arrival", labels.align("arrival", arrival), ground.shape)
        doubt_unit("arrival", arrival, "time", "s")
        if doubt := doubt_start(times):
            _arrays.warn(f"arrival: {doubt}")
        elif has_two_nevers(times, ground):
            _arrays.warn(f"arrival: {TWO_NEVERS}")
        if takes_zero_for_nodata("arrival", arrival):
            _arrays.warn(f"arrival: {ZERO_IS_NODATA}")
    ends, safe = read_exits(labels, ground, times, exits, refuges)
    return Scenario(ground, caution.apply(times, ground.shape), ends, safe)
