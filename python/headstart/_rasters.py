"""A `DataArray` as the study's layers: one for each run or slice, loaded only when it is needed."""

import re
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native
from ._extras import need
from ._gaps import LOST_MASK, has_lost_mask, of_file, valid_range
from ._labels import (
    DESCRIPTION,
    UNPACKED,
    X_NAMES,
    Y_NAMES,
    declared,
    is_depth,
    is_even,
    masked_by,
    name_of,
    nodata_markers,
    refuse_lost_sign,
    stated_unit,
)

Time: TypeAlias = tuple[float, str | None]

OUT_OF_RANGE = (
    "values outside its valid_min, valid_max or valid_range count as nodata; if it was rescaled, "
    "remove those attributes"
)
STALE = "it has no coordinates, so it is placed by its stored transform, which ignores any slicing"
# What GDAL gives a file that does not say where it lies.
NOWHERE = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Header:
    """All that a file would say of its cells."""

    shape: tuple[int, int]
    transform: tuple[float, ...] | None
    crs: str | None
    nodata: float | None
    name: str
    description: str
    unit: str | None
    is_depth: bool
    cell_methods: str
    packing: float
    scale: float = 1.0
    offset: float = 0.0


def only_variable(name: str, dataset: Any) -> Any:
    rasters = [key for key, variable in dataset.data_vars.items() if variable.ndim > 1]
    if len(rasters) != 1:
        raise ValueError(f"{name}: choose one variable of the Dataset, which has {rasters}")
    return dataset.set_coords([key for key in dataset.data_vars if key not in rasters])[rasters[0]]


def layers(name: str, array: Any, faults: list[BaseException]) -> object:
    """One layer, or a list of them. What is raised as one is loaded is added to `faults`."""
    need("rioxarray")
    if array.dtype.kind not in "biuf":
        advice = '; divide it by np.timedelta64(1, "s")' if array.dtype.kind == "m" else ""
        raise TypeError(f"{name}: expected real numbers, found dtype {array.dtype}{advice}")
    y, x = _plane(array)
    array = array.squeeze(
        [dim for dim in array.dims if dim not in (y, x) and array.sizes[dim] == 1]
    )
    array = array.transpose(..., y, x)
    if array.ndim > 3 or array.size == 0:
        raise ValueError(
            f"{name}: expected rows, columns, and perhaps runs or times, found {dict(array.sizes)}"
        )
    refuse_lost_sign(name, array)
    markers = [] if array.dtype.kind == "b" else nodata_markers(name, array.attrs)
    fills = [it for it in masked_by(name, array) + markers if not np.isnan(it)]
    steps = declared(name, array.encoding | array.attrs, "scale_factor")
    header = Header(
        array.shape[-2:],
        *_place(name, array),
        nodata=min(fills, key=abs, default=None),
        name=name_of(array),
        description=str(array.attrs.get(DESCRIPTION, "")),
        unit=stated_unit(array),
        is_depth=is_depth(array),
        cell_methods=str(array.attrs.get("cell_methods", "")),
        packing=max(map(abs, steps), default=0.0),
    )
    header = replace(header, **_packing(name, array))
    (least, most), has_mask = valid_range(name, array), has_lost_mask(array)

    def load(part: Any) -> NDArray[np.float32]:
        try:
            # A file's cells would otherwise be kept by the array once they were read.
            values = _arrays.raster(name, part.copy(deep=False).data, header.shape, markers)
            if (
                np.isfinite([least, most]).any()
                and (out := (values < least) | (values > most)).any()
            ):
                values = np.where(out, np.nan, values)
                warnings.warn(f"{name}: {OUT_OF_RANGE}", stacklevel=2)
            if has_mask and not np.isnan(values).any():
                warnings.warn(f"{name}: {LOST_MASK}, or give its path", stacklevel=2)
            with np.errstate(over="ignore"):
                return values.astype(np.float32, copy=False)
        except BaseException as fault:
            faults.append(fault)
            raise

    parts = [array] if array.ndim == 2 else list(array)
    times: Sequence[Time | None] = _times(name, array) or [None for _ in parts]
    found = [
        _native.Layer.raster(name, header, partial(load, part), time)
        for part, time in zip(parts, times, strict=True)
    ]
    return found[0] if array.ndim == 2 else found


def _plane(array: Any) -> tuple[Hashable, Hashable]:
    """The dimensions of the rows and of the columns."""

    def named(axis: str, names: tuple[str, ...]) -> list[Hashable]:
        def fits(dim: Hashable) -> bool:
            attrs = array[dim].attrs
            words = str(attrs.get("standard_name", "")).split("_")
            labels = {str(dim).lower(), *words}
            return attrs.get("axis") == axis or not labels.isdisjoint(names)

        return [dim for dim in array.dims if fits(dim)]

    ys, xs = named("Y", Y_NAMES), named("X", X_NAMES)
    rest = [dim for dim in array.dims if dim not in ys[-1:] + xs[-1:]]
    x = xs[-1] if xs else rest.pop()
    return ys[-1] if ys else rest.pop(), x


def _place(name: str, array: Any) -> tuple[tuple[float, ...] | None, str | None]:
    """Its transform in GDAL's order, if it lies anywhere, and its system."""
    y, x = array.dims[-2:]
    crs = array.rio.crs
    lost = array.attrs.get("grid_mapping") or array.encoding.get("grid_mapping")
    if lost and not crs and lost not in array.coords:
        raise ValueError(
            f"{name}: its coordinate system is in {lost!r}, which it has lost; open its file with "
            'decode_coords="all", or give the path'
        )
    mapping = array.coords.get(array.rio.grid_mapping)
    text = "" if mapping is None else mapping.attrs.get("GeoTransform", "")
    stored = tuple(map(float, text.split()))
    if x not in array.coords and y not in array.coords:
        if not stored and any(at.ndim > 1 for at in array.coords.values()):
            raise ValueError(f"{name}: its coordinates are not a regular grid; resample it first")
        transform = stored
        if stored and {"xc", "yc"} <= set(array.coords):
            _check_rotated(name, array, stored)
        elif (
            stored and stored != NOWHERE and of_file(array, lambda it: it.shape) != array.shape[-2:]
        ):
            _arrays.warn(f"{name}: {STALE}")
    else:
        left, width = _axis(name, array, x, stored[:2])
        top, height = _axis(name, array, y, stored[3::2])
        others = (at for key, at in array.coords.items() if key not in (y, x))
        if abs(width) == abs(height) == 1 and any({y, x} & set(at.dims) for at in others):
            _arrays.warn(
                f"{name}: it is placed by {x!r} and {y!r}, which may only count its cells, and "
                "not by its other coordinates; if those are its place, give its file's path"
            )
        skews = (stored[2], stored[4]) if stored else (0.0, 0.0)
        transform = (left, width, skews[0], top, skews[1], height)
    if not transform or (transform == stored == NOWHERE and not crs):
        return None, None
    unit = (stated_unit(array[x]) or "").lower()
    if not crs and (unit.startswith("deg") or str(x).lower().startswith("lon")):
        return transform, "EPSG:4326"
    if not (crs and crs.is_geographic) or unit.startswith(("km", "kilo")):
        _check_unit(name, [array[y], array[x]], crs)
    return transform, crs.to_wkt() if crs else None


def _check_unit(name: str, axes: list[Any], crs: Any) -> None:
    """Refuses coordinates that are not in their system's unit, or with none in metres."""
    wanted = crs.units_factor[1] if crs else 1.0
    for axis in axes:
        unit = stated_unit(axis) or ""
        # As in `1000 m`, and rioxarray's `0.3048 metre`.
        parts = re.fullmatch(r"(\d+\.?\d*)?\s*(\D+)", unit)
        size = parts and _native.unit_size("length", parts[2])
        is_right = parts and size and np.isclose(size * float(parts[1] or 1), wanted)
        if unit not in ("", "1", "unknown") and not is_right:
            into = "its system's unit" if wanted != 1 else "metres"
            raise ValueError(
                f"{name}: its {axis.name!r} coordinates are in {unit}; convert them to {into}"
            )


def _check_rotated(name: str, array: Any, stored: tuple[float, ...]) -> None:
    """Slicing a rotated array changes its coordinates, but not the transform that it stores."""
    rows, cols = array.shape[-2:]
    for row, col in ((0, 0), (rows - 1, cols - 1)):
        centre = np.reshape(stored, (2, 3)) @ [1, col + 0.5, row + 0.5]
        own = [array[key].transpose(*array.dims[-2:]).values[row, col] for key in ("xc", "yc")]
        if not np.allclose(centre, own, rtol=0, atol=np.hypot(stored[1], stored[2]) / 100):
            raise ValueError(
                f"{name}: it is rotated, and its transform no longer fits its coordinates; "
                "give the whole raster"
            )


def _axis(name: str, array: Any, dim: Hashable, stored: tuple[float, ...]) -> tuple[float, float]:
    """The outer edge of the first cell, and the step. What is stored is exact, but may be stale."""
    if dim not in array.coords or array[dim].dtype.kind not in "iuf":
        raise ValueError(f"{name}: its {dim!r} needs numbers as coordinates")
    places = array[dim].values
    first, last, count = float(places[0]), float(places[-1]), len(places)
    if count == 1 and not stored:
        raise ValueError(f"{name}: one {dim!r} coordinate does not say how large a cell is")
    if not is_even(places):
        raise ValueError(
            f"{name}: its {dim!r} coordinates are not evenly spaced; sort it with "
            f".sortby({dim!r}), or resample it"
        )
    step = stored[1] if count == 1 else (last - first) / (count - 1)
    if stored:
        ends = stored[0] + stored[1] * np.array([0.5, count - 0.5])
        if np.allclose(ends, [first, last], rtol=0, atol=abs(step) / 1e4):
            return stored[0], stored[1]
    return first - step / 2, step


def _packing(name: str, array: Any) -> dict[str, Any]:
    """The scale and the offset that are still to be applied."""
    if array.dtype.kind == "b":
        return {}  # any are left from the array that it was made of
    scale, offset = (
        next(iter(declared(name, array.attrs, key)), neutral) for key, neutral in UNPACKED.items()
    )
    # Attributes outlive arithmetic, but whole numbers and the record of the file do not.
    if (scale, offset) != (1, 0) and array.dtype.kind == "f" and "source" not in array.encoding:
        raise ValueError(
            f"{name}: its scale_factor and add_offset may not have been applied; open it with "
            "mask_and_scale=True, or if they have been, remove those attributes"
        )
    return {"scale": scale, "offset": offset}


def _times(name: str, array: Any) -> list[Time] | None:
    """The time of each layer, with its unit if that is stated."""

    def is_time(key: Hashable, at: Any) -> bool:
        names = {str(key).lower(), at.attrs.get("standard_name"), at.attrs.get("axis")}
        is_named = at.dtype.kind in "iuf" and not names.isdisjoint(["time", "t", "T"])
        return at.dims == array.dims[:-2] and (is_named or at.dtype.kind in "mM")

    found = [at for key, at in array.coords.items() if is_time(key, at)]
    # A forecast may have both its dates and the time since its start.
    found = [at for at in found if at.dtype.kind != "M"] or found
    if len(found) != 1 or found[0].dtype.kind == "M":
        return None
    times, unit = np.atleast_1d(found[0].values), stated_unit(found[0])
    if times.dtype.kind == "m":
        times, unit = times / np.timedelta64(1, "s"), "s"
    elif not UNPACKED.keys().isdisjoint(found[0].attrs):
        scale, offset = (found[0].attrs.get(key, neutral) for key, neutral in UNPACKED.items())
        times = times * float(scale) + float(offset)
    return [(float(str(time)), unit) for time in times]
