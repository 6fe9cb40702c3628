"""Tables, shapes and plain values, as pandas and GeoPandas hold them, are read, or doubted."""

import geopandas
import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import shapely
import xarray as xr

import headstart
from strip import PLACES, WALK, escape, saved


def test_a_table_of_places_beside_a_layer_is_told_of(tmp_path):
    path, place = tmp_path / "people.gpkg", WALK["from_"]
    geopandas.GeoSeries([shapely.Point(place)], crs=32633).to_file(path, layer="homes")
    options = {"walkable": saved(tmp_path / "f.tif", 1), "exits": "edge", "people": path}
    pyogrio.write_dataframe(pd.DataFrame({"style": ["red"]}), path, layer="styles")
    assert len(headstart.plan(**options).people) == 1
    pyogrio.write_dataframe(pd.DataFrame([place], columns=["x", "y"]), path, layer="guests")
    with pytest.warns(UserWarning, match="guests"):
        headstart.plan(**options)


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


@pytest.mark.filterwarnings("ignore:the shift between")
def test_a_frame_with_its_own_shift_does_not_lose_a_reversed_axis(tmp_path):
    system = "+proj=tmerc +axis=wnu +lon_0=15 +ellps=intl +towgs84=-87,-98,-121"
    home = geopandas.GeoSeries([shapely.Point(WALK["from_"])], crs=32633).to_crs(system)
    with pytest.raises(ValueError, match="projection of one is not known"):
        headstart.plan(walkable=saved(tmp_path / "floor.tif", 1), people=home, exits="edge")


@pytest.mark.filterwarnings("ignore:the shift between")
@pytest.mark.parametrize(
    "system",
    [
        "+proj=laea +lat_0=45 +lon_0=10 +R=6370997 +towgs84=0,0,0",
        "+proj=laea +lat_0=45 +lon_0=10 +R_A +ellps=intl +towgs84=-87,-98,-121",
        "+proj=utm +zone=33 +ellps=GRS80 +towgs84=-199.87,74.79,246.62",
        "+proj=longlat +ellps=bessel +towgs84=577,90,463,5.1,1.5,5.3,2.4",
    ],
)
def test_a_shift_in_wkt_2_is_not_overruled_by_the_maps_datum(tmp_path, system):
    home = geopandas.GeoSeries([shapely.Point(WALK["from_"])], crs=32633).to_crs(system)
    place = home.to_crs(32633)[0]
    (tmp_path / "home.csv").write_text(f"x,y\n{home[0].x},{home[0].y}\n")
    (tmp_path / "home.prj").write_text(home.crs.to_wkt())
    study = {"walkable": saved(tmp_path / "floor.tif", 1), "exits": "edge", "crs": "EPSG:32633"}
    for people in (home, tmp_path / "home.csv"):
        assert headstart.plan(people=people, **study).people.geometry[0].distance(place) < 0.1


def test_an_array_of_shapes_keeps_its_system(tmp_path):
    home = geopandas.GeoSeries([shapely.Point(WALK["from_"])], crs=32633).to_crs(4326)
    floor = saved(tmp_path / "floor.tif", 1)
    people = headstart.plan(walkable=floor, people=home.values, exits="edge").people
    assert people.geometry[0].distance(shapely.Point(WALK["from_"])) < 0.1


def test_a_place_is_no_layer():
    with pytest.raises(TypeError, match="expected a path or a layer"):
        escape(closed=(1, 2))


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
