"""The times that files give their slices are read, or doubted."""

from contextlib import nullcontext

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import rioxarray  # noqa: F401
import xarray as xr

import headstart
from strip import PLACES, RAMP, UPRIGHT, WALK, escape, saved


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
@pytest.mark.parametrize("own", [[0, 300, 600], [0, 1, 2]])
def test_a_second_clock_is_doubted_unless_the_first_counts_the_steps(own, tmp_path):
    times = {"time": own, "morph_time": ("time", [0, 3000, 6000], {"units": "s"})}
    depths = xr.DataArray(np.zeros((3, 2, 4)), times | PLACES, ("time", "y", "x"), "h")
    depths[2] = 1
    depths.to_netcdf(tmp_path / "h.nc")
    with nullcontext() if own[1] == 1 else pytest.warns(UserWarning, match="timed by morph_time"):
        result = headstart.plan(slices=tmp_path / "h.nc", threshold=0.3, time_unit="s", **WALK)
    assert result.arrival.max() == 3000


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
@pytest.mark.parametrize("step", [1, 1 / 6])
def test_times_that_single_precision_has_rounded_are_doubted(step, tmp_path):
    hours = np.float32(1_090_000 + step * np.arange(3))
    times = {"time": ("time", hours, {"units": "hours since 1900-01-01"})}
    depths = xr.DataArray(np.zeros((3, 2, 4)), times | PLACES, ("time", "y", "x"), "h")
    depths[2] = 1
    depths.to_netcdf(tmp_path / "h.nc")
    with nullcontext() if step == 1 else pytest.warns(UserWarning, match="off by 450 s"):
        result = headstart.plan(slices=tmp_path / "h.nc", threshold=0.3, **WALK)
    assert result.arrival.max() == pytest.approx(3600 * step, abs=450)


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
def test_names_that_replace_times_which_cannot_be_read_are_doubted(tmp_path):
    for step in range(2):
        time = ("time", [step / 2], {"units": "minutes since the start"})
        depths = xr.DataArray(np.full((1, 2, 4), step), {"time": time} | PLACES, name="h")
        depths.to_netcdf(tmp_path / f"h_{step}.nc")
    with pytest.warns(UserWarning, match="numbers in their names"):
        headstart.plan(slices=sorted(tmp_path.iterdir()), threshold=0.3, time_unit="min", **WALK)


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
def test_a_files_one_time_is_that_of_its_depths(tmp_path):
    for step in range(3):
        depths = xr.DataArray(np.full((2, 4), step // 2), PLACES, ("y", "x"))
        time = ((), step / 4, {"units": "hours since 2024-08-14"})
        xr.Dataset({"h": depths, "time": time}).to_netcdf(tmp_path / f"h_{step}.nc")
    result = headstart.plan(slices=sorted(tmp_path.iterdir()), threshold=0.3, time_unit="h", **WALK)
    assert result.arrival.max() == 900


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
def test_a_name_with_a_unit_comes_before_a_bare_time(tmp_path):
    for step in range(3):
        depths = xr.DataArray(np.full((2, 4), step // 2), PLACES, ("y", "x"))
        xr.Dataset({"h": depths, "time": 60 * step}).to_netcdf(tmp_path / f"h_{step}min.nc")
    files = sorted(tmp_path.iterdir())
    with pytest.warns(UserWarning, match="numbers in their names"):
        result = headstart.plan(slices=files, threshold=0.3, time_unit="min", **WALK)
    assert result.arrival.max() == 60


def banded(path, names, depths):
    shape = {"width": 4, "height": 2, "count": len(names), "dtype": "float32"}
    with rasterio.open(path, "w", crs="EPSG:32633", transform=UPRIGHT, **shape) as file:
        file.write(np.multiply.outer(depths, np.ones((2, 4))))
        file.descriptions = names
    return path


@pytest.mark.filterwarnings("ignore:.*last slice")
@pytest.mark.parametrize(
    ("names", "is_read"),
    [
        (["2024-08-14 06:00", "2024-08-14 07:00"], True),
        (["2024-08-14", "2024-08-14"], False),
        (["0.25", "0.75"], False),
    ],
)
def test_a_lone_bands_time_is_read_or_doubted(names, is_read, tmp_path):
    files = [banded(tmp_path / f"d_{at + 1}.tif", [names[at]], [at]) for at in range(2)]
    with nullcontext() if is_read else pytest.warns(UserWarning, match="numbers in their names"):
        result = headstart.plan(slices=files, threshold=0.3, time_unit="min", **WALK)
    assert result.arrival.max() == (0 if is_read else 60)


@pytest.mark.filterwarnings("ignore:.*last slice")
@pytest.mark.parametrize(
    ("names", "times", "words"),
    [
        (["d_0", "d_1200", "d_600"], [0, 600, 1200], "are in another"),
        (["0", "1200", "600"], [0, 600, 1200], "are in another"),
        (["1", "2", "3"], None, "only count the steps"),
        (["2024-08-01T10:00Z", "2024-08-01T11:00", "2024-08-01T12:00"], None, "time zone"),
    ],
)
def test_bands_that_are_shuffled_counted_or_partly_zoned_are_doubted(names, times, words, tmp_path):
    path = banded(tmp_path / "d.tif", names, [0, 0, 1])
    with pytest.warns(UserWarning, match=words):
        headstart.plan(slices=path, slice_times=times, threshold=0.3, time_unit="s", **WALK)


def test_bands_that_may_be_named_by_the_clock_are_refused(tmp_path):
    path = banded(tmp_path / "d.tif", ["000000", "000500", "001000"], [0, 0, 1])
    with pytest.raises(ValueError, match="no time that can be read"):
        headstart.plan(slices=path, threshold=0.3, time_unit="s", **WALK)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("word", ["since", "after", "from", "@"])
def test_dated_slices_count_from_the_first(word, tmp_path):
    time = ("time", [720, 725, 730], {"units": f"minutes {word} 2024-08-01"})
    depths = xr.DataArray(np.zeros((3, 2, 4)), {"time": time, **PLACES}, ("time", "y", "x"), "h")
    depths[2] = 1
    depths.to_netcdf(tmp_path / "h.nc")
    assert headstart.plan(slices=tmp_path / "h.nc", threshold=0.3, **WALK).arrival.max() == 300
    with pytest.raises(ValueError, match="subtract the moment"):
        headstart.plan(slices=depths, threshold=0.3, **WALK)


def test_a_netcdf_file_keeps_a_system_and_times_that_are_not_pointed_to(tmp_path):
    path, depths = tmp_path / "h.nc", np.repeat([0.0, 0, 1], 8).reshape(3, 2, 4)
    hours = ("time", [0, 0.25, 0.5], {"units": "hours", "standard_name": "time"})
    places = {"time": [0, 1, 2], "elapsed": hours, **PLACES}
    mapping = ((), 0, {"crs_wkt": rasterio.CRS.from_epsg(23033).to_wkt()})
    xr.Dataset({"h": (("time", "y", "x"), depths), "utm": mapping}, places).to_netcdf(path)
    result = headstart.plan(slices=path, threshold=0.3, horizon=900, **WALK)
    assert (result.summary["map"]["crs"], result.arrival.max()) == ("EPSG:23033", 900)


def test_a_files_unit_is_that_of_every_band(tmp_path):
    film = xr.DataArray(
        np.full((3, 2, 4), 5.0),
        {"band": [1, 2, 3], **PLACES},
        attrs={"units": "cm", "long_name": ("0 s", "600 s", "1200 s")},
    )
    film[:, 0, 0] = 50
    film.rio.write_crs(32633).rio.to_raster(tmp_path / "film.tif")
    people = headstart.plan(slices=tmp_path / "film.tif", threshold="0.3m", **WALK).people
    assert people["deadline_s"][0] == np.inf


def test_times_since_1970_and_fractions_with_no_zero(tmp_path):
    with pytest.warns(UserWarning, match="long after time 0"):
        escape(arrival=saved(tmp_path / "unix.tif", 1.7e9 + 1000 * RAMP), time_unit="s")
    slices = [saved(tmp_path / f"d_{name}.tif", 0) for name in (".50", "1.00")]
    with pytest.raises(ValueError, match="or a fraction"):
        escape(slices=slices, threshold=1, time_unit="h")


def timed(times):
    return xr.DataArray(np.zeros((3, 2, 4)), {"time": times} | PLACES).rio.write_crs(32633)


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
@pytest.mark.parametrize(
    ("times", "words"),
    [([780, 800, 820], "long after"), ([0, 100, 200], "clock"), ([0, 1, 2], "only count")],
)
def test_an_arrays_times_are_doubted_as_a_files_are(times, words):
    with pytest.warns(UserWarning, match=words):
        escape(slices=timed(times), threshold=0.3, time_unit="min")


def test_an_arrays_seconds_since_1970_are_refused():
    with pytest.raises(ValueError, match="days after time 0"):
        escape(slices=timed(1.7e9 + np.arange(3) * 60), threshold=0.3, time_unit="s")


@pytest.mark.parametrize(
    "tags", [{"units": "seconds since 2024-08-14"}, {"cell_methods": "run: mean"}]
)
def test_an_ensembles_file_is_doubted_as_in_plan(tmp_path, tags):
    runs = [saved(tmp_path / "run.tif", 900, **tags)]
    with pytest.warns(UserWarning, match=next(iter(tags.values()))):
        headstart.ensemble(np.ones((2, 4)), runs, "edge", time_unit="s", cell_size=10)


def test_packing_does_not_put_a_class_under_its_threshold(tmp_path):
    classes = timed([0, 60, 120]).rename("class")
    classes[1:, :, 2] = 3
    packing = {"dtype": "i2", "scale_factor": 5 / 65532, "add_offset": 2.5, "_FillValue": -32768}
    classes.encoding.update(packing)
    classes.to_netcdf(tmp_path / "packed.nc")
    with xr.open_dataarray(tmp_path / "packed.nc", decode_coords="all") as opened:
        assert 2.999 < opened.max() < 3
        for slices in (tmp_path / "packed.nc", opened):
            study = {"slices": slices, "threshold": 3, "time_unit": "s", "horizon": "1min"}
            assert headstart.plan(**WALK, **study).arrival.min() == 0


def test_an_arrays_times_may_be_in_days():
    depths = timed(("time", [0, 0.01, 0.02], {"units": "days"}))
    depths[2] = 1
    depths.encoding["scale_factor"] = None
    with pytest.warns(UserWarning, match="units of its times"):
        result = headstart.plan(slices=depths, threshold=0.3, horizon="20min", **WALK)
    assert result.arrival.max() == 864


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
@pytest.mark.parametrize(
    ("own", "words"), [([0, 10, 20], "last longer"), ([1200, 600, 0], "in another")]
)
def test_slice_times_are_compared_with_an_arrays_own(own, words):
    study = {"slice_times": [0, 10, 20], "time_unit": "min", "threshold": 0.3}
    escape(slices=timed(np.array([0, 600, 1200], "m8[s]")), **study)
    with pytest.warns(UserWarning, match=words):
        escape(slices=timed(np.array(own, "m8[s]")), **study)


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
def test_a_unit_in_the_name_of_the_times(tmp_path):
    depths = timed(("time", [0, 30, 60], {"long_name": "seconds since start"})).rename("h")
    depths.to_netcdf(tmp_path / "h.nc")
    for slices in (depths, tmp_path / "h.nc"):
        escape(slices=slices, threshold=0.3, time_unit="s")
        with pytest.warns(UserWarning, match="seconds since start"):
            escape(slices=slices, threshold=0.3, time_unit="min")


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
def test_slice_times_are_compared_with_each_time_in_every_file(tmp_path):
    for name, times in {"run": [0, 10, 120], "restart": [180, 240, 300]}.items():
        timed(("time", times, {"units": "s"})).rename("h").to_netcdf(tmp_path / f"{name}.nc")
    study = {"slice_times": "0:60", "time_unit": "s", "threshold": 0.3}
    with pytest.warns(UserWarning, match="last longer"):
        escape(slices=tmp_path / "run.nc", **study)
    study["slice_times"] = "0:5"
    with pytest.warns(UserWarning, match="in another"):
        escape(slices=[tmp_path / "run.nc", tmp_path / "restart.nc"], **study)


def test_a_groups_own_coordinates_hide_those_above_it(tmp_path):
    outer = timed(("time", [0, 3600, 7200], {"units": "s"})).rename("h")
    outer[2, :, 0] = 1
    inner = outer.assign_coords(time=("time", [0, 60, 120], {"units": "s"}))
    wider = {axis: (axis, outer[axis].values + 500, {"units": "m"}) for axis in "xy"}
    outer.assign_coords(wider).to_netcdf(tmp_path / "g.nc")
    inner.to_netcdf(tmp_path / "g.nc", group="inner", mode="a")
    slices = f"{tmp_path / 'g.nc'}:inner/h"
    result = headstart.plan(slices=slices, threshold=0.3, horizon=120, **WALK)
    assert result.arrival.min() == 60


def copied(tmp_path, times, **attributes):
    """Depths that come at the last of three times, as GDAL copies them from NetCDF."""
    axes = {name: (name, PLACES[name], {"axis": name.upper()}) for name in PLACES}
    axes["time"] = ("time", times, attributes)
    depths = xr.DataArray(np.zeros((3, 2, 4)), axes, ("time", "y", "x"), "h")
    depths[2] = 1
    depths.to_netcdf(tmp_path / "h.nc")
    rasterio.shutil.copy(tmp_path / "h.nc", tmp_path / "h.tif", driver="GTiff")
    return tmp_path / "h.tif"


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
def test_bands_keep_the_times_that_they_had_in_netcdf(tmp_path):
    study = {"slices": copied(tmp_path, [0, 10, 25], units="minutes since 2024-08-14")}
    study |= {"threshold": 0.3} | WALK
    assert headstart.plan(**study).arrival.max() == 600
    with pytest.raises(ValueError, match=r"time.unit"):
        headstart.plan(**study, time_unit="h")
    with pytest.warns(UserWarning, match=r"slice.times"):
        headstart.plan(**study, time_unit="h", slice_times=[0, 1, 2])


@pytest.mark.parametrize(
    ("times", "attributes"),
    [
        ([0, 10, 25], {}),
        ([0, 10, 25], {"units": "hours since 2024-08-14", "scale_factor": 1 / 60}),
        ([0, 10, 25], {"units": "hours", "add_offset": -1.0}),
        ([0, 10, 25], {"units": "hours", "standard_name": "forecast_reference_time"}),
        (np.float32(1_090_000 + np.arange(3) / 6), {"units": "hours since 1900-01-01"}),
    ],
)
def test_copied_times_that_may_be_wrong_are_not_used(times, attributes, tmp_path):
    slices = copied(tmp_path, times, **attributes)
    with pytest.raises(ValueError, match=r"slice.times"):
        headstart.plan(slices=slices, threshold=0.3, time_unit="h", **WALK)


@pytest.mark.filterwarnings("ignore:.*(coordinate system|last slice)")
def test_names_that_replace_copied_times_are_doubted(tmp_path):
    files = [tmp_path / f"h_{step}.tif" for step in range(2)]
    for step, path in enumerate(files):
        with rasterio.open(saved(path, step, NETCDF_DIM_time=10 * step), "r+") as file:
            file.update_tags(**{"time#units": "minutes since 2024-08-14"})
    with pytest.warns(UserWarning, match="numbers in their names"):
        headstart.plan(slices=files, threshold=0.3, time_unit="h", **WALK)
