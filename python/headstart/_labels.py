"""xarray's labels: checked on the way in, and put back on the way out.

Nothing here imports xarray. If it is not loaded, no argument can be one of its arrays.
"""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


def is_labelled(value: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(value, xarray.DataArray)


def unlabelled(value: Any) -> Any:
    return value.data if is_labelled(value) else value


def declared_nodata(value: Any) -> float | None:
    """What stands for no data in an array that was opened without decoding."""
    attrs = value.attrs if is_labelled(value) else {}
    declared = (attrs.get(key) for key in ("_FillValue", "missing_value", "nodata"))
    return next((float(marker) for marker in declared if marker is not None), None)


@dataclass
class Labels:
    """The dimensions and coordinates of the first `DataArray` among a call's arguments."""

    name: str = ""
    dims: tuple[Hashable, ...] = ()
    coords: Any = None

    @classmethod
    def of(cls, **arguments: object) -> "Labels":
        labels = cls()
        for name, value in arguments.items():
            labels.align(name, value)
        return labels

    def align(self, name: str, value: Any) -> Any:
        """`value` with its last two dimensions in these labels' order, if it lies on their grid."""
        if not is_labelled(value) or value.ndim < 2:
            return value
        if not self.dims:
            self.name, self.dims = name, value.dims[-2:]
            coords = value.coords.items()
            self.coords = {key: at.variable for key, at in coords if set(at.dims) <= set(self.dims)}
            return value
        if set(self.dims) <= set(value.dims):
            value = value.transpose(..., *self.dims)
        for ours, theirs in zip(self.dims, value.dims[-2:], strict=True):
            if ours in self.coords and theirs in value.coords:
                if _same_places(self.coords[ours].values, value[theirs].values):
                    continue
                raise ValueError(
                    f"{name}: its {theirs!r} coordinates are not those of {self.name}; "
                    "put both on one grid first"
                )
        return value

    def spacings(self) -> list[float]:
        """The steps between numeric coordinates."""
        places = (self.coords[dim].values for dim in self.dims if dim in self.coords)
        return [abs(float(at[1]) - float(at[0])) for at in places if _is_axis(at)]

    def restore(self, values: NDArray[Any], name: str) -> Any:
        if not self.dims:
            return values
        return sys.modules["xarray"].DataArray(values, self.coords, self.dims, name)


def _is_axis(places: NDArray[Any]) -> bool:
    return len(places) > 1 and places.dtype.kind in "iuf"


def _same_places(ours: NDArray[Any], theirs: NDArray[Any]) -> bool:
    """Coordinates that were worked out in different ways may differ by a sliver of a cell."""
    if ours.shape != theirs.shape or not (_is_axis(ours) and _is_axis(theirs)):
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=0, atol=abs(float(ours[1]) - float(ours[0])) / 100)
