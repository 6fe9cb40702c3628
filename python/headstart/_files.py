"""The runs in a file, read as `plan` reads them. GDAL is asked only for what `plan` cannot read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._extras import need
from ._labels import DESCRIPTION

Transform: TypeAlias = tuple[float, ...]
"""Six terms, in GDAL's order."""


@dataclass(frozen=True, kw_only=True)
class Band:
    """One run, with NaN for nodata."""

    values: NDArray[Any]
    transform: Transform | None
    system: "_native.System | None"
    seconds: float | None = None
    """In the unit that it states."""
    named_seconds: float | None = None
    """In the unit that its name mentions."""
    unit: str = ""
    nodata: float | None
    description: str
    warning: str | None = None
    doubts: Sequence[str] = ()
    """`plan`'s warnings of what it says of its times."""
    ends: Sequence[tuple[float, float]] = ()
    """The least and the greatest integer that it could store, each with the value it stands for."""
    turns: tuple[bool, bool, bool] = (False, False, False)
    """Whether, to put north up, its rows were reversed, its columns were, and the two swapped."""
    are_axes_guessed: bool = False

    def as_stored(self) -> NDArray[Any]:
        rows, cols, is_swapped = self.turns
        values = self.values[:: -1 if rows else 1, :: -1 if cols else 1]
        return values.T if is_swapped else values

    def without_fill(self, nodata: float | None) -> "Band":
        """`nodata` is a stored number only if it is an end of their range that no value reaches."""
        values = [value for _, value in self.ends]
        for stored, value in self.ends:
            if stored == nodata and not min(values) <= stored <= max(values):
                return replace(self, values=np.where(self.values == value, np.nan, self.values))
        return self


def absolute(path: str) -> str:
    """A path or `FILE:NAME` that holds in any folder. Anything else, such as a URL, is kept."""
    file = _native.file_of(path)
    return os.path.abspath(file) + path[len(file) :] if os.path.exists(file) else path


def read(name: str, path: str, nodata: float | None) -> Iterator[Band]:
    """One run at a time."""
    try:
        file = _native.RunFile(path)
        first = Band(**file.read(0, nodata))
    except (OSError, ValueError) as error:
        fault = type(error)(f"{name}: {str(error).removeprefix(f'{path}: ')}")
    else:
        yield first.without_fill(nodata)
        del first
        for run in range(1, len(file)):
            yield Band(**file.read(run, nodata)).without_fill(nodata)
        return
    yield _through_gdal(name, path, nodata, fault).without_fill(nodata)


def _through_gdal(name: str, path: str, nodata: float | None, fault: Exception) -> Band:
    """`fault` is why `plan` cannot read it. It stands unless GDAL finds one band, and no more."""
    if find_spec("rasterio") is None:
        raise type(fault)(f"{fault}; with headstart[raster], GDAL's other formats are read too")
    rasterio = need("rasterio", "raster")
    try:
        with rasterio.open(path) as file:
            is_placed = not file.transform.is_identity
        # GDAL turns a NetCDF file upside down unless it says where north is.
        settings = {} if is_placed else {"GDAL_NETCDF_BOTTOMUP": "NO"}
        with rasterio.Env(**settings), rasterio.open(path) as file:
            if file.count == 1 and not file.subdatasets and _is_sound(*file.scales, *file.offsets):
                return _band(file, nodata)
    except rasterio.errors.RasterioIOError as error:
        fault = OSError(f"{name}: {error.__cause__ or error}")
    # Raised out here, since GDAL's own errors cannot be pickled on their way from a worker.
    raise fault


def _is_sound(scale: float, offset: float) -> bool:
    return bool(np.isfinite([scale, offset]).all() and scale)


def _band(file: Any, nodata: float | None) -> Band:
    stored, (scale,), (offset,) = file.read(1, masked=True), file.scales, file.offsets
    if stored.dtype.kind not in "iuf":
        raise TypeError(f"runs: {file.name} holds {stored.dtype}, not times")
    values = stored.astype(np.float64).filled(np.nan) * scale + offset
    if nodata is not None:
        values[_native.declared_nodata(values, nodata)] = np.nan
    limits = np.iinfo(stored.dtype) if stored.dtype.kind in "iu" else None
    return Band(
        values=values,
        transform=None if file.transform.is_identity else file.transform.to_gdal(),
        system=_native.System.parse(file.crs.to_wkt()) if file.crs else None,
        seconds=_native.unit_size("time", unit := file.units[0] or file.tags(1).get("units", "")),
        unit=unit,
        nodata=file.nodata,
        description=file.tags().get(DESCRIPTION, ""),
        ends=[(end, end * scale + offset) for end in (limits.min, limits.max)] if limits else (),
    )
