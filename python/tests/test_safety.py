"""Input that is missing, or worse, must not give a safer answer in silence."""

import netCDF4
import numpy as np
import pytest
import rioxarray  # noqa: F401
import xarray as xr
from numpy.testing import assert_array_equal

import headstart

INF, NAN = np.inf, np.nan
ONES = np.ones((3, 4))
TIMES = np.arange(12.0).reshape(3, 4) + 10
FILES = {"time_unit": "s", "cell_size": 10}

CALLS = {
    "deadline": headstart.deadline,
    "routes": lambda *arguments, **more: headstart.routes(*arguments, (0, 0), **more),
    "min_speed": lambda *arguments, **more: headstart.min_speed(*arguments, [1], **more),
    "ensemble": lambda speed, run, exits, **more: headstart.ensemble(speed, [run], exits, **more),
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def placed(values, y=(25, 15, 5), x=(5, 15, 25, 35), **attrs):
    return xr.DataArray(values, {"y": list(y), "x": list(x)}, ("y", "x"), attrs=attrs)


@every_call
def test_unreached_exits_need_a_hazard(call):
    with pytest.raises((ValueError, TypeError), match=r"^exits: .* needs a hazard|^runs\[0\]"):
        call(ONES, None, "unreached", horizon=60)
    with pytest.warns(UserWarning, match="the hazard reaches no cell"):
        call(ONES, ONES * NAN, "unreached")


@every_call
def test_zero_as_nodata_is_doubted(call):
    arrival = xr.DataArray(TIMES - 10, attrs={"_FillValue": 0})
    for form in (arrival, arrival.chunk(), xr.decode_cf(arrival.to_dataset(name="a")).a):
        with pytest.warns(UserWarning, match="declares 0 as nodata"):
            call(ONES, form, "edge")


@pytest.mark.parametrize("decodes", [True, False])
def test_a_netcdf_variable_keeps_its_mask(decodes):
    with netCDF4.Dataset("unsaved.nc", "w", diskless=True) as file:
        for dim, size in {"run": 2, "y": 1, "x": 3}.items():
            file.createDimension(dim, size)
        speed = file.createVariable("speed", "f4", ("y", "x"), fill_value=7)
        runs = file.createVariable("runs", "f4", ("run", "y", "x"), fill_value=7)
        speed[:], runs[:] = [[1, 7, 1]], [[[9, 7, 9]], [[8, 7, 9]]]
        file.set_auto_mask(decodes)
        for form in (speed, [speed]):
            assert_array_equal(headstart.deadline(form, None, (0, 0)), [[INF, NAN, -INF]])
        assert_array_equal(headstart.ensemble([[1, 1, 1]], runs, "edge").arrival, [[8, INF, 9]])
        assert_array_equal(headstart.ensemble([[1, 1, 1]], [speed], "edge").arrival, [[1, INF, 1]])


def test_a_mask_deep_in_lists_is_kept():
    band = [[np.ma.masked_equal([1, 7, 1], 7)]]
    assert_array_equal(headstart.travel_time(band, (0, 0)), [[0, NAN, INF]])


def netcdf(path, y=None, is_cf=False):
    run = xr.DataArray(TIMES, dims=("y", "x")) if y is None else placed(TIMES, y)
    for axis in "xy" if is_cf else "":
        run[axis].attrs = {"standard_name": f"projection_{axis}_coordinate", "axis": axis.upper()}
    run.to_dataset(name="arrival").to_netcdf(path)
    return [path]


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_netcdf_is_never_read_upside_down(tmp_path):
    def arrival(speed, *file):
        runs = netcdf(tmp_path / "run.nc", *file)
        return headstart.ensemble(speed, runs, "edge", **FILES).arrival

    up, down = (5, 15, 25), (25, 15, 5)
    for y in (None, up, down):
        assert_array_equal(arrival(ONES, y), TIMES)
    assert_array_equal(arrival(placed(ONES), None), TIMES)
    for is_cf in (False, True):
        for ours, theirs in [(up, up), (up, down), (down, up), (down, down)]:
            found = arrival(placed(ONES, ours), theirs, is_cf)
            assert_array_equal(found, TIMES if ours == theirs else TIMES[::-1])
    assert_array_equal(arrival(ONES, down, True), TIMES)
    with pytest.warns(UserWarning, match=r"runs\[0\] .* turned north up"):
        assert_array_equal(arrival(ONES, up, True), TIMES[::-1])


@pytest.mark.parametrize(("nodata", "expected"), [(50, [5, INF, 99]), (990, [5, 50, 99])])
@pytest.mark.filterwarnings("ignore:the hazard reaches the edge")
def test_nodata_is_a_value_after_the_scale(nodata, expected, write_raster):
    path = write_raster("run.tif", np.array([[50, 500, 990]], "i2"), scale=0.1)
    ours = headstart.ensemble([[1, 1, 1]], [path], "edge", nodata=nodata, **FILES)
    theirs = headstart.plan(
        arrival=path, exits="edge", nodata=nodata, nodata_means="never", **FILES
    )
    assert_array_equal(ours.arrival, [expected])
    assert_array_equal(theirs.arrival, [expected])


@every_call
@pytest.mark.parametrize("fill", [-9999, -32768, -999, 9999, 65535, -3.4e38])
def test_undeclared_nodata_is_no_elevation(call, fill):
    heights = np.where(TIMES > 20, fill, 0)
    with pytest.raises(ValueError, match=r"^elevation: row 2, column 3 holds"):
        call(ONES, TIMES, "edge", elevation=heights)
    call(heights == 0, TIMES, "edge", elevation=heights)


@every_call
def test_coordinates_must_be_in_order(call):
    for y in [(25, 5, 15), (25, 25, 5), (25, NAN, 5)]:
        for speed, arrival in [(placed(ONES, y), TIMES), (ONES, placed(TIMES, y))]:
            with pytest.raises(ValueError, match="'y' coordinates are out of order"):
                call(speed, arrival, "edge", cell_size=10)
    with pytest.warns(UserWarning, match="^speed: its coordinates are uneven"):
        call(placed(ONES, (95, 15, 5)), TIMES, "edge", cell_size=10)


def test_cell_sizes_are_checked_against_coordinates():
    speed = placed(ONES, y=(50, 30, 10))
    expected = headstart.travel_time(ONES, (0, 0), cell_size=(10, 20))
    assert speed.rio.resolution() == (10, -20)
    assert_array_equal(
        headstart.travel_time(speed, (0, 0), cell_size=speed.rio.resolution()), expected
    )
    with pytest.raises(ValueError, match=r"^cell_size: .* swap"):
        headstart.travel_time(speed.T, (0, 0), cell_size=speed.rio.resolution())
    with pytest.raises(ValueError, match=r"^cell_size: "):
        headstart.travel_time(ONES, (0, 0), cell_size=-10)
    with pytest.warns(UserWarning, match="^cell_size: it is 10 m, but .* 20 apart"):
        headstart.travel_time(speed, (0, 0), cell_size=10)
    headstart.travel_time(placed(ONES), (0, 0), cell_size=3.048)


@every_call
def test_the_hazards_coordinates_also_belie_the_default_cell_size(call):
    with pytest.warns(UserWarning, match="^cell_size: it is 1 m"):
        call(ONES, placed(TIMES), "edge")


def test_nan_beside_infinity_may_be_missing_data():
    with pytest.warns(UserWarning, match="^arrival: it has both inf and NaN"):
        headstart.deadline([[1, 1, 1]], [[5, NAN, np.inf]], "unreached")
    headstart.deadline([[1, 0, 1]], [[5, NAN, np.inf]], "edge")


def test_strange_speeds_are_doubted():
    with pytest.warns(UserWarning, match="^speed: it goes up to 255 m/s"):
        headstart.travel_time([[1, 255]], (0, 0))
    for unit in ("km/h", "mph", "m/min", "ft s-1", "knots"):
        with pytest.warns(UserWarning, match="^speed: its units are"):
            headstart.travel_time(xr.DataArray(ONES, attrs={"units": unit}), (0, 0))
    for unit in ("m/s", "m s-1", "metres per second"):
        headstart.travel_time(xr.DataArray(ONES, attrs={"units": unit}), (0, 0))


def test_a_masked_hazard_is_not_dropped_in_silence():
    lit = np.ma.array([[True, False, True]], mask=[[0, 0, 1]])
    with pytest.warns(UserWarning, match="^ignitions: 1 cells are masked"):
        headstart.spread([[1, 1, 1]], lit)
    with pytest.warns(UserWarning, match="^hazard: 1 cells are masked"):
        headstart.escape(".J.", hazard=lit)


@pytest.mark.parametrize(("name", "unit"), [("delay", "min"), ("own_speed", "km/h")])
def test_the_units_of_a_walkers_numbers_are_doubted(name, unit):
    stated = {name: xr.DataArray([2.0], attrs={"units": unit})}
    with pytest.warns(UserWarning, match=f"^{name}: its units are '{unit}'"):
        headstart.routes([[1, 1]], [[9, 99]], (0, 1), [(0, 0)], **stated)


def test_the_units_of_listed_speeds_are_doubted():
    speeds = xr.DataArray([2.0], attrs={"units": "km/h"})
    with pytest.warns(UserWarning, match="^speeds: its units are 'km/h'"):
        headstart.min_speed([[1, 1]], [[9, 99]], (0, 1), speeds)
