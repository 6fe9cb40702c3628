"""Data frames as the study's layers, and its tables as data frames."""

import csv
import io
import json
from datetime import timedelta
from typing import Any

import numpy as np

from . import _native
from ._arrays import warn
from ._extras import is_instance, need

POLYGON = 3  # Shapely's type id. Those above it are collections.


def is_frame(value: object) -> bool:
    return is_instance(value, "pandas", "DataFrame") or is_instance(value, "geopandas", "GeoSeries")


def snapshot(value: Any) -> Any:
    """A copy of a frame, which the caller may go on to change; `None` for anything else."""
    if not is_frame(value):
        return None
    return value.copy() if value.ndim == 2 else value.to_frame("geometry")


def _split(frame: Any) -> tuple[Any, Any]:
    """Its plain columns, and its geometry if it has any."""
    shapes = [name for name, dtype in frame.dtypes.items() if dtype.name == "geometry"]
    if not shapes:
        return frame, None
    usual = "geometry" if "geometry" in shapes else shapes[0]
    name = getattr(frame, "active_geometry_name", None) or usual
    return need("pandas").DataFrame(frame.drop(columns=name)), need("geopandas").GeoSeries(
        frame[name]
    )


def _named_levels(table: Any) -> list[Any]:
    """The levels of the index that a file would have as columns."""
    return [name for name in table.index.names if name is not None and name not in table.columns]


def layer(name: str, frame: Any) -> _native.Layer:
    table, geometry = _split(frame if frame.ndim == 2 else frame.to_frame("geometry"))
    columns = [(key, table.index.get_level_values(key)) for key in _named_levels(table)]
    columns += table.items()
    names = [str(key) for key, _ in columns]
    rows = list(zip(*(_texts(column) for _, column in columns), strict=True)) or [()] * len(table)
    if geometry is None:
        return _native.Layer.table(names, rows)
    if frame.ndim == 2 and not getattr(frame, "active_geometry_name", None):
        warn(
            f"{name}: it is placed by its column of shapes, {geometry.name!r}, which after a join "
            "may be another layer's; drop that column, or confirm it with set_geometry"
        )
    crs = geometry.crs and geometry.crs.to_wkt()
    return _native.Layer.features(name, names, rows, *_shapes(geometry.to_numpy()), crs)


def _texts(column: Any) -> list[str]:
    def text(value: object) -> str:
        if isinstance(value, timedelta):
            return f"{value.total_seconds()}s"
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if isinstance(value, dict):
            # NaN is not JSON.
            value = {
                key: it for key, it in value.items() if not (isinstance(it, float) and np.isnan(it))
            }
        if isinstance(value, np.ndarray | list | tuple | set | dict):
            return json.dumps(value, default=_plain, skipkeys=True, ensure_ascii=False)
        return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)

    pairs = zip(column.array, column.isna(), strict=True)
    return ["" if is_missing else text(value) for value, is_missing in pairs]


def _plain(value: Any) -> object:
    """What JSON has no form for, as something that it has."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, set) else str(value)


def _shapes(parts: Any) -> tuple[list[tuple[int, int, list[int]]], Any]:
    """Each simple shape's row, dimension and sizes of paths, and then all their points."""
    shapely, rows = need("shapely"), np.arange(len(parts))
    while (shapely.get_type_id(parts) > POLYGON).any():
        parts, owners = shapely.get_parts(parts, return_index=True)
        rows = rows[owners]
    # Missing and empty shapes have no bounds, and nor has a point made from blank cells.
    placed = ~np.isnan(shapely.bounds(parts)).any(axis=1)
    shapes = []
    paths: list[Any] = []
    dimensions = shapely.get_dimensions(parts[placed]).tolist()
    sizes = shapely.get_num_coordinates(parts[placed]).tolist()
    for row, part, dimension, size in zip(
        rows[placed], parts[placed], dimensions, sizes, strict=True
    ):
        own = shapely.get_rings(part) if dimension == 2 else [part]
        paths.extend(own)
        shapes.append((row, dimension, [len(it.coords) for it in own] if len(own) > 1 else [size]))
    return shapes, shapely.get_coordinates(paths)


def from_csv(text: str, cells: list[list[str]] | None = None) -> Any:
    """`cells` replace the first of each row: the file marks those that look like formulas."""
    pandas = need("pandas")
    names, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    for row, own in zip(rows, cells or [], strict=False):
        row[: len(own)] = own

    def typed(column: Any) -> Any:
        column = column.mask(column == "")
        # A code such as 041007 is not a number.
        if column.dropna().astype(str).str.match(r"0\d").any():
            return column.infer_objects()
        try:
            return pandas.to_numeric(column)
        except ValueError:
            return column.infer_objects()

    table = pandas.DataFrame(rows, columns=names, dtype=object)
    return pandas.DataFrame({name: typed(column) for name, column in table.items()})


def from_geojson(text: str, crs: Any) -> Any:
    geopandas, features = need("geopandas"), json.loads(text)["features"]
    if not features:
        return geopandas.GeoDataFrame(geometry=[], crs=crs)
    frame = geopandas.GeoDataFrame.from_features(features, crs=crs)
    # JSON has one null for every type, and all but the names are numbers.
    return frame.astype({name: float for name in frame if frame[name].isna().all()})


def people(study: _native.Study, given: Any, crs: Any) -> Any:
    """`people.csv`, with the columns, index and shapes of any frame that was `given`."""
    geopandas, pandas, rows = need("geopandas"), need("pandas"), study.people()
    table = from_csv(study.table("people.csv"), [cells for cells, _ in rows])
    points = [place and need("shapely").Point(place) for _, place in rows]
    shapes = geopandas.GeoSeries(points, crs=crs)
    if given is not None:
        own, geometry = _split(given)
        table = table.iloc[:, len(_named_levels(own)) :]
        width, count = own.shape[1], len(own)
        # The file renames a column whose name is taken by a result.
        pairs = zip(own.columns, table.columns, strict=False)
        names = [key if str(key) == name else name for key, name in pairs]
        inputs = own.set_axis(names, axis=1).reset_index(drop=True).reindex(table.index)
        table = pandas.concat([inputs, table.iloc[:, width:]], axis=1)
        typed = [f"from_{n}" for n in range(1, len(table) - count + 1)]
        table.index = own.index.append(pandas.Index(typed)) if typed else own.index
        if geometry is not None and not (geometry.geom_type.dropna() == "Point").all():
            moved = geometry.to_crs(crs) if geometry.crs and crs else geometry
            shapes = geopandas.GeoSeries([*moved, *points[count:]], crs=crs)
    table = table.rename(columns={"geometry": "geometry_input"})
    return geopandas.GeoDataFrame(table, geometry=shapes.array, crs=crs)
