"""Arrays as users have them, and mistakes as users make them."""

import tracemalloc

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import headstart
import plain

SPEED, ARRIVAL, EXITS = plain.scenario(0)
SPEED, ARRIVAL = SPEED * 4, np.fmin(ARRIVAL, 99)
EXPECTED = headstart.deadline(SPEED, ARRIVAL, EXITS)


def unaligned(values):
    return np.frombuffer(b"." + values.tobytes(), values.dtype, offset=1).reshape(values.shape)


FORMS = {
    **{code: lambda a, code=code: a.astype(code) for code in "bBhHiIqQefg"},
    "big-endian": lambda a: a.astype(">f8"),
    "big-endian integers": lambda a: a.astype(">i2"),
    "column order": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned and read-only": unaligned,
    "lists": np.ndarray.tolist,
    "one band": lambda a: a[None],
    "nothing masked": np.ma.array,
    "dask": da.from_array,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_reads_alike(form):
    assert_array_equal(headstart.deadline(form(SPEED), form(ARRIVAL), EXITS), EXPECTED)


@pytest.mark.parametrize("wrap", [lambda a: a, np.asfortranarray, da.from_array])
def test_masked_cells_have_no_data_and_inputs_are_unchanged(wrap):
    def masked(values, missing):
        values = np.where(missing, -9999, values)
        values = np.asfortranarray(values) if wrap is np.asfortranarray else values
        result = np.ma.masked_equal(values, -9999)
        return result, (result if wrap is np.asfortranarray else wrap(result))

    (speed, speed_given), (arrival, given) = (
        masked(SPEED, SPEED == 0),
        masked(ARRIVAL, ARRIVAL > 50),
    )
    expected = headstart.deadline(SPEED, np.where(ARRIVAL > 50, np.inf, ARRIVAL), EXITS)
    assert_array_equal(headstart.deadline(speed_given, given, EXITS), expected)
    assert speed.data.min() == arrival.data.min() == -9999


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_are_not_copied(dtype):
    layer = np.ones((300, 300), dtype)
    tracemalloc.start()
    headstart.deadline(layer, layer, (0, 0))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < layer.size * 2


def test_every_form_of_cells_reads_alike():
    mask = np.zeros(SPEED.shape, bool)
    mask[tuple(np.transpose(EXITS))] = True
    hidden = np.ma.array(np.ones_like(mask), mask=~mask)
    forms = [mask, np.asfortranarray(mask), mask.tolist(), hidden, np.argwhere(mask), set(EXITS)]
    for exits in [*forms, iter(EXITS), tuple(EXITS), np.array(EXITS, ">u2")]:
        assert_array_equal(headstart.deadline(SPEED, ARRIVAL, exits), EXPECTED)


@pytest.mark.parametrize("vector", [np.array, pd.Series])
def test_rows_and_columns_are_not_taken_for_two_cells(vector):
    with pytest.raises(TypeError, match="rows and columns"):
        headstart.deadline(SPEED, ARRIVAL, (vector([0, 1]), vector([2, 3])))


def test_a_quantity_never_loses_its_unit():
    class Quantity(np.ndarray):
        unit = "km/h"
        to = None

    with pytest.raises(TypeError, match="speed: a quantity"):
        headstart.deadline(SPEED.view(Quantity), ARRIVAL, EXITS)
    with pytest.raises(TypeError, match="delay: a quantity"):
        headstart.plan(delay=np.array(20.0).view(Quantity))


def test_blocked_exits_are_named():
    with pytest.warns(UserWarning, match=r"exits: left out 1 .* \(0, 1\)"):
        headstart.deadline([[1, 0]], None, [(0, 0), (0, 1)])


def labelled(values, **attrs):
    coords = {"y": -10.0 * np.arange(9), "x": 10.0 * np.arange(11), "spatial_ref": 0}
    return xr.DataArray(values, coords, ("y", "x"), attrs=attrs)


def test_labels_come_back():
    arrival = labelled(np.where(ARRIVAL == 99, -1, ARRIVAL), _FillValue=-1, units="s")
    expected = headstart.deadline(
        SPEED, np.where(ARRIVAL == 99, np.inf, ARRIVAL), EXITS, cell_size=10
    )
    for speed, hazard in [(SPEED, arrival.expand_dims(band=[1])), (labelled(SPEED), arrival.T)]:
        found = headstart.deadline(speed, hazard, EXITS, cell_size=10)
        xr.testing.assert_identical(found, labelled(expected).rename("deadline"))


def test_labels_that_disagree_are_caught():
    with pytest.raises(ValueError, match="arrival: its 'y' coordinates are not those of speed"):
        headstart.deadline(labelled(SPEED), labelled(ARRIVAL)[::-1], EXITS, cell_size=10)
    with pytest.warns(UserWarning, match="cell_size: it is 1 m, but .* 10 apart"):
        headstart.deadline(SPEED, labelled(ARRIVAL), EXITS)


def test_named_exits_say_why_there_are_none():
    with pytest.raises(ValueError, match=r"^exits: no walkable cell is unreached"):
        headstart.deadline([[1, 0]], [[9, np.inf]], "unreached")
    with pytest.raises(ValueError, match=r"^exits: no walkable cell is on the edge"):
        headstart.deadline(np.pad([[1]], 1), None, "edge")


ROAD = np.array([[1, 254, 1, 255, 1]])


@pytest.mark.parametrize(
    "speed",
    [
        xr.DataArray(ROAD, attrs={"_FillValue": 254, "missing_value": 255}),
        xr.DataArray(ROAD, attrs={"missing_value": [254, 255], "scale_factor": 1.0}),
        xr.DataArray(ROAD, attrs={"nodata": 254, "nodatavals": (255, None)}),
        list(np.ma.masked_greater(ROAD, 1)),
        [np.ma.masked_greater(ROAD, 1)],
    ],
)
def test_no_way_of_marking_nodata_becomes_a_road(speed):
    found = headstart.deadline(speed, None, (0, 2))
    assert_array_equal(found, [[-np.inf, np.nan, np.inf, np.nan, -np.inf]])


MISTAKES = [
    ("arrival", xr.DataArray(ARRIVAL * 10, attrs={"scale_factor": 0.1}), ValueError),
    ("arrival", xr.DataArray(ARRIVAL + 50, attrs={"add_offset": -50}), ValueError),
    ("speed", xr.DataArray(SPEED, attrs={"nodata": "none"}), ValueError),
    ("speed", None, TypeError),
    ("speed", "speed.tif", TypeError),
    ("speed", SPEED.astype(complex), TypeError),
    ("speed", SPEED[0], ValueError),
    ("speed", [[1, 1], [1]], ValueError),
    ("speed", np.ones((0, 3)), ValueError),
    ("speed", np.broadcast_to(1.0, (100_000, 100_000)), ValueError),
    ("speed", -SPEED, ValueError),
    ("speed", SPEED + np.inf, ValueError),
    ("arrival", ARRIVAL.T, ValueError),
    ("arrival", ARRIVAL - 50, ValueError),
    ("arrival", ARRIVAL.astype("m8[s]"), TypeError),
    ("elevation", np.ones((2, 2)), ValueError),
    ("elevation", SPEED + np.inf, ValueError),
    ("exits", [], ValueError),
    ("exits", None, ValueError),
    ("exits", "border", ValueError),
    ("exits", (-1, 0), ValueError),
    ("exits", (0, 11), ValueError),
    ("exits", (0, 2**70), TypeError),
    ("exits", (0.5, 1), TypeError),
    ("exits", (1, 2, 3), ValueError),
    ("exits", SPEED.astype(int), ValueError),
    ("exits", np.ones((2, 2), bool), ValueError),
    ("exits", tuple(np.transpose(EXITS)), TypeError),
    ("refuges", (9, 0), ValueError),
    ("starts", (0, 11), ValueError),
    ("starts", "here", TypeError),
    ("cell_size", 0, ValueError),
    ("cell_size", np.nan, ValueError),
    ("cell_size", 10**400, ValueError),
    ("cell_size", (1, 2, 3), ValueError),
    ("cell_size", "10", TypeError),
    ("moves", 6, ValueError),
    ("moves", 8.0, TypeError),
    ("delay", -1, ValueError),
    ("delay", [1, 2], ValueError),
    ("delay", np.timedelta64(5, "ns"), TypeError),
    ("own_speed", 0, ValueError),
    ("horizon", np.nan, ValueError),
    ("margin", -1, ValueError),
    ("latest", "no", TypeError),
    ("threads", 0, ValueError),
]


@pytest.mark.parametrize(("name", "value", "error"), MISTAKES, ids=[case[0] for case in MISTAKES])
def test_mistakes_name_the_argument(name, value, error):
    arguments = {"speed": SPEED, "arrival": ARRIVAL, "exits": EXITS, "starts": (0, 0)}
    with pytest.raises(error, match=f"^{name}: "):
        headstart.routes(**(arguments | {name: value}))


def test_the_other_functions_name_theirs():
    with pytest.raises(ValueError, match=r"^sources: none"):
        headstart.travel_time([[0, 1]], (0, 0))
    with pytest.raises(ValueError, match=r"^rate: row 0, column 1 holds -1"):
        headstart.spread([[0, -1]], (0, 0))
    with pytest.raises(ValueError, match=r"^ignitions: the hazard cannot spread"):
        headstart.spread([[0, 0]], (0, 0))
    for speeds in ([], [0]):
        with pytest.raises(ValueError, match=r"^speeds: "):
            headstart.min_speed([[1]], None, (0, 0), speeds)
