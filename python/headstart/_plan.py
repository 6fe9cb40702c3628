"""The whole study, as `headstart plan` runs it."""

import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np

from . import _arrays, _frames, _native, _rasters
from ._extras import is_instance, need
from ._results import Plan
from ._units import doubt_attributes

# These take a point only as a layer, and not as (x, y).
LAYERS_ONLY = ("closed", "open", "people", "sites")
PLACES = ("exits", "refuges", "ignite")


def plan(study: str | os.PathLike[str] | None = None, /, **options: Any) -> Plan:
    """Runs a whole study, as ``headstart plan`` does, on files or on layers in memory.

    Parameters
    ----------
    study
        A TOML file of options, which the keywords override.
    **options
        The flags that ``headstart plan --help`` lists, with ``_`` for ``-``, and ``from_`` for
        ``--from``. A layer is a path, a rioxarray `DataArray`, a `GeoDataFrame` or `GeoSeries`, or
        a `DataFrame` with columns of coordinates. A time is seconds, a `timedelta`, or text such
        as ``"10min"``. A place is ``(x, y)``, a flag that is repeated takes a list, and `None`
        is the same as leaving a keyword out. With ``out``, the results are also written there.

    Examples
    --------
    >>> import xarray as xr
    >>> road = xr.DataArray(np.ones((2, 4)), {"y": [15, 5], "x": [5, 15, 25, 35]})
    >>> result = plan(walkable=road, speed=2, horizon="1min", exits=(35, 5), from_=(5, 5))
    >>> result.people[["status", "deadline_s"]]
        status  deadline_s
    0  escapes        45.0
    """
    if not (study is None or isinstance(study, str | os.PathLike)):
        raise TypeError(f"study: expected the path of a TOML file, found {type(study).__name__}")
    call = _Call(options)
    keywords = [
        (name, None if value is None else call.convert(name, value))
        for name, value in options.items()
    ]
    warnings: list[str] = []
    try:
        done = _native.study(study, keywords, call.opened, warnings)
    except (ValueError, OSError):
        if call.faults:
            raise call.faults[0] from None
        raise
    finally:
        for warning in warnings:
            _arrays.warn(warning)
    return Plan(done, _frames.snapshot(options.get("people")))


@dataclass
class _Call:
    """Puts values in the forms that the native half takes."""

    options: Mapping[str, Any]
    opened: list[str] = field(default_factory=list)
    """The files that arrays were opened from."""
    faults: list[BaseException] = field(default_factory=list)
    """What was raised while the study loaded an array."""

    def convert(self, name: str, value: Any) -> object:
        if isinstance(value, str | bytes | os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, timedelta):
            return f"{value.total_seconds()}s"
        if isinstance(value, np.timedelta64):
            return f"{value / np.timedelta64(1, 's')}s"
        if isinstance(value, np.datetime64 | np.complexfloating):
            raise TypeError(f"{name}: expected a number or a duration, found {value.dtype}")
        if isinstance(value, numbers.Real):
            if name.startswith(LAYERS_ONLY):
                raise TypeError(f"{name}: expected a path or a layer, found the number {value}")
            # The text of a float32 is the number that was meant: 0.3, and not 0.30000001.
            return float(str(value)) if isinstance(value, np.floating) else float(value)
        if is_instance(value, "xarray", "Dataset"):
            value = _rasters.only_variable(name, value)
        if is_instance(value, "xarray", "DataArray"):
            doubt_attributes(name, value, self.options)
        if is_instance(value, "xarray", "DataArray") and value.ndim > 1:
            self.opened += filter(None, [value.encoding.get("source")])
            return _rasters.layers(name, value, self.faults)
        if is_instance(value, "shapely", "Geometry"):
            if (
                value.geom_type == "Point"
                and not value.is_empty
                and not name.startswith(LAYERS_ONLY)
            ):
                return [value.x, value.y]
            value = need("geopandas").GeoSeries([value])
        if is_instance(value, "geopandas.array", "GeometryArray"):
            value = need("geopandas").GeoSeries(value)
        if _frames.is_frame(value):
            return _frames.layer(name, value)
        if hasattr(value, "to_wkt") and hasattr(value, "to_epsg"):
            return str(value.to_wkt())
        if hasattr(value, "ndim"):
            value = _arrays.array(name, value)
            if value.ndim == 0 and not np.ma.is_masked(value):
                return self.convert(name, value[()])
            if value.ndim > 1 and value.shape[1:] != (2,):
                raise TypeError(f"{name}: a plain array lies nowhere; make it an xarray DataArray")
        if isinstance(value, Iterable) and not isinstance(value, Mapping) and _has_items(value):
            items = [self.convert(f"{name}[{n}]", item) for n, item in enumerate(value)]
            is_flat = len(items) > 2 and all(isinstance(item, float) for item in items)
            if is_flat and name.startswith(PLACES):
                raise TypeError(f"{name}: expected (x, y), found {len(items)} numbers")
            return items
        expected = "a path, a layer, a number, a time, text, or a list of them"
        raise TypeError(f"{name}: expected {expected}, found {type(value).__name__}")


def _has_items(value: object) -> bool:
    return getattr(value, "ndim", 1) > 0
