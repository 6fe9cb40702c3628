"""What a file says, but xarray leaves unapplied or stale, must not make a place safe."""

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import rasterio.shutil
import rioxarray
import xarray as xr
from rasterio.transform import Affine
from shapely import box

import headstart
from strip import PLACES, WALK, escape

STUDY = {"crs": "EPSG:32633", "exits": "edge", "from_": (400015, 5000015)}
UPRIGHT = Affine(10, 0, 400000, 0, -10, 5000040)


def depths(**attrs):
    values = np.zeros((2, 4, 4))
    values[:, 2, 1], values[1, 0, 0] = -1, 1
    time = ("time", [0, 600], {"units": "s"})
    places = {"y": 5000035 - 10 * np.arange(4), "x": 400005 + 10 * np.arange(4)}
    return xr.DataArray(values, {"time": time, **places}, ("time", "y", "x"), attrs=attrs)


def saved(path, transform, mask=None):
    shape = {"width": 4, "height": 4, "count": 1, "dtype": "float32"}
    with rasterio.open(path, "w", "GTiff", crs="EPSG:32633", transform=transform, **shape) as file:
        file.write(np.full((1, 4, 4), 900, "float32"))
        if mask is not None:
            file.write_mask(mask)
    return rioxarray.open_rasterio(path)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("attrs", "status"),
    [({}, "escapes"), ({"valid_min": 0}, "unknown"), ({"valid_range": [0, 9]}, "unknown")],
)
def test_values_outside_the_valid_range_are_nodata(attrs, status):
    result = headstart.plan(slices=depths(**attrs), threshold=0.3, **STUDY)
    assert list(result.people["status"]) == [status]


@pytest.mark.filterwarnings("ignore")
def test_packed_times_are_unpacked():
    slices = depths()
    slices.time.attrs["scale_factor"] = 0.1
    result = headstart.plan(slices=slices, threshold=0.3, **STUDY)
    assert result.summary["slices"]["last"]["time_s"] == 60


@pytest.mark.filterwarnings("ignore")
def test_a_lost_mask_is_told_of_and_a_cropped_rotated_array_is_refused(tmp_path):
    with (
        saved(tmp_path / "masked.tif", UPRIGHT, ~np.eye(4, dtype=bool)) as masked,
        pytest.warns(UserWarning, match="masked=True"),
    ):
        headstart.plan(arrival=masked, time_unit="s", **STUDY)
    with saved(tmp_path / "rotated.tif", UPRIGHT * Affine.rotation(10)) as rotated:
        assert len(headstart.plan(arrival=rotated, time_unit="s", **STUDY).people) == 1
        with pytest.raises(ValueError, match="rotated"):
            headstart.plan(arrival=rotated[:, 1:, 1:], time_unit="s", **STUDY)


def test_a_variable_that_has_lost_its_system_is_refused(tmp_path):
    saved(tmp_path / "a.tif", UPRIGHT).squeeze(drop=True).rename("h").to_netcdf(tmp_path / "a.nc")
    with xr.open_dataset(tmp_path / "a.nc") as file:
        lost = file["h"].reset_coords(drop=True)
        with pytest.raises(ValueError, match="decode_coords"):
            headstart.plan(arrival=lost, time_unit="s", **STUDY)


def test_a_resolution_in_degrees_is_no_cell_size(tmp_path):
    speed = (saved(tmp_path / "a.tif", UPRIGHT) / 900).squeeze(drop=True).rio.reproject(4326)
    speed = speed.where(speed == 1, 1)
    with pytest.raises(ValueError, match="in degrees"):
        headstart.deadline(speed, None, "edge", cell_size=speed.rio.resolution())
    assert headstart.deadline(speed, None, "edge", cell_size=10).shape == speed.shape


def test_a_unit_in_the_name_of_a_run_is_doubted(tmp_path):
    saved(path := tmp_path / "toa_seconds.tif", UPRIGHT)
    with pytest.warns(UserWarning, match="shorter unit"):
        headstart.ensemble(np.ones((4, 4)), [path], "edge", cell_size=10, time_unit="min")


def test_an_own_speed_that_may_be_nodata_is_doubted():
    with pytest.warns(UserWarning, match="own_speed: it goes up to 9999"):
        headstart.routes(np.ones((3, 3)), None, "edge", (1, 1), own_speed=9999)


def test_a_unit_in_the_name_of_an_array_is_doubted(tmp_path):
    arrival = saved(tmp_path / "a.tif", UPRIGHT).rename("toa_seconds")
    with pytest.warns(UserWarning, match="toa_seconds"):
        headstart.plan(arrival=arrival, time_unit="min", **{**STUDY, "exits": (400005, 5000005)})


@pytest.mark.parametrize("unit", ["ms", "min", "seconds since 2024-05-01"])
def test_the_unit_of_an_arrival_array_is_not_passed_over(unit):
    arrival = xr.DataArray(np.full((3, 3), 9.0), attrs={"units": unit})
    with pytest.warns(UserWarning, match=f"^arrival: its units are '{unit}'"):
        headstart.deadline(np.ones((3, 3)), arrival, "edge")
    with pytest.warns(UserWarning, match="^arrival: its name is 'toa_ms'"):
        headstart.deadline(np.ones((3, 3)), arrival.drop_attrs().rename("toa_ms"), "edge")


@pytest.mark.parametrize("shaped", [list, iter, lambda runs: xr.concat(runs, "run").chunk()])
def test_the_unit_of_a_run_is_compared_with_the_time_unit(shaped):
    runs = [xr.DataArray(np.full((3, 3), 9.0), attrs={"units": "s"})] * 2
    headstart.ensemble(np.ones((3, 3)), shaped(runs), "edge")
    with pytest.warns(UserWarning, match="^runs: its units are 's', but it is read in min"):
        headstart.ensemble(np.ones((3, 3)), shaped(runs), "edge", time_unit="min")


def test_the_same_numbers_in_another_system_are_another_place(tmp_path):
    arrival = saved(tmp_path / "a.tif", UPRIGHT).squeeze(drop=True)
    speed = arrival / 900
    headstart.deadline(speed.rio.write_crs(25833), arrival, "edge", cell_size=10)
    with pytest.raises(ValueError, match="coordinate system is not that of speed"):
        headstart.deadline(speed.rio.write_crs(23033), arrival, "edge", cell_size=10)


def test_a_zero_or_a_sign_that_unpacking_lost():
    speed = xr.DataArray(np.tile([1.1, 6e-8, 1.1, 1.1], (2, 1)), PLACES)
    for layer in ("speed", "walkable"):
        with pytest.warns(
            UserWarning, match="does not count as 0|no 0 or nodata|so coarse"
        ) as seen:
            escape(**{layer: speed.rio.write_crs(32633)})
        assert any("does not count as 0" in str(it.message) for it in seen)
    with pytest.warns(UserWarning, match="make any wall 0"):
        headstart.deadline(speed, None, "edge", cell_size=10)
    raw = xr.DataArray(np.full((2, 4), -56, "i1"), PLACES, attrs={"_Unsigned": "true"})
    with pytest.raises(ValueError, match="_Unsigned"):
        escape(walkable=raw)


def test_times_that_may_have_been_converted_are_doubted():
    steps = {"time": ("time", [0, 600], {"units": "minutes"})}
    water = xr.DataArray(np.ones((2, 2, 4)), {**steps, **PLACES}).rio.write_crs(32633)
    study = {"slices": water, "threshold": 0.3, "horizon": "1s"}
    for unit in ("s", None):
        with pytest.warns(UserWarning, match="units of its times"):
            escape(**study, time_unit=unit)
    escape(**study, time_unit="min")


def test_coordinates_that_only_count_the_maps_cells_are_doubted():
    floor = xr.DataArray(np.ones((2, 4)), {"y": np.arange(2), "x": np.arange(4)})
    with pytest.warns(UserWarning, match="saved with no place"):
        headstart.plan(walkable=floor, exits="edge")
    headstart.plan(walkable=floor, exits="edge", crs="local")


@pytest.mark.parametrize("methods", ["time:area: Mean", "area: mean time: minimum (interval: 1 h)"])
def test_slices_that_are_means_are_doubted(tmp_path, methods):
    study = {**STUDY, "exits": (400035, 5000015), "threshold": 0.3, "horizon": "1s"}
    depths(cell_methods=methods).rename("h").to_netcdf(tmp_path / "h.nc")
    for slices in (depths(cell_methods=methods), tmp_path / "h.nc"):
        with pytest.warns(UserWarning, match="cell_methods"):
            headstart.plan(slices=slices, **study)
    headstart.plan(slices=depths(cell_methods="area: mean time: maximum"), **study)


def test_arrivals_that_are_means_of_runs_are_doubted(tmp_path):
    attrs = {"cell_methods": "simulation: mean"}
    arrival = xr.DataArray(np.full((2, 4), 900.0), PLACES, attrs=attrs).rio.write_crs(32633)
    arrival.rio.to_raster(tmp_path / "mean.tif")
    rasterio.shutil.copy(tmp_path / "mean.tif", tmp_path / "bare.tif", PROFILE="GeoTIFF")
    for given in (arrival, tmp_path / "mean.tif", tmp_path / "bare.tif"):
        with pytest.warns(UserWarning, match="simulation: mean"):
            escape(arrival=given, time_unit="s")


def test_shapes_that_a_join_has_brought_are_doubted(tmp_path):
    homes = pd.DataFrame({"x": [400005, 400015], "y": 5000005, "shelter": "hall"})
    place = geopandas.points_from_xy([400035], [5000005], crs=32633)
    shelters = geopandas.GeoDataFrame({"shelter": ["hall"]}, geometry=place)
    floor = xr.DataArray(np.ones((2, 4)), PLACES).rio.write_crs(32633)
    study = {"walkable": floor, "exits": shelters}
    with pytest.warns(UserWarning, match="column of shapes, 'geometry'"):
        headstart.plan(people=homes[:1].merge(shelters), **study)
    shelters.merge(homes).to_file(tmp_path / "joined.gpkg")
    with pytest.warns(UserWarning, match="shape of an earlier row"):
        headstart.plan(people=tmp_path / "joined.gpkg", **study)


def test_arguments_that_would_flatter_are_doubted():
    ground = xr.DataArray(np.ones((2, 4)), PLACES)
    with pytest.warns(UserWarning, match="hazard is late"):
        headstart.spread(ground, (0, 0), cell_size=30)
    for function, arrival in (
        (headstart.deadline, ground),
        (headstart.ensemble, ground.data[None]),
    ):
        with pytest.warns(UserWarning, match="count from a date"):
            function(ground, arrival * 1.7e9, "edge", cell_size=10)
    with pytest.warns(UserWarning, match="makes NaN true"):
        headstart.deadline(ground, None, ground.where(False).astype(bool), cell_size=10)
    with pytest.raises(ValueError, match="as in == 1"):
        headstart.deadline(np.ones((1, 3)), None, np.array([[255, 0, 1]]), cell_size=10)
    with pytest.warns(UserWarning, match="read as the row"):
        headstart.deadline(ground, None, pd.DataFrame({"x": [1], "y": [0]}), cell_size=10)


@pytest.mark.filterwarnings("ignore:.*(reaches no cell|off the map|beyond)")
def test_an_outline_beyond_the_map_takes_those_in_it():
    fire = geopandas.GeoDataFrame(
        {"t": [0]}, geometry=[box(400060, 4999900, 400200, 5000100)], crs=32633
    )
    study = {"perimeters": fire, "time_attribute": "t", "time_unit": "s", "horizon": "0s"}
    study |= {
        "walkable": xr.DataArray(np.ones((2, 4)), PLACES).rio.write_crs(32633),
        "exits": WALK["from_"],
    }
    places = [(400100, 5000005), WALK["from_"]]
    walked = headstart.plan(**study, from_=places, snap=200, unknown="walk")
    assert walked.people["status"][0] == "unknown"
    counts = headstart.plan(**study, from_=places).summary["counts"]
    assert counts["people"]["off_map_in_hazard"] == 1


@pytest.mark.parametrize(("unit", "crs"), [("1000 m", 32633), ("1e3 m", 32633), ("m", 2232)])
def test_coordinates_in_another_unit_than_their_system_are_refused(unit, crs):
    floor = xr.DataArray(np.ones((2, 4)), PLACES).rio.write_crs(crs)
    floor.y.attrs["units"] = unit
    with pytest.raises(ValueError, match="coordinates are in"):
        escape(walkable=floor)


def test_a_mask_does_not_inherit_packing():
    floor = xr.DataArray(np.ones((2, 4), bool), PLACES, attrs={"add_offset": -1, "_FillValue": 1})
    floor = floor.rio.write_crs(32633)
    floor.x.attrs["units"] = "1.0 metre"
    assert escape(walkable=floor, speed=1) == 30


def test_a_files_coordinates_in_an_unknown_unit_are_doubted(tmp_path):
    floor = xr.DataArray(np.ones((2, 4)), PLACES, name="floor").rio.write_crs(32633)
    floor.x.attrs["units"] = floor.y.attrs["units"] = "10^3 m"
    floor.to_netcdf(tmp_path / "floor.nc")
    with pytest.warns(UserWarning, match="which is not known"):
        escape(walkable=tmp_path / "floor.nc")


def test_cell_numbers_beside_real_coordinates_are_doubted():
    places = {"y": [100, 101], "x": np.arange(130, 134), "east": ("x", PLACES["x"])}
    floor = xr.DataArray(np.ones((2, 4)), places, ("y", "x")).rio.write_crs(32633)
    with pytest.warns(UserWarning, match="may only count"):
        headstart.plan(walkable=floor, exits="edge")


def test_a_series_is_not_paired_with_starts_in_another_order():
    starts = pd.DataFrame({"row": [0, 0], "col": [0, 1]}, index=["a", "b"])
    delay = pd.Series({"b": 0, "a": 900})
    with pytest.raises(ValueError, match="delay: its index is in another order"):
        headstart.routes([[1, 1]], [[9, 9]], (0, 1), starts, delay=delay)
    found = headstart.routes([[1, 1]], [[9, 9]], (0, 1), starts, delay=delay[starts.index])
    assert [route is None for route in found] == [True, False]
