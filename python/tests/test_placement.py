"""Where a layer lies, by its coordinates and its system, is read, or doubted."""

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
import rioxarray
import shapely
import xarray as xr
from rasterio.transform import Affine

import headstart
from strip import PLACES, RAMP, UPRIGHT, escape, saved


def test_bare_axes_beside_a_curved_grid_are_doubted(tmp_path):
    lon, lat = np.meshgrid(15 + 0.001 * np.arange(4) ** 2, [45.001, 45])
    places = {"x": range(4), "y": range(2)}
    places["lon"] = (("y", "x"), lon, {"units": "degrees_east"})
    places["lat"] = (("y", "x"), lat, {"units": "degrees_north"})
    xr.DataArray(np.ones((2, 4)), places, ("y", "x"), "floor").to_netcdf(tmp_path / "f.nc")
    with pytest.warns(UserWarning, match="no place"), pytest.warns(match="may only count"):
        headstart.plan(walkable=tmp_path / "f.nc", exits="edge", crs=32633)


@pytest.mark.filterwarnings("ignore:.*datums")
def test_geojson_that_takes_another_datum_is_doubted(tmp_path):
    home = geopandas.GeoSeries([shapely.Point(400015, 5000010)], crs=32633).to_crs(4230)
    (people := tmp_path / "p.geojson").write_text(home.set_crs(None, allow_override=True).to_json())
    with pytest.warns(UserWarning, match="usually in WGS 84"):
        headstart.plan(walkable=saved(tmp_path / "f.tif", 1), exits="edge", people=people, crs=4230)


def test_coordinates_that_are_not_in_the_middle_of_their_bounds_are_doubted(tmp_path):
    edges = PLACES["x"] - 5.0
    places = PLACES | {"x": ("x", edges, {"bounds": "x_bnds"})}
    bounds = (("x", "end"), np.stack([edges, edges + 10], axis=1))
    xr.Dataset({"v": (("y", "x"), RAMP * 0 + 1), "x_bnds": bounds}, places).to_netcdf(
        tmp_path / "v.nc"
    )
    with pytest.warns(UserWarning, match="x_bnds says otherwise"):
        headstart.plan(walkable=tmp_path / "v.nc", exits="edge")


@pytest.mark.filterwarnings("ignore:.*(true metres|datums|edge of|does not cover)")
def test_longitudes_under_a_projection_are_on_its_datum(tmp_path):
    places = {"lat": 36 - 0.001 * np.arange(9), "lon": 139.8 + 0.001 * np.arange(9)}
    times = xr.DataArray(np.arange(81.0).reshape(9, 9), places, name="t")
    found = []
    for code in (4301, 30169):
        mapping = ((), 0, {"crs_wkt": rasterio.CRS.from_epsg(code).to_wkt()})
        xr.Dataset({"t": times, "crs": mapping}).to_netcdf(path := tmp_path / f"{code}.nc")
        found.append(headstart.plan(arrival=path, time_unit="s", exits="edge", crs=32654))
    xr.testing.assert_allclose(found[0].arrival.x, found[1].arrival.x)


def test_a_rotation_that_gdal_drops_from_the_coordinates_is_doubted(tmp_path):
    saved(tmp_path / "r.tif", 1, UPRIGHT @ Affine.rotation(3))
    rasterio.shutil.copy(tmp_path / "r.tif", tmp_path / "r.nc", driver="netCDF")
    with pytest.warns(UserWarning, match="GeoTransform is rotated"):
        headstart.plan(walkable=tmp_path / "r.nc", exits="edge")


def test_later_arrays_must_agree_even_if_the_first_has_no_coordinates():
    speed, arrival = xr.DataArray(RAMP + 1, dims=("y", "x")), xr.DataArray(RAMP, PLACES)
    with pytest.raises(ValueError, match="coordinates are not those"):
        headstart.deadline(speed, arrival[::-1], arrival > 2, cell_size=10)


def test_a_cell_size_must_fit_the_files_and_the_coordinates(tmp_path):
    run = saved(tmp_path / "a.tif", 9, Affine(1e-4, 0, 15, 0, -1e-4, 45), "EPSG:4326")
    headstart.ensemble(RAMP + 1, [run], "edge", time_unit="s", cell_size=(7.9, 11.1))
    with pytest.warns(UserWarning, match="wider than cell_size"):
        headstart.ensemble(RAMP + 1, [run], "edge", time_unit="s", cell_size=1e-4)
    in_km = {"y": [0.01, 0], "x": ("x", RAMP[0] / 100, {"units": "km"})}
    with pytest.raises(ValueError, match="is in km"):
        headstart.deadline(xr.DataArray(RAMP + 1, in_km, ("y", "x")), None, "edge", cell_size=0.01)


def test_a_cropped_array_without_coordinates_is_doubted(tmp_path):
    with rioxarray.open_rasterio(saved(tmp_path / "a.tif", 1), parse_coordinates=False) as floor:
        headstart.plan(walkable=floor, exits="edge")
        with pytest.warns(UserWarning, match="ignores any slicing"):
            headstart.plan(walkable=floor[:, :, 1:], exits="edge")


def test_netcdf_coordinates_may_have_a_factor(tmp_path):
    places = {key: (key, [0.005, 0.015], {"units": "1000 m"}) for key in "yx"}
    xr.DataArray(np.ones((2, 2)), places, name="floor").to_netcdf(tmp_path / "f.nc")
    with pytest.warns(UserWarning, match="converted to metres"):
        result = headstart.plan(walkable=tmp_path / "f.nc", exits="edge", crs="local")
    assert result.summary["map"]["cell_width_m"] == pytest.approx(10)


def test_a_raster_without_a_system_beside_one_that_has_one(tmp_path):
    with pytest.warns(UserWarning, match="confirm that with --crs"):
        escape(walkable=saved(tmp_path / "f.tif", 1), dem=saved(tmp_path / "z.tif", 0, crs=None))


def test_x_is_x_in_any_case():
    speed, times = xr.DataArray(np.ones((2, 2)), dims=("y", "x")), np.array([[5.0, 9], [7, 9]])
    arrival = xr.DataArray(times.T, dims=("X", "Y"))
    assert (headstart.deadline(speed, arrival, "edge") == times).all()


def test_coordinates_that_only_count_cells_are_doubted(tmp_path):
    counts = {"y": ("y", [0, 1], {"axis": "Y"}), "x": ("x", [0, 1, 2, 3], {"axis": "X"})}
    times = xr.DataArray(RAMP + 99, counts, name="t", attrs={"units": "s"})
    times.to_netcdf(tmp_path / "plan.nc")
    (tmp_path / "map.txt").write_text("J..E\n....\n")
    with pytest.warns(UserWarning, match="upside down"):
        headstart.plan(walkable=tmp_path / "map.txt", arrival=tmp_path / "plan.nc")

    lon, lat = np.meshgrid(15 + 0.001 * np.arange(4), [0.001, 0.002])
    times.assign_coords(lon=(times.dims, lon), lat=(times.dims, lat)).to_netcdf(tmp_path / "a.nc")
    with pytest.warns(UserWarning, match=r"metres|hazard"):
        result = headstart.plan(arrival=tmp_path / "a.nc", exits="edge", unknown="walk")
    assert result.summary["map"]["cell_width_m"] > 100


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_a_tiff_that_has_lost_its_place_is_doubted(tmp_path):
    bare = saved(tmp_path / "z.tif", RAMP, transform=None, crs=None)
    with pytest.warns(UserWarning, match="may be upside down"):
        escape(walkable=saved(tmp_path / "f.tif", 1), dem=bare)


def test_lines_in_degrees_are_not_taken_for_metres():
    road = geopandas.GeoSeries([shapely.LineString([(15, 45), (15.01, 45)])])
    with pytest.raises(ValueError, match="look like degrees"):
        headstart.plan(roads=road, exits=(15, 45))


def test_metres_that_gdal_calls_degrees_are_refused(tmp_path):
    local = saved(tmp_path / "a.tif", 60, Affine(250, 0, -500, 0, -500, 500), crs=None)
    rasterio.shutil.copy(local, tmp_path / "a.nc", driver="netCDF")
    with pytest.raises(ValueError, match="marked as a latitude"):
        escape(walkable=saved(tmp_path / "g.tif", 1), arrival=tmp_path / "a.nc", time_unit="s")


@pytest.mark.parametrize("code", [2227, 3857])
def test_a_resolution_that_is_not_in_true_metres_is_doubted(code):
    rate = xr.DataArray(np.ones((2, 4)), PLACES).rio.write_crs(code)
    with pytest.warns(UserWarning, match="may be in feet"):
        headstart.spread(rate, (0, 0), cell_size=rate.rio.resolution())


def test_people_whose_longitudes_run_to_360(tmp_path):
    floor = saved(tmp_path / "floor.tif", 1, crs="EPSG:32610")
    west, north = pyproj.Transformer.from_crs(32610, 4326, always_xy=True).transform(
        400010, 5000015
    )
    cells = Affine(5e-5, 0, west + 360, 0, -4e-5, north)
    people = saved(tmp_path / "people.tif", 2, cells, "EPSG:4326")
    counts = headstart.plan(walkable=floor, people=people, exits="edge").summary["counts"]
    assert counts["people"]["escapes"] == 16


def test_degrees_that_are_labelled_as_metres(tmp_path):
    ground = saved(tmp_path / "g.tif", 1, Affine(5e-4, 0, -123.9, 0, -5e-4, 46))
    with pytest.warns(UserWarning, match="look like degrees"):
        headstart.plan(walkable=ground, exits="edge")


def test_two_grid_mappings_with_no_link_to_either_must_agree(tmp_path):
    def file(old):
        mappings = {
            name: ((), 0, {"crs_wkt": rasterio.CRS.from_epsg(code).to_wkt()})
            for name, code in (("crs", old), ("spatial_ref", 32633))
        }
        xr.DataArray(np.ones((2, 4)), PLACES | mappings, ("y", "x")).to_netcdf(tmp_path / "s.nc")
        return tmp_path / "s.nc"

    assert escape(speed=file(32633)) == 30
    with pytest.raises(ValueError, match="different coordinate systems"):
        escape(speed=file(23033))


def test_a_system_that_programs_compute_differently_is_doubted_or_refused(tmp_path):
    home = geopandas.GeoDataFrame(geometry=[shapely.Point(400005, 5000005)], crs=32633)
    study = {"speed": saved(tmp_path / "s.tif", 1), "exits": "edge"}
    with pytest.warns(UserWarning, match="kilometres apart"):
        headstart.plan(people=home.to_crs(3973), **study)
    with pytest.raises(ValueError, match="cannot convert"):
        headstart.plan(people=home.to_crs("+proj=merc +R_A +datum=WGS84"), **study)


@pytest.mark.filterwarnings("ignore:.*(misstates|not in true metres)")
@pytest.mark.parametrize(
    ("terms", "lat", "name"),
    [
        ("stere +lat_0=90 +lat_ts=70", 71, "s.tif"),
        ("stere +lat_0=-90 +lat_ts=-70", -71, "s.tif"),
        ("stere +lat_0=90 +k=0.994", 80, "s.tif"),
        ("eqdc +lat_0=40 +lat_1=42 +lat_2=48", 45, "s.tif"),
        ("tmerc +lat_0=40 +x_0=500000 +units=us-ft", 45, "s.nc"),
    ],
)
def test_a_custom_system_in_keys_or_in_cf_terms(terms, lat, name, tmp_path):
    system = pyproj.CRS(f"+proj={terms} +lon_0=14 +datum=WGS84")
    x, y = pyproj.Proj(system)(15, lat)
    if name == "s.tif":
        saved(tmp_path / name, 1, Affine(10, 0, x - 5, 0, -10, y + 5), system)
    else:
        mapping = {key: it for key, it in system.to_cf().items() if key != "crs_wkt"}
        feet = {"units": "US_survey_foot"}
        places = {"y": ("y", [y, y - 10], feet), "x": ("x", [x, x + 10], feet)}
        speed = xr.DataArray(np.ones((2, 2)), places | {"crs": ((), 0, mapping)}, ("y", "x"))
        speed.to_netcdf(tmp_path / name)
    home = geopandas.GeoDataFrame(geometry=[shapely.Point(15, lat)], crs=4326)
    people = headstart.plan(speed=tmp_path / name, people=home, exits="edge").people
    assert (people["x"][0], people["y"][0]) == pytest.approx((x, y), abs=0.1)
