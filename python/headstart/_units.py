"""The unit that an array states. It is never applied, since attributes outlive arithmetic."""

import math
from typing import Any, Literal

from . import _arrays, _native
from ._labels import name_of, stated_unit

Quantity = Literal["time", "length", "speed"]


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
