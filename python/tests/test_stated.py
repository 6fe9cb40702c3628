"""What GDAL, netCDF4 and GeoPandas write of units, directions and lists is read, or doubted."""

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import rasterio
import rasterio.shutil
import rioxarray
import shapely
import xarray as xr
from rasterio.transform import Affine

import headstart
from strip import PLACES, RAMP, UPRIGHT, WALK, escape, saved


def test_a_unit_is_read_under_any_key_but_not_with_a_factor(tmp_path):
    for key in ("Units", "unit", "UNIT"):
        speed = saved(tmp_path / "s.tif", 1.8, **{key: "km/h"})
        assert escape(speed=speed) == pytest.approx(60)
    with pytest.warns(UserWarning, match="is not applied"):
        escape(speed=saved(tmp_path / "s.tif", 2, units="0.1 m s-1"))


def test_heights_that_count_downwards_are_turned_over(tmp_path):
    uphill = escape(dem=saved(tmp_path / "z.tif", RAMP))
    depths = xr.DataArray(-RAMP, PLACES, name="z", attrs={"positive": "down"})
    depths.to_netcdf(tmp_path / "z.nc")
    coded = saved(tmp_path / "d.tif", -RAMP, crs="EPSG:32633+5715")
    for dem in (tmp_path / "z.nc", coded):
        assert escape(dem=dem) == uphill
    with pytest.warns(UserWarning, match="turned over"):
        assert escape(dem=depths) == uphill


def test_a_unit_that_may_have_outlived_arithmetic_is_doubted():
    hours = xr.DataArray(RAMP + 1, PLACES, attrs={"units": "h"})
    with pytest.warns(UserWarning, match="if you have converted it"):
        escape(arrival=hours)
    assert escape(arrival=hours, time_unit="h") == pytest.approx(30 / 1.1, abs=1e-3)
    with pytest.warns(UserWarning, match="are not read"):
        escape(speed=xr.DataArray(np.ones((2, 4)), PLACES), delay=hours[0, 0])


def test_a_unit_survives_gdals_conversion_to_netcdf(tmp_path):
    speed = xr.DataArray(np.full((2, 4), 1.8), PLACES, attrs={"units": "km/h"})
    speed.rio.write_crs(32633).rio.to_raster(tmp_path / "s.tif")
    rasterio.shutil.copy(tmp_path / "s.tif", tmp_path / "s.nc", driver="netCDF")
    assert escape(speed=tmp_path / "s.nc") == pytest.approx(60)


def test_bare_axes_beside_a_curved_grid_are_doubted(tmp_path):
    lon, lat = np.meshgrid(15 + 0.001 * np.arange(4) ** 2, [45.001, 45])
    places = {"x": range(4), "y": range(2)}
    places["lon"] = (("y", "x"), lon, {"units": "degrees_east"})
    places["lat"] = (("y", "x"), lat, {"units": "degrees_north"})
    xr.DataArray(np.ones((2, 4)), places, ("y", "x"), "floor").to_netcdf(tmp_path / "f.nc")
    with pytest.warns(UserWarning, match="no place"), pytest.warns(match="may only count"):
        headstart.plan(walkable=tmp_path / "f.nc", exits="edge", crs=32633)


@pytest.mark.parametrize(
    "unit", ["hour of day", "hours UTC", "h after midnight PDT", "h from 13:00"]
)
def test_a_time_of_day_is_no_unit_of_arrival(unit, tmp_path):
    with pytest.warns(UserWarning, match="not a suitable unit"):
        escape(arrival=saved(tmp_path / "a.tif", 13, units=unit), time_unit="h")
    escape(arrival=saved(tmp_path / "a.tif", 13, units="hours after ignition"))


@pytest.mark.filterwarnings("ignore:.*datums")
def test_geojson_that_takes_another_datum_is_doubted(tmp_path):
    home = geopandas.GeoSeries([shapely.Point(400015, 5000010)], crs=32633).to_crs(4230)
    (people := tmp_path / "p.geojson").write_text(home.set_crs(None, allow_override=True).to_json())
    with pytest.warns(UserWarning, match="usually in WGS 84"):
        headstart.plan(walkable=saved(tmp_path / "f.tif", 1), exits="edge", people=people, crs=4230)


def test_a_table_of_places_beside_a_layer_is_told_of(tmp_path):
    path, place = tmp_path / "people.gpkg", WALK["from_"]
    geopandas.GeoSeries([shapely.Point(place)], crs=32633).to_file(path, layer="homes")
    options = {"walkable": saved(tmp_path / "f.tif", 1), "exits": "edge", "people": path}
    pyogrio.write_dataframe(pd.DataFrame({"style": ["red"]}), path, layer="styles")
    assert len(headstart.plan(**options).people) == 1
    pyogrio.write_dataframe(pd.DataFrame([place], columns=["x", "y"]), path, layer="guests")
    with pytest.warns(UserWarning, match="guests"):
        headstart.plan(**options)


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


def test_a_valid_range_that_blanks_cells_is_told_of():
    arrival = xr.DataArray(RAMP * 60, PLACES, attrs={"valid_max": 120})
    with pytest.warns(UserWarning, match="if it was rescaled"):
        escape(arrival=arrival, time_unit="s", nodata_means="never")


@pytest.mark.parametrize("kind", [list, tuple, set, np.array])
def test_a_list_of_tags_is_read_in_any_container(kind):
    line = shapely.LineString([WALK["from_"], WALK["exits"]])
    onwards = shapely.LineString([WALK["exits"], (400099, 5000005)])
    tags = {"access": [kind(["private", "no"]), None]}
    roads = geopandas.GeoDataFrame(tags, geometry=[line, onwards], crs=32633)
    result = headstart.plan(roads=roads, from_=WALK["from_"], exits=(400099, 5000005))
    assert list(result.people["status"]) == ["no_route"]


def test_columns_of_coordinates_beside_shapes_are_told_of(tmp_path):
    people = geopandas.GeoDataFrame({"a": [1], "b": [2]}, geometry=[shapely.Point(WALK["from_"])])
    floor = saved(tmp_path / "floor.tif", 1)
    with pytest.warns(UserWarning, match="<people> states no coordinate system"):
        headstart.plan(walkable=floor, exits="edge", people=people)
    people = people.set_crs(32633)
    with pytest.warns(UserWarning, match="--y-column are not used"):
        headstart.plan(walkable=floor, people=people, x_column="a", y_column="b", exits="edge")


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


def test_a_run_with_both_infinity_and_nan_is_doubted(tmp_path):
    values = np.tile([1, 2, np.nan, np.inf], (2, 1))
    for run in (values, saved(tmp_path / "a.tif", values)):
        with pytest.warns(UserWarning, match="both inf and NaN"):
            headstart.ensemble(RAMP + 1, [run], "edge", time_unit="s", cell_size=10)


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


@pytest.mark.parametrize(("code", "metres"), [(6360, 1200 / 3937), (5715, -1)])
def test_a_vertical_system_in_well_known_text_is_read(code, metres, tmp_path):
    dem = xr.DataArray(RAMP / metres, PLACES).rio.write_crs(f"EPSG:32633+{code}")
    assert escape(dem=dem) == pytest.approx(escape(dem=saved(tmp_path / "z.tif", RAMP)))


def test_a_raster_without_a_system_beside_one_that_has_one(tmp_path):
    with pytest.warns(UserWarning, match="confirm that with --crs"):
        escape(walkable=saved(tmp_path / "f.tif", 1), dem=saved(tmp_path / "z.tif", 0, crs=None))


def test_what_xarray_leaves_stale_or_unapplied_is_doubted(tmp_path):
    speed = xr.DataArray(RAMP + 1, PLACES)
    with pytest.warns(UserWarning, match="is it stale"):
        headstart.deadline(speed, None, "edge", cell_size=(2, -2))
    with pytest.warns(UserWarning, match="outside its valid range"):
        headstart.deadline(speed.assign_attrs(valid_max=3), None, "edge", cell_size=10)
    with pytest.warns(UserWarning, match="speed_kmh"):
        escape(speed=speed.assign_attrs(long_name="speed_kmh") / 2)
    with pytest.raises(ValueError, match="different scales"):
        escape(speed=speed.assign_attrs(scales=(1, 0.1)))


def test_x_is_x_in_any_case():
    speed, times = xr.DataArray(np.ones((2, 2)), dims=("y", "x")), np.array([[5.0, 9], [7, 9]])
    arrival = xr.DataArray(times.T, dims=("X", "Y"))
    assert (headstart.deadline(speed, arrival, "edge") == times).all()


@pytest.mark.filterwarnings("ignore:the shift between")
def test_a_frame_keeps_its_own_shift_and_its_tags(tmp_path):
    system = "+proj=utm +zone=33 +ellps=intl +towgs84=-87,-98,-121"
    home = geopandas.GeoSeries([shapely.Point(WALK["from_"])], crs=32633).to_crs(system)
    floor = saved(tmp_path / "floor.tif", 1)
    bound = pyproj.crs.BoundCRS.from_json_dict(home.crs.to_json_dict())
    for frame in (home, home.set_crs(None, allow_override=True).set_crs(bound)):
        people = headstart.plan(walkable=floor, people=frame, exits="edge").people
        assert people.geometry[0].distance(shapely.Point(WALK["from_"])) < 0.1
    line = shapely.LineString([WALK["from_"], WALK["exits"]])
    roads = geopandas.GeoDataFrame(
        {"tags": [{"maxspeed": np.int64(18), "oneway": "no"}]}, geometry=[line], crs=32633
    )
    assert escape(roads=roads, by="car") == pytest.approx(6)


def test_an_array_of_shapes_keeps_its_system(tmp_path):
    home = geopandas.GeoSeries([shapely.Point(WALK["from_"])], crs=32633).to_crs(4326)
    floor = saved(tmp_path / "floor.tif", 1)
    people = headstart.plan(walkable=floor, people=home.values, exits="edge").people
    assert people.geometry[0].distance(shapely.Point(WALK["from_"])) < 0.1


def noted(path, **tags):
    items = "".join(f'<MDI key="{key}">{value}</MDI>' for key, value in tags.items())
    sidecar = f"<PAMDataset><Metadata>{items}</Metadata></PAMDataset>"
    path.with_suffix(".tif.aux.xml").write_text(sidecar)
    return path


def test_a_bands_unit_comes_before_the_sidecars_unit_of_the_file(tmp_path):
    heights = saved(tmp_path / "heights.tif", RAMP, units="m")
    uphill = escape(dem=heights)
    assert escape(dem=noted(heights, UNITS="feet")) == uphill


def test_a_drawing_in_a_tiff_is_doubted(tmp_path):
    drawing = saved(tmp_path / "plan.tif", [[0, 40, 200, 255], [255] * 4])
    with pytest.warns(UserWarning, match="even grey walls"):
        headstart.plan(walkable=drawing, exits="edge")


def test_a_geotiff_of_depths_is_turned_over(tmp_path):
    uphill = escape(dem=saved(tmp_path / "heights.tif", RAMP))
    assert escape(dem=saved(tmp_path / "tagged.tif", -RAMP, positive="down")) == uphill
    assert escape(dem=noted(saved(tmp_path / "noted.tif", -RAMP), positive="down")) == uphill
    assert escape(dem=saved(tmp_path / "copy.tif", -RAMP, standard_name="depth")) == uphill
    both = saved(tmp_path / "both.tif", RAMP, standard_name="depth", positive="up")
    assert escape(dem=both) == uphill
    named = xr.DataArray(-RAMP, PLACES, name="z", attrs={"standard_name": "depth"})
    named.rio.write_crs(32633).to_netcdf(tmp_path / "named.nc")
    assert escape(dem=tmp_path / "named.nc") == uphill
    for code, unit in [(5612, 1), (9287, 1), (6358, 0.3048006)]:
        depths = saved(tmp_path / f"{code}.tif", -RAMP / unit, crs=f"EPSG:32633+{code}")
        assert escape(dem=depths) == pytest.approx(uphill)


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


@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:32633+5703"])
def test_a_scale_and_an_offset_count_with_a_vertical_system_too(tmp_path, crs):
    path, shape = tmp_path / "arrival.tif", {"width": 4, "height": 2, "count": 1, "dtype": "int16"}
    with rasterio.open(path, "w", crs=crs, transform=UPRIGHT, **shape) as file:
        file.scales, file.offsets, file.units = [0.1], [7], ["s"]
        file.write(1000 + 10 * RAMP, 1)
    people = headstart.plan(arrival=path, speed=1, **WALK).people
    assert people["deadline_s"][0] == pytest.approx(110 - 30)


@pytest.mark.parametrize(("vertical", "unit"), [("+6360", "m"), ("+5703", "ft"), ("", "ft")])
def test_two_units_of_height_are_told_of(vertical, unit, tmp_path):
    dem = saved(tmp_path / "dem.tif", RAMP, crs=f"EPSG:32633{vertical}", units=unit)
    with pytest.warns(UserWarning, match="different units"):
        doubted = escape(dem=dem)
    assert escape(dem=dem, dem_unit=unit) == doubted


def test_a_vertical_system_in_a_sidecar_is_read(tmp_path):
    text = rasterio.CRS.from_string("EPSG:32633+5715").to_wkt()
    (tmp_path / "d.tif.aux.xml").write_text(f"<PAMDataset><SRS>{text}</SRS></PAMDataset>")
    uphill = escape(dem=saved(tmp_path / "z.tif", RAMP))
    assert escape(dem=saved(tmp_path / "d.tif", -RAMP)) == uphill


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_a_tiff_that_has_lost_its_place_is_doubted(tmp_path):
    bare = saved(tmp_path / "z.tif", RAMP, transform=None, crs=None)
    with pytest.warns(UserWarning, match="may be upside down"):
        escape(walkable=saved(tmp_path / "f.tif", 1), dem=bare)


def test_a_place_is_no_layer():
    with pytest.raises(TypeError, match="expected a path or a layer"):
        escape(closed=(1, 2))


def test_lines_in_degrees_are_not_taken_for_metres():
    road = geopandas.GeoSeries([shapely.LineString([(15, 45), (15.01, 45)])])
    with pytest.raises(ValueError, match="look like degrees"):
        headstart.plan(roads=road, exits=(15, 45))


def test_a_drawing_that_has_been_given_a_place_is_still_doubted(tmp_path):
    scan = saved(tmp_path / "scan.tif", [[0, 0, 0, 0], [246, 30, 246, 246]])
    with pytest.warns(UserWarning, match="looks like a drawing"):
        escape(walkable=scan)
    shape = {"width": 4, "height": 2, "count": 1, "dtype": "uint8", "crs": 32633}
    with rasterio.open(tmp_path / "plan.tif", "w", transform=UPRIGHT, **shape) as file:
        file.write(np.array([[0, 0, 0, 0], [1, 2, 1, 1]]), 1)
        file.write_colormap(1, {0: (99, 99, 99), 1: (255, 255, 255), 2: (0, 0, 0)})
    with pytest.warns(UserWarning, match="not its colours"):
        escape(walkable=tmp_path / "plan.tif")


def test_metres_that_gdal_calls_degrees_are_refused(tmp_path):
    local = saved(tmp_path / "a.tif", 60, Affine(250, 0, -500, 0, -500, 500), crs=None)
    rasterio.shutil.copy(local, tmp_path / "a.nc", driver="netCDF")
    with pytest.raises(ValueError, match="marked as a latitude"):
        escape(walkable=saved(tmp_path / "g.tif", 1), arrival=tmp_path / "a.nc", time_unit="s")


@pytest.mark.parametrize(
    ("layer", "attrs", "words"),
    [
        ("people", {"valid_range": [0, 2]}, "counts as nobody"),
        ("people", {"units": "persons/acre"}, "is not applied"),
        ("people", {"units": "1e3 persons"}, "is not applied"),
        ("dem", {"long_name": "bathymetry depth"}, "suggests depths"),
        ("dem", {"long_name": "bed level (positive downward)"}, "suggests depths"),
    ],
)
def test_attributes_that_may_hide_heads_or_turn_slopes(layer, attrs, words, tmp_path):
    values = xr.DataArray(RAMP, PLACES, name="z", attrs=attrs).rio.write_crs(32633)
    values.to_netcdf(tmp_path / "z.nc")
    with pytest.warns(UserWarning, match=words):
        escape(walkable=saved(tmp_path / "g.tif", 1), **{layer: tmp_path / "z.nc"})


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


def test_a_cell_size_that_states_another_unit():
    size = xr.DataArray(0.03, attrs={"units": "km"})
    with pytest.warns(UserWarning, match="cell_size: its units are 'km'"):
        headstart.spread(np.ones((2, 4)), (0, 0), cell_size=size)


@pytest.mark.parametrize(("name", "attrs"), [("s", {"long_name": "pace (km/h)"}), ("v_kmh", {})])
def test_gdal_keeps_the_names_of_a_variable(name, attrs, tmp_path):
    speed = xr.DataArray(np.full((2, 4), 1.8), PLACES, name=name, attrs=attrs)
    speed.rio.write_crs(32633).rio.write_coordinate_system().to_netcdf(tmp_path / "s.nc")
    rasterio.shutil.copy(tmp_path / "s.nc", tmp_path / "s.tif", driver="GTiff")
    with pytest.warns(UserWarning, match="suggests another unit"):
        escape(speed=tmp_path / "s.tif")


def test_a_second_marker_of_nodata_is_known(tmp_path):
    times = xr.DataArray(RAMP * 100.0, PLACES, name="t", attrs={"missing_value": 0.0})
    times.rio.write_crs(32633).to_netcdf(tmp_path / "t.nc")
    with xr.open_dataarray(tmp_path / "t.nc", decode_coords="all") as opened:
        for arrival in (tmp_path / "t.nc", opened):
            with pytest.warns(UserWarning, match="declares 0 as nodata"):
                escape(arrival=arrival, time_unit="s", nodata_means="never")


def test_nodata_that_rounding_has_changed(tmp_path):
    run = np.where(RAMP > 0, 900, 10_000)
    for given in (run, saved(tmp_path / "run.tif", run)):
        with pytest.warns(UserWarning, match="matches no cell"):
            headstart.ensemble(
                np.ones((2, 4)), [given], "edge", time_unit="s", cell_size=10, nodata=9999
            )


def test_a_response_whose_columns_have_no_names():
    response = pd.DataFrame([[pd.Timedelta("20min"), 1.0]])
    ground = xr.DataArray(np.ones((2, 4)), PLACES).rio.write_crs(32633)
    result = headstart.plan(walkable=ground, horizon="10min", response=response, **WALK)
    assert result.people["escape_chance"][0] == 0


@pytest.mark.parametrize(
    ("keyword", "words"),
    [({"delay": np.datetime64("2020")}, "datetime64"), ({"refuges": (0, 0, 9, 9)}, "4 numbers")],
)
def test_a_date_is_no_delay_and_bounds_are_no_place(keyword, words):
    with pytest.raises(TypeError, match=words):
        escape(**keyword)


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
def test_a_stated_unit_that_the_name_belies(tmp_path):
    with pytest.warns(UserWarning, match="suggests another unit"):
        escape(arrival=saved(tmp_path / "arrival_seconds.tif", 20, units="minutes"))
    slices = [saved(tmp_path / f"depth_m_{time}.tif", 0.2, units="ft") for time in (0, 60)]
    with pytest.warns(UserWarning, match="suggests another unit"):
        escape(slices=slices, threshold="0.1m", time_unit="s")


@pytest.mark.filterwarnings("ignore:.*reaches no cell")
def test_water_levels_are_no_depths(tmp_path):
    slices = [saved(tmp_path / f"{time}.tif", -1.5, long_name="water_level") for time in (0, 60)]
    with pytest.warns(UserWarning, match="suggests water levels"):
        escape(slices=slices, threshold=0.3, time_unit="s")


def test_degrees_that_are_labelled_as_metres(tmp_path):
    ground = saved(tmp_path / "g.tif", 1, Affine(5e-4, 0, -123.9, 0, -5e-4, 46))
    with pytest.warns(UserWarning, match="look like degrees"):
        headstart.plan(walkable=ground, exits="edge")
