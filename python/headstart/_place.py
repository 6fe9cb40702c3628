"""Where the ground's cells lie, and a run's file on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Raster, Shape
from ._files import Band, Transform
from ._labels import Labels, is_even, same_places, system_of

# About a metre: systems that are written differently may be that far apart.
SAME_DEGREES = 1e-5
METRES_A_DEGREE = 111_200
UNCOVERED = "it does not cover all the ground, and the rest counts as reached from the start"
UNREAD_SYSTEM = "the coordinate system of speed is not understood, and is taken to be this file's"


@dataclass(frozen=True)
class Place:
    """The grid that a file's run lies on."""

    path: str
    transform: Transform | None
    degrees: tuple[float, float] | None
    """Where on Earth its corner is, if it states a system."""

    @classmethod
    def of(cls, path: str, transform: Transform | None, system: Any) -> "Place":
        degrees = system.locate(transform[0], transform[3]) if system and transform else None
        return cls(path, transform, degrees)

    def check(self, other: "Place") -> None:
        ours, theirs = (place.transform or (0, 1, 0, 0, 0, 1) for place in (self, other))
        is_same = np.allclose(ours, theirs, rtol=0, atol=np.hypot(ours[1], ours[4]) / 1e6)
        if self.degrees and other.degrees:
            is_same &= np.allclose(self.degrees, other.degrees, rtol=0, atol=SAME_DEGREES)
        if not is_same:
            raise misplaced(other.path, self.path)


@dataclass(frozen=True)
class Grid:
    """What the ground's coordinates say of its cells."""

    shape: Shape
    axes: dict[int, NDArray[Any]]
    """The coordinates of its rows, as 0, and of its columns, as 1."""
    is_swapped: bool
    """Whether its first dimension is x."""
    crs: str | None

    @classmethod
    def of(cls, labels: Labels, shape: Shape) -> "Grid":
        return cls(shape, labels.axes(), labels.is_swapped(), system_of(labels.coords))

    @property
    def transform(self) -> Transform | None:
        """With y along the rows, if it has even coordinates both ways."""
        if len(self.axes) < 2 or not all(map(is_even, self.axes.values())):
            return None
        y, x = (self.axes[axis ^ self.is_swapped].astype(float) for axis in (0, 1))
        width, height = ((at[-1] - at[0]) / (len(at) - 1) for at in (x, y))
        return x[0] - width / 2, width, 0, y[0] - height / 2, 0, height

    def overlaid(self, path: str, band: Band) -> NDArray[Any]:
        """A run's values cell for cell, which must agree with any coordinates that there are."""
        if band.transform is None:
            return band.values
        if band.are_axes_guessed and not self.axes:
            return band.as_stored()
        values = band.values.T if self.is_swapped else band.values
        left, width, _, top, _, height = band.transform
        for axis, places in self.axes.items():
            edge, step = (left, width) if axis ^ self.is_swapped else (top, height)
            centres = edge + step * (np.arange(values.shape[axis]) + 0.5)
            if same_places(places, centres[::-1]):
                values = np.flip(values, axis)
            elif not same_places(places, centres):
                raise misplaced(path, "the ground's coordinates")
        return values

    def aligned(self, path: str, band: Band, seconds: Raster) -> tuple[Raster, list[str], Place]:
        """A run's earliest arrival in each cell, with any warnings. What it leaves out is 0."""
        assert band.transform
        assert self.transform
        rows, cols = self.shape[::-1] if self.is_swapped else self.shape
        system = _native.System.parse(self.crs) if self.crs else None
        own, target = (band.transform, band.system), ((rows, cols), self.transform, system)
        arrival, unknown, warnings = _native.aligned(f"runs: {path}", seconds, own, target)
        if unknown.all():
            raise misplaced(path, "the ground's coordinates")
        if unknown.any():
            arrival[unknown] = 0
            warnings.append(UNCOVERED)
        if self.crs and band.system and not system:
            warnings.append(UNREAD_SYSTEM)
        arrival = np.ascontiguousarray(arrival.T if self.is_swapped else arrival)
        return arrival, warnings, Place.of(path, self.transform, system or band.system)


def cell_metres(band: Band) -> float:
    """The shorter side of a file's cells on the ground, roughly; 0 if it does not say."""
    if band.transform is None or band.are_axes_guessed:
        return 0.0
    x, width, skew_x, y, skew_y, height = band.transform
    steps = [(width, skew_y), (skew_x, height)]
    corners = [band.system and band.system.locate(x + dx, y + dy) for dx, dy in [(0, 0), *steps]]
    if len(places := [corner for corner in corners if corner]) == len(corners):
        scale = METRES_A_DEGREE * np.array([np.cos(np.radians(places[0][1])), 1])
        steps = list((np.array(places[1:]) - places[0]) * scale)
    return float(min(np.hypot(*step) for step in steps))


def misplaced(path: str, grid: str) -> ValueError:
    return ValueError(
        f"runs: {path} does not lie on the grid of {grid}; to have files aligned, give speed as "
        "a DataArray with coordinates and a coordinate system"
    )
