"""NetCDF files in seeded layouts read as netCDF4 reads them."""

import netCDF4
import numpy as np
import pytest
import rasterio.shutil
import xarray as xr
from numpy.testing import assert_array_equal

import headstart

FORMATS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT", "NETCDF4_CLASSIC", "NETCDF4", "NETCDF4"]
THRESHOLD = 0.905


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(30))
def test_slices_arrive_when_netcdf4_says(seed, tmp_path):
    random = np.random.default_rng(seed)
    # The last few are too large to be read at once.
    steps, rows, cols = shape = random.integers(2, 12, 3) if seed < 27 else (11, 200, 300)
    minutes = np.cumsum([0, *random.integers(1, 99, steps - 1)])
    places = {
        "time": np.datetime64("2024-05-01", "ns") + minutes.astype("m8[m]"),
        "y": 4e6 - 10 * np.arange(rows),
        "x": 5e5 + 10 * np.arange(cols),
    }
    depths = np.where(random.random(shape) < 0.03, np.nan, random.random(shape).round(2))
    order, turns = random.permutation(3), random.choice([1, -1], 3)
    depth = xr.DataArray(depths, places)[:: turns[0], :: turns[1], :: turns[2]]
    depth = depth.transpose(*np.array(depth.dims)[order])
    form = FORMATS[seed % len(FORMATS)]
    encoding = [
        {"dtype": "f4"},
        {"dtype": "f8", "_FillValue": -9999},
        {"dtype": "i2", "scale_factor": 0.01, "add_offset": 5, "_FillValue": 7},
    ][seed % 3]
    if "4" in form.partition("_")[0]:
        chunks = [int(random.integers(1, size + 1)) for size in depth.shape]
        encoding |= {"zlib": True, "shuffle": seed % 2 == 0, "chunksizes": chunks}
    path, unlimited = tmp_path / "map.nc", ["time"] if order[0] == 0 else []
    depth.to_dataset(name="h").to_netcdf(
        path, format=form, engine="netcdf4", encoding={"h": encoding}, unlimited_dims=unlimited
    )

    with netCDF4.Dataset(path) as file:
        read = file["h"][:].transpose(np.argsort(order))[:: turns[0], :: turns[1], :: turns[2]]
    is_wet = (read >= THRESHOLD).filled(False)
    before = np.array([0, *minutes * 60])[is_wet.argmax(axis=0)]
    result = headstart.plan(slices=path, threshold=THRESHOLD, nodata_means="never", exits="edge")
    assert_array_equal(result.arrival, np.where(is_wet.any(axis=0), before, np.inf))
    assert_array_equal(result.arrival.y, places["y"])
    assert_array_equal(result.arrival.x, places["x"])


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_gdal_writes_a_file_without_coordinates_from_the_bottom_up(tmp_path):
    times, tiff, path = np.arange(6.0).reshape(3, 2), tmp_path / "a.tif", tmp_path / "a.nc"
    with rasterio.open(tiff, "w", width=2, height=3, count=1, dtype="float32") as file:
        file.write(times, 1)
    rasterio.shutil.copy(tiff, path, driver="netCDF")
    result = headstart.ensemble(np.ones((3, 2)), [path], "edge", time_unit="s", cell_size=1)
    assert_array_equal(result.arrival, times)
