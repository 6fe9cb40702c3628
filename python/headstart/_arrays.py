"""Arguments as users have them, checked and turned into what the engine reads."""

import math
import numbers
import os
import warnings
from collections.abc import Iterable, Iterator, Set
from inspect import currentframe
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._labels import declared_nodata, unlabelled

Cell: TypeAlias = tuple[int, int]
Cells: TypeAlias = ArrayLike | Iterable[Cell]
Shape: TypeAlias = tuple[int, ...]
Raster: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.uint8]

MOST_CELLS = 2**32 - 1
# The masks in which a missing cell makes the answer more hopeful.
DANGERS = ("ignitions", "hazard")


def array(name: str, value: Any) -> NDArray[Any]:
    """Any array-like as a NumPy array, masked if it was, and uncopied if it can be."""
    value = unlabelled(value)
    # NumPy would strip the unit from a quantity of pint, astropy or unyt.
    if hasattr(type(value), "to") and (hasattr(value, "unit") or hasattr(value, "units")):
        raise TypeError(f"{name}: a quantity's unit is not read; convert it, and give its numbers")
    if hasattr(value, "__dask_graph__"):
        # Converting a Dask array in NumPy's way would lose its mask.
        value = value.compute()
    if isinstance(value, Iterator | Set):
        value = list(value)
    try:
        if isinstance(value, list | tuple) and _hides_mask(value):
            return np.ma.array([array(name, item) for item in value])
        # A netCDF4 variable gives a masked array, which `asarray` would strip.
        found = np.asanyarray(value)
        return found if isinstance(found, np.ma.MaskedArray) else np.asarray(found)
    except ValueError as error:
        raise ValueError(f"{name}: not a rectangular array ({error})") from None


def _hides_mask(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether anything in nested lists is masked, or may turn out so when it is read."""
    kinds = set(map(type, items))
    if any(
        hasattr(it, "__array__") and not issubclass(it, np.generic) for it in kinds - {np.ndarray}
    ):
        return True
    return bool(kinds & {list, tuple}) and any(
        _hides_mask(item) for item in items if isinstance(item, list | tuple)
    )


def unpickle(instance: object, state: dict[str, Any]) -> None:
    """Arrays that have crossed a network may be misaligned."""
    for key, value in state.items():
        is_array = isinstance(value, np.ndarray)
        vars(instance)[key] = np.require(value, requirements=["C", "A"]) if is_array else value


def grid(name: str, value: object, shape: Shape | None = None) -> NDArray[Any]:
    """A 2-D array of real numbers. A single band, as rasterio reads it, counts as one."""
    values = array(name, value)
    if values.dtype.kind not in "biuf":
        found = f"dtype {values.dtype}" if values.ndim else type(value).__name__
        raise TypeError(f"{name}: expected an array of real numbers, found {found}")
    if values.ndim == 3 and len(values) == 1:
        values = values[0]
    if values.ndim != 2:
        raise ValueError(f"{name}: expected rows and columns, found shape {values.shape}")
    if shape is not None and values.shape != shape:
        raise ValueError(f"{name}: expected the ground's shape {shape}, found {values.shape}")
    if not 0 < values.size <= MOST_CELLS:
        raise ValueError(f"{name}: expected 1 to {MOST_CELLS:,} cells, found shape {values.shape}")
    return values


def raster(
    name: str, value: object, shape: Shape | None = None, nodata: Iterable[float] = ()
) -> Raster:
    """Floats in reading order, with NaN for no data. It may be the caller's own array."""
    values = grid(name, value, shape)
    plain, missing = np.asarray(np.ma.getdata(values)), np.ma.getmask(values)
    # A list of one band has that band's attributes.
    band = value[0] if isinstance(value, list | tuple) and len(value) == 1 else value
    for marker in (*declared_nodata(name, band), *nodata):
        with np.errstate(over="ignore"):
            missing = missing | (plain == marker)
    dtype = np.float32 if np.can_cast(plain.dtype, np.float32) else np.float64
    if not missing.any():
        return np.require(plain, dtype, ["C", "A"])
    filled: Raster = plain.astype(dtype, order="C")
    np.copyto(filled, np.nan, where=missing)
    return filled


def pairs(name: str, cells: object, shape: Shape) -> NDArray[np.intp]:
    """One ``(row, col)`` row for each cell. A mask gives its cells in reading order."""
    values = _cell_array(name, cells)
    if values.dtype.kind == "b":
        return np.argwhere(mask(name, values, shape))
    if values.size == 0:
        return np.empty((0, 2), np.intp)
    expected = f"{name}: expected (row, col) pairs of whole numbers or a boolean mask"
    if values.dtype.kind not in "iu":
        found = f"dtype {values.dtype}" if values.ndim else repr(cells)
        raise TypeError(f"{expected}, found {found}")
    if values.ndim not in (1, 2) or values.shape[-1] != 2:
        # A cast to bool would mark the cells of nodata too.
        hint = "; for a mask, compare it, as in == 1" if values.shape[-2:] == shape else ""
        raise ValueError(f"{expected}, found shape {values.shape}{hint}")
    if np.ma.is_masked(values):
        raise ValueError(f"{expected}, found masked numbers")
    values = np.asarray(values).reshape(-1, 2)
    outside = ((values < 0) | (values >= shape)).any(axis=1)
    if outside.any():
        cell = tuple(values[outside][0].tolist())
        raise ValueError(f"{name}: {cell} is off the grid, whose shape is {shape}")
    return values.astype(np.intp)


def mask(name: str, cells: object, shape: Shape, speed: Raster | None = None) -> Mask:
    """The cells as a mask of bytes. Given `speed`, it warns of listed cells that are blocked."""
    values = _cell_array(name, cells)
    if values.dtype.kind == "b":
        if name in DANGERS and np.ma.is_masked(values):
            warn(
                f"{name}: {np.ma.getmaskarray(values).sum():,} cells are masked, and count as clear"
            )
        marks: NDArray[np.bool_] = np.ma.filled(grid(name, values, shape), False)
        if name in ("exits", "refuges") and marks.size > 1 and marks.all():
            warn(f"{name}: every cell is one; astype(bool) makes NaN true")
        return np.ascontiguousarray(marks).view(np.uint8)
    listed = pairs(name, values if values.ndim else cells, shape)
    if speed is not None:
        blocked = listed[~(speed[tuple(listed.T)] > 0)]
        if 0 < len(blocked) < len(listed) or (len(blocked) and name == "refuges"):
            first = tuple(blocked[0].tolist())
            warn(f"{name}: left out {len(blocked)} that are not walkable, such as {first}")
    result = np.zeros(shape, np.uint8)
    result[tuple(listed.T)] = 1
    return result


def _cell_array(name: str, cells: object) -> NDArray[Any]:
    # With two cells in it, what np.nonzero returns would pass for two other cells.
    if isinstance(cells, tuple) and len(cells) == 2 and all(map(_is_vector, cells)):
        raise TypeError(
            f"{name}: a tuple of two arrays could be rows and columns, or two cells; "
            "give a list of pairs, or use np.argwhere in place of np.nonzero"
        )
    if [str(key).lower() for key in getattr(cells, "columns", [])] in (["x", "y"], ["col", "row"]):
        warn(f"{name}: its first column is read as the row, and its second as the column")
    return array(name, cells)


def _is_vector(value: object) -> bool:
    return getattr(value, "ndim", None) == 1


def number(name: str, value: object, *, positive: bool = False) -> float:
    """A finite number that is not negative."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name}: expected a number, found {type(value).__name__}")
    try:
        result = float(value)
    except OverflowError:
        result = math.inf
    if not 0 <= result < math.inf or (positive and result == 0):
        limit = "above zero" if positive else "not negative"
        raise ValueError(f"{name}: must be finite and {limit}, but is {result}")
    return result


def number_list(name: str, values: object, *, positive: bool = False) -> list[float]:
    """One number, or a flat sequence of them."""
    found = array(name, values)
    if found.ndim > 1:
        raise ValueError(f"{name}: expected a list of numbers, found shape {found.shape}")
    if found.dtype.kind in "mM":
        raise TypeError(f"{name}: expected numbers, found dtype {found.dtype}")
    return [number(name, value, positive=positive) for value in found.reshape(-1).tolist()]


def count(name: str, value: object) -> int:
    """A whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name}: expected a whole number, found {type(value).__name__}")
    if not 0 < int(value) < 2**32:
        raise ValueError(f"{name}: must be from 1 to {2**32 - 1:,}, but is {value}")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}: expected True or False, found {type(value).__name__}")
    return bool(value)


def thread_count(threads: object) -> int:
    """The number asked for, or else the cores that this process may use."""
    if threads is not None:
        return count("threads", threads)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def warn(message: str) -> None:
    """Warns, pointing at the first line outside this package."""
    frame, level = currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
