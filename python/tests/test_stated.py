"""What a raster says of its values, such as their unit or direction, is read, or doubted."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import xarray as xr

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
    rasterio.shutil.copy(tmp_path / "s.nc", tmp_path / "back.tif", driver="GTiff")
    assert escape(speed=tmp_path / "back.tif") == pytest.approx(60)


def test_a_unit_of_a_whole_netcdf_file_counts_unless_the_variable_has_its_own(tmp_path):
    for own, seconds in (({}, 60), ({"units": "m/s"}, 30 / 1.8)):
        speed = xr.DataArray(np.full((2, 4), 1.8), PLACES, attrs=own)
        xr.Dataset({"v": speed}, attrs={"units": "km/h"}).to_netcdf(tmp_path / "s.nc")
        assert escape(speed=tmp_path / "s.nc") == pytest.approx(seconds, abs=1e-3)


@pytest.mark.parametrize(
    "unit", ["hour of day", "hours UTC", "h after midnight PDT", "h from 13:00"]
)
def test_a_time_of_day_is_no_unit_of_arrival(unit, tmp_path):
    with pytest.warns(UserWarning, match="not a suitable unit"):
        escape(arrival=saved(tmp_path / "a.tif", 13, units=unit), time_unit="h")
    escape(arrival=saved(tmp_path / "a.tif", 13, units="hours after ignition"))


def test_a_valid_range_that_blanks_cells_is_told_of():
    arrival = xr.DataArray(RAMP * 60, PLACES, attrs={"valid_max": 120})
    with pytest.warns(UserWarning, match="if it was rescaled"):
        escape(arrival=arrival, time_unit="s", nodata_means="never")


def test_a_run_with_both_infinity_and_nan_is_doubted(tmp_path):
    values = np.tile([1, 2, np.nan, np.inf], (2, 1))
    for run in (values, saved(tmp_path / "a.tif", values)):
        with pytest.warns(UserWarning, match="both inf and NaN"):
            headstart.ensemble(RAMP + 1, [run], "edge", time_unit="s", cell_size=10)


@pytest.mark.parametrize(("code", "metres"), [(6360, 1200 / 3937), (5715, -1)])
def test_a_vertical_system_in_well_known_text_is_read(code, metres, tmp_path):
    dem = xr.DataArray(RAMP / metres, PLACES).rio.write_crs(f"EPSG:32633+{code}")
    assert escape(dem=dem) == pytest.approx(escape(dem=saved(tmp_path / "z.tif", RAMP)))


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


def test_the_units_of_several_bands_count_only_if_they_are_alike(tmp_path):
    def file(*units):
        speed = xr.DataArray(np.full((2, 4), 1.8), PLACES, attrs={"units": list(units)})
        speed.to_netcdf(tmp_path / "s.nc")
        return tmp_path / "s.nc"

    assert escape(speed=file("km/h", "km/h")) == pytest.approx(60)
    with pytest.warns(UserWarning, match="is not applied"):
        escape(speed=file("m", "km/h"))
