"""xarray's labels: checked on the way in, and put back on the way out.

Nothing here imports xarray. If it is not loaded, no argument can be one of its arrays.
"""

import re
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._extras import is_instance

DESCRIPTION = "TIFFTAG_IMAGEDESCRIPTION"
X_NAMES = ("x", "easting", "east", "lon", "longitude", "col", "column")
Y_NAMES = ("y", "northing", "north", "lat", "latitude", "row")
NODATA_KEYS = ("_FillValue", "missing_value", "nodata", "nodatavals")
UNIT_KEYS = ("units", "unit")
# About 5 m, within which two systems count as one.
SAME_SYSTEM = 5e-5
UNPACKED = {"scale_factor": 1, "add_offset": 0}


def is_labelled(value: object) -> bool:
    return is_instance(value, "xarray", "DataArray")


def unlabelled(value: Any) -> Any:
    return value.data if is_labelled(value) else value


def attributes(value: Any) -> Mapping[Any, Any]:
    """What an array of xarray, h5py, Zarr or netCDF4 says of itself, and has not yet applied."""
    if hasattr(value, "ncattrs"):
        applied = {*(NODATA_KEYS[:2] if value.mask else ()), *(UNPACKED if value.scale else ())}
        return {key: value.getncattr(key) for key in value.ncattrs() if key not in applied}
    attrs = getattr(value, "attrs", None)
    return attrs if isinstance(attrs, Mapping) else {}


def stated_unit(value: Any) -> str | None:
    units = (unit for key, unit in attributes(value).items() if str(key).lower() in UNIT_KEYS)
    return next((it.decode() if isinstance(it, bytes) else str(it) for it in units if it), None)


def name_of(value: Any) -> str:
    """With its long name, where rioxarray puts a band's. Dask's hash could spell a unit."""
    own, long = str(getattr(value, "name", "") or ""), attributes(value).get("long_name")
    return f"{re.sub('[0-9a-f]{32}$', '', own)} {long if isinstance(long, str) else ''}".strip()


def is_depth(value: Any) -> bool:
    name = str(attributes(value).get("standard_name", ""))
    implied = "down" if name.startswith(("depth", "sea_floor_depth")) else ""
    return str(attributes(value).get("positive", implied)).lower() == "down"


def declared(name: str, attrs: Mapping[Any, Any], key: str) -> list[float]:
    try:
        return [float(number) for number in np.asarray(attrs.get(key, []), float).flat]
    except (TypeError, ValueError):
        raise ValueError(f"{name}: its {key} is {attrs[key]!r}, not a number") from None


def nodata_markers(name: str, attrs: Mapping[Any, Any]) -> list[float]:
    if any(len(set(declared(name, attrs, key))) > 1 for key in ("scales", "offsets")):
        raise ValueError(
            f"{name}: its bands have different scales, which xarray does not apply; give its path"
        )
    return [marker for key in NODATA_KEYS for marker in declared(name, attrs, key)]


def masked_by(name: str, value: object) -> list[float]:
    """The markers that xarray turned into NaN when it opened an array."""
    encoding = getattr(value, "encoding", {})
    return declared(name, encoding, "_FillValue") + declared(name, encoding, "missing_value")


def refuse_lost_sign(name: str, value: Any) -> None:
    is_signed = is_labelled(value) and value.dtype.kind == "i"
    if is_signed and str(value.attrs.get("_Unsigned")).lower() == "true":
        raise ValueError(
            f"{name}: its _Unsigned has not been applied; open it with mask_and_scale=True"
        )


def declared_nodata(name: str, value: Any) -> list[float]:
    """What stands for no data in an array that was opened without decoding.

    A packed array is refused: its attributes outlive arithmetic, so it may be unpacked already.
    """
    attrs = attributes(value)
    refuse_lost_sign(name, value)
    for key, neutral in UNPACKED.items():
        if any(number != neutral for number in declared(name, attrs, key)):
            raise ValueError(
                f"{name}: its {key} of {attrs[key]} may not have been applied; open it with "
                "mask_and_scale=True, or if it has been, remove that attribute"
            )
    return nodata_markers(name, attrs)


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
        if self.dims and set(self.dims) <= set(value.dims):
            value = value.transpose(..., *self.dims)
        elif self.dims and _axis_of(self.dims[0]) == _axis_of(value.dims[-1]) is not None:
            value = value.transpose(..., *value.dims[:-3:-1])
        for dim in value.dims[-2:]:
            if dim in value.coords and not _is_sorted(value[dim].values):
                raise ValueError(
                    f"{name}: its {dim!r} coordinates are out of order or repeated, so cells that "
                    f"are apart would be neighbours; sort it with .sortby({dim!r})"
                )
        if not self.dims:
            self.name, self.dims = name, value.dims[-2:]
            coords = value.coords.items()
            self.coords = {key: at.variable for key, at in coords if set(at.dims) <= set(self.dims)}
            return value
        for ours, theirs in zip(self.dims, value.dims[-2:], strict=True):
            if ours not in self.coords and theirs in value.coords:
                # The arguments that follow must agree with this one.
                self.coords[ours] = value[theirs].rename({theirs: ours}).variable
            elif theirs in value.coords:
                if same_places(self.coords[ours].values, value[theirs].values):
                    continue
                raise ValueError(
                    f"{name}: its {theirs!r} coordinates are not those of {self.name}; "
                    "put both on one grid first"
                )
        if self._has_other_system(value):
            raise ValueError(
                f"{name}: its coordinate system is not that of {self.name}; reproject it first"
            )
        return value

    def _has_other_system(self, value: Any) -> bool:
        """Whether the same coordinates are different places for it."""
        texts = [system_of(self.coords), system_of(value.coords)]
        if len(axes := self.axes()) < 2 or texts[0] == texts[1]:
            return False
        y, x = (float(axes[axis ^ self.is_swapped()][0]) for axis in (0, 1))
        systems = [_native.System.parse(text) for text in texts if text]
        places = [place for it in systems if it and (place := it.locate(x, y))]
        return len(places) == 2 and not np.allclose(places[0], places[1], 0, SAME_SYSTEM)

    def is_swapped(self) -> bool:
        """Whether the first dimension is x."""
        return bool(self.dims) and _axis_of(self.dims[0]) == "x"

    def axes(self) -> dict[int, NDArray[Any]]:
        """The numeric coordinates of the rows, as axis 0, and of the columns, as axis 1."""
        places = {
            n: self.coords[dim].values for n, dim in enumerate(self.dims) if dim in self.coords
        }
        return {axis: at for axis, at in places.items() if _is_axis(at)}

    def spacings(self) -> dict[int, float]:
        """The steps between numeric coordinates."""
        return {axis: abs(float(at[1]) - float(at[0])) for axis, at in self.axes().items()}

    def belies_metres(self) -> bool:
        """Whether the coordinates' units or their system mention feet or Web Mercator."""
        units = [self.coords[dim].attrs.get("units") for dim in self.dims if dim in self.coords]
        text = f"{units} {system_of(self.coords)}".lower()
        return any(
            word in text
            for word in ("foot", "feet", "'ft'", "pseudo", "auxiliary_sphere", "world mercator")
        )

    def is_in_degrees(self) -> bool:
        """Whether the coordinates say so, by their names, their units or their system."""
        return any(
            str(name).lower() in ("lon", "longitude")
            or str(at.attrs.get("units", "")).startswith("degree")
            or str(at.attrs.get("crs_wkt", "")).startswith(("GEOGCS", "GEOGCRS"))
            for name, at in (self.coords or {}).items()
            if name in self.dims or "crs_wkt" in at.attrs
        )

    def is_in_kilometres(self) -> bool:
        units = (
            str(self.coords[dim].attrs.get("units", "")) for dim in self.dims if dim in self.coords
        )
        return any(unit.lower().startswith(("km", "kilo")) for unit in units)

    def restore(self, values: NDArray[Any], name: str) -> Any:
        if not self.dims:
            return values
        return sys.modules["xarray"].DataArray(values, self.coords, self.dims, name)


def system_of(coords: Any) -> str | None:
    notes = (coordinate.attrs for coordinate in (coords or {}).values())
    return next((str(attrs["crs_wkt"]) for attrs in notes if "crs_wkt" in attrs), None)


def _axis_of(dim: Hashable) -> str | None:
    return "x" if str(dim).lower() in X_NAMES else "y" if str(dim).lower() in Y_NAMES else None


def _is_axis(places: NDArray[Any]) -> bool:
    return len(places) > 1 and places.dtype.kind in "iuf"


def _is_sorted(places: NDArray[Any]) -> bool:
    if not _is_axis(places):
        return True
    return bool((places[1:] > places[:-1]).all() or (places[1:] < places[:-1]).all())


def is_even(places: NDArray[Any]) -> bool:
    """Whether coordinates are a step apart, to a sliver of a cell or to their own precision."""
    if not _is_axis(places):
        return True
    even, step = np.linspace(float(places[0]), float(places[-1]), len(places), retstep=True)
    rounding = np.spacing(np.abs(places).max()) if places.dtype.kind == "f" else 0
    return _is_sorted(places) and np.allclose(places, even, 0, abs(step) / 100 + rounding)


def same_places(ours: NDArray[Any], theirs: NDArray[Any]) -> bool:
    """Coordinates that were worked out in different ways may differ by a sliver of a cell."""
    if ours.shape != theirs.shape or not (_is_axis(ours) and _is_axis(theirs)):
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=0, atol=abs(float(ours[1]) - float(ours[0])) / 100)
