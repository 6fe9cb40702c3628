"""The unit that an array states, which may be stale, since attributes outlive arithmetic."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from . import _arrays, _native
from ._labels import is_depth, name_of, stated_unit

Quantity = Literal["time", "length", "speed"]

QUANTITIES: tuple[Quantity, ...] = ("time", "length", "speed")
STALE = "if you have converted it, correct its attributes"
# The keyword that confirms each layer's unit.
CONFIRMED_BY = {"arrival": "time_unit", "spread": "spread_unit", "dem": "dem_unit"}


def doubt_unit(name: str, array: Any, quantity: Quantity, unit: str) -> None:
    """Warns if the attributes or the name of an array give another unit than it is read in."""
    own, stated = _native.unit_size(quantity, unit), stated_unit(array) or ""
    assert own
    if " since " in stated:
        _arrays.warn(f"{name}: its units are {stated!r}, so that date is taken to be time 0")
    if size := _native.unit_size(quantity, stated) or _native.unit_in_name(quantity, stated):
        source = f"its units are {stated!r}"
    elif quantity == "speed" and "/" in stated:
        size, source = math.inf, f"its units are {stated!r}"
    else:
        label = name_of(array)
        size, source = _native.unit_in_name(quantity, label), f"its name is {label!r}"
    if size and not math.isclose(size, own):
        _arrays.warn(
            f"{name}: {source}, but it is read in {unit}; convert it, or if you have, "
            f"set its units to {unit!r}"
        )


def doubt_attributes(name: str, array: Any, options: Mapping[str, Any]) -> None:
    """Warns if `plan` may convert an array a second time, or ignores a number's unit."""
    stated, keyword = stated_unit(array) or "", name.partition("[")[0]
    is_si = all(_native.unit_size(it, stated) in (None, 1) for it in QUANTITIES)
    if array.ndim < 2:
        if not is_si:
            _arrays.warn(f"{name}: its units, {stated!r}, are not read; give text with the unit")
        return
    if keyword == "slices":
        _doubt_times(name, array, options)
    # Arithmetic loses the record of the file.
    if "source" in array.encoding:
        return
    if not is_si and options.get(CONFIRMED_BY.get(keyword, "")) is None:
        _arrays.warn(f"{name}: its units, {stated!r}, are applied; {STALE}")
    if keyword == "dem" and is_depth(array):
        _arrays.warn(f"{name}: it says that it holds depths, so it is turned over; {STALE}")


def _doubt_times(name: str, array: Any, options: Mapping[str, Any]) -> None:
    """The unit of a coordinate is applied whatever `time_unit` says, though it may be stale."""
    given = _native.unit_size("time", str(options.get("time_unit")))
    for at in array.coords.values():
        stated = stated_unit(at) or ""
        own = _native.unit_size("time", stated.partition(" since ")[0])
        named = _native.unit_in_name("time", name_of(at))
        if at.dtype.kind in "iuf" and not own and given and named and named < given:
            _arrays.warn(f"{name}: its times are named {name_of(at)!r}, but are read in time_unit")
        is_doubtful = own != given if given else own != 1 and "source" not in at.encoding
        if own and is_doubtful and at.dtype.kind in "iuf" and options.get("slice_times") is None:
            _arrays.warn(f"{name}: the units of its times, {stated!r}, are applied; {STALE}")
