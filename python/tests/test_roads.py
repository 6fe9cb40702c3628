"""`plan` on a network of roads."""

import geopandas
import pandas
import pytest
import rioxarray  # noqa: F401
import xarray
from shapely import LineString, Point, box

import headstart


@pytest.mark.filterwarnings("ignore:.*gates and other barriers")
def test_an_osmnx_frame_of_edges_is_driven_as_it_is_tagged():
    a, b, c = (500000, 4000000), (500100, 4000000), (500200, 4000000)
    edges = geopandas.GeoDataFrame(
        {
            "highway": [["residential", "tertiary"], "residential", "primary"],
            "maxspeed": [["36", "50"], ["50", "36"], None],
            "name": [["Elm", "Oak"], "Elm", "High Street"],
            "oneway": [False, False, True],
            "reversed": [False, [False, True], False],
        },
        index=pandas.MultiIndex.from_tuples(
            [(1, 2, 0), (2, 1, 0), (2, 3, 0)], names=["u", "v", "key"]
        ),
        geometry=[LineString(ends) for ends in [(a, b), (b, a), (b, c)]],
        crs="EPSG:32610",
    )
    result = headstart.plan(roads=edges, by="car", exits=c, from_=a)
    assert result.people["escape_s"].tolist() == pytest.approx([10 + 100 * 3.6 / 65], abs=1e-3)
    assert result.roads["name"].tolist() == ["Elm / Oak", "High Street"]
    assert result.roads["flow"].tolist() == [1, 1]
    against = headstart.plan(roads=edges, by="car", exits=a, from_=c)
    assert against.people["status"].tolist() == ["no_route"]
    assert against.road_faults["fault"].tolist() == ["fragment"]


@pytest.mark.filterwarnings("ignore:.*in no zone", "ignore:.*too late for 1 person")
def test_each_question_is_a_keyword_and_its_answer_a_frame():
    x, y, crs = 500000, 4000000, "EPSG:32610"
    roads = geopandas.GeoDataFrame(
        {"name": ["Main"]}, geometry=[LineString([(x + 10, y + 50), (x + 390, y + 50)])], crs=crs
    )
    times = [[0.0, 300.0, 600.0, 900.0]] * 2
    places = {"y": [y + 150, y + 50], "x": [x + 50, x + 150, x + 250, x + 350]}
    zones = geopandas.GeoDataFrame(
        {"name": ["West"]}, geometry=[box(x, y, x + 200, y + 100)], crs=crs
    )
    result = headstart.plan(
        roads=roads,
        arrival=xarray.DataArray(times, places, ("y", "x")).rio.write_crs(crs),
        time_unit="s",
        speed=1,
        delay="250s",
        exits=(x + 390, y + 50),
        from_=[(x + 110, y + 50), (x + 250, y + 50)],
        find_refuges=2,
        sites=geopandas.GeoDataFrame(
            {"name": ["Hall"]}, geometry=[Point(x + 130, y + 50)], crs=crs
        ),
        rank_closures=1,
        trigger=True,
        zones=zones,
    )
    assert result.refuge_sites[["name", "saves"]].values.tolist() == [["Hall", 1]]
    assert result.critical_roads[["name", "lost"]].values.tolist() == [["Main", 1]]
    assert result.summary["order_by_s"] == 299
    assert result.trigger.total_bounds.tolist() == [x + 100, y, x + 100, y + 200]
    assert result.zones["name"].tolist() == ["West", "(in no zone)"]
    assert result.zones["order_status"].tolist() == ["already_late", "in_time"]
    assert result.zones.geometry.isna().tolist() == [False, True]


def test_queues_and_a_response_come_back_as_frames():
    a, b = (500000, 4000000), (500100, 4000000)
    road = {"name": ["Elm"], "capacity": [360]}
    study = {
        "roads": geopandas.GeoDataFrame(road, geometry=[LineString([a, b])], crs="EPSG:32610"),
        "people": pandas.DataFrame({"x": [a[0]], "y": [a[1]], "people": [10]}),
        "capacity_attribute": "capacity",
        "speed": 1,
        "exits": b,
        "horizon": 215,
    }
    # They leave after a minute, and then one is out every 10 s from 160 s.
    curve = pandas.DataFrame({"time": pandas.to_timedelta(["1min"]), "share": [1.0]})
    result = headstart.plan(**study, queues="unmanaged", response=curve, seed=7)
    assert "6 of 10 people escape" in repr(result)
    assert result.people["escape_chance"].tolist() == [1]
    assert result.people["queue_status"].tolist() == ["caught"]
    assert (result.caught["people"].sum(), result.bottlenecks["name"][0]) == (4, "Elm")
    managed = headstart.plan(**study, queues="managed")
    assert managed.departures["people"].sum() == managed.summary["queues"]["at_most"] == 10
    assert managed.departure_routes.crs == "EPSG:32610"
