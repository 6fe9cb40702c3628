"""The marks of missing data that xarray leaves to its user."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _arrays
from ._extras import need
from ._labels import UNPACKED, declared, is_labelled

LOST_MASK = "its file has a mask that may be lost; open it with masked=True"


def doubt_gaps(name: str, array: Any, values: _arrays.Raster) -> None:
    """Warns of cells that are used, although the file says that they have no data."""
    if not is_labelled(array):
        return
    least, most = valid_range(name, array)
    if np.isfinite([least, most]).any() and ((values < least) | (values > most)).any():
        _arrays.warn(
            f"{name}: it has values outside its valid range; if they are nodata, mask them"
        )
    if has_lost_mask(array) and not np.isnan(values).any():
        _arrays.warn(f"{name}: {LOST_MASK}")


def valid_range(name: str, array: Any) -> tuple[float, float]:
    """xarray leaves these to its user. They are given in the file's own numbers."""
    both = declared(name, array.attrs, "valid_range")
    least = [*both[:1], *declared(name, array.attrs, "valid_min"), -np.inf][0]
    most = [*both[1:2], *declared(name, array.attrs, "valid_max"), np.inf][0]
    scale, offset = (float(array.encoding.get(key) or neutral) for key, neutral in UNPACKED.items())
    # Packed numbers are whole, so half a step allows for the rounding of unpacking.
    slack = 0.0 if (scale, offset) == (1, 0) else 0.5
    ends = sorted(end * scale + offset for end in (least - slack, most + slack))
    return ends[0], ends[1]


def has_lost_mask(array: Any) -> bool:
    """Whether rioxarray read it from a file that marks its gaps by a mask, and not by a value."""
    flags = of_file(array, lambda file: file.mask_flag_enums[0])
    return any(flag.name == "per_dataset" for flag in flags or ())


def of_file(array: Any, read: Callable[[Any], Any]) -> Any:
    """Something of the file that rioxarray read it from, if there is one."""
    if "rasterio_dtype" not in array.encoding or "source" not in array.encoding:
        return None
    try:
        with need("rasterio").open(array.encoding["source"]) as file:
            return read(file)
    except (OSError, IndexError):
        return None
