"""The ground, the hazard and the exits, as the native half takes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _arrays
from ._arrays import Cells, Mask, Raster, Shape
from ._labels import Labels

CellSize: TypeAlias = float | tuple[float, float]
Exits: TypeAlias = Cells | Literal["edge", "unreached"] | None


@dataclass(frozen=True)
class Ground:
    speed: Raster
    elevation: Raster | None
    cell_size: tuple[float, float]
    moves: int
    name: str

    @property
    def shape(self) -> Shape:
        return self.speed.shape

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Arrays that have crossed a network may be misaligned."""
        for key, value in state.items():
            is_array = isinstance(value, np.ndarray)
            vars(self)[key] = np.require(value, requirements=["C", "A"]) if is_array else value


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
        """Caps every arrival, "never" included, and then subtracts the margin."""
        if self.horizon is not None:
            known = np.broadcast_to(np.inf, shape) if arrival is None else arrival
            arrival = np.fmin(known, self.horizon, dtype=np.float64, order="C")
        if self.margin and arrival is not None:
            arrival = np.subtract(arrival, self.margin, dtype=np.float64)
        return arrival


def read_ground(
    labels: Labels,
    speed: object,
    cell_size: object,
    moves: object,
    elevation: object,
    name: str = "speed",
) -> Ground:
    speeds = _arrays.raster(name, labels.align(name, speed))
    heights = None
    if elevation is not None:
        heights = _arrays.raster("elevation", labels.align("elevation", elevation), speeds.shape)
        unknown = np.isnan(heights) & (speeds > 0)
        if unknown.any():
            _arrays.warn(f"elevation: {unknown.sum():,} cells have none, and are not walked")
            speeds = np.where(unknown, np.float32(0), speeds)
    sizes = _arrays.number_list("cell_size", cell_size, positive=True)
    if len(sizes) not in (1, 2):
        raise ValueError(f"cell_size: expected metres or (width, height), found {cell_size!r}")
    if (count := _arrays.count("moves", moves)) not in (4, 8, 16):
        raise ValueError(f"moves: must be 4, 8 or 16, but is {count}")
    if sizes == [1.0] and not np.allclose(steps := labels.spacings(), 1):
        _arrays.warn(
            f"cell_size: it is 1 m, but the coordinates of {labels.name} are {max(steps):g} apart; "
            "if 1 m is right, give (1, 1)"
        )
    return Ground(speeds, heights, (sizes[0], sizes[-1]), count, name)


def read_arrival(name: str, arrival: object, shape: Shape, nodata: Iterable[float] = ()) -> Raster:
    times = _arrays.raster(name, arrival, shape, nodata)
    if np.fmin.reduce(times, axis=None) < 0:
        row, col = np.unravel_index(np.argmax(times < 0), shape)
        raise ValueError(
            f"{name}: row {row}, column {col} holds {times[row, col]:g}, but an arrival cannot be "
            "negative; if that means 'not reached', mask it or make it NaN"
        )
    return times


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
    if name == "unreached":
        return np.ones(shape, np.uint8) if arrival is None else (~(arrival < np.inf)).view(np.uint8)
    ends = np.zeros(shape, np.uint8)
    if name == "edge":
        ends[[0, -1]] = ends[:, [0, -1]] = 1
    elif name is not None:
        raise ValueError(f"exits: expected cells, 'edge' or 'unreached', found {name!r}")
    return ends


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
    ends, safe = read_exits(labels, ground, times, exits, refuges)
    return Scenario(ground, caution.apply(times, ground.shape), ends, safe)
