import os
import tracemalloc
import weakref

import dask
import dask.array as da
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import headstart
import plain

SPEED, _, EXITS = plain.scenario(0)
RUNS = np.array([plain.scenario(seed)[1] * 3 for seed in range(7)])
DECLARED = np.where(np.isinf(RUNS), -9999, RUNS)
OPTIONS = {"cell_size": 1, "delay": 4, "moves": 8}


def check(result):
    escapes = [plain.deadline(SPEED, run, EXITS) > 4.001 for run in RUNS]
    assert result.runs == len(RUNS)
    assert_allclose(result.escape_share, np.where(SPEED > 0, np.mean(escapes, axis=0), np.nan))
    assert_allclose(result.deadline, plain.deadline(SPEED, RUNS.min(axis=0), EXITS), atol=1e-9)
    assert_array_equal(result.arrival, RUNS.min(axis=0))


def refilled():
    buffer = np.empty_like(SPEED)
    for run in RUNS:
        buffer[:] = run
        yield buffer


def labelled(stack):
    return xr.DataArray(stack, {"run": range(7), "x": range(11)}, ("run", "y", "x"))


FORMS = {
    "stack": lambda: RUNS,
    "masked stack": lambda: np.ma.masked_equal(DECLARED, -9999),
    "list": lambda: list(RUNS),
    "generator": refilled,
    "generator of xarrays": lambda: map(xr.DataArray, refilled()),
    "dask": lambda: da.from_array(RUNS, chunks=(3, 4, 5)),
    "masked dask": lambda: da.ma.masked_equal(da.from_array(DECLARED), -9999),
    "list of dask": lambda: list(da.from_array(RUNS)),
    "xarray": lambda: labelled(RUNS),
    "undecoded xarray of dask": lambda: labelled(DECLARED).chunk().assign_attrs(_FillValue=-9999),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_runs_gives_the_same_here_and_on_a_cluster(form, client):
    for where in ({"threads": 1}, {"threads": 3}, {"client": client}):
        check(headstart.ensemble(SPEED, form(), EXITS, **OPTIONS, **where))


@pytest.mark.filterwarnings("ignore:.*wider than cell_size")
def test_files_are_read_as_they_declare(write_raster, client, monkeypatch, tmp_path):
    minutes = np.where(np.isinf(RUNS), 255, RUNS / 3).astype(np.uint8)
    for n, run in enumerate(minutes):
        write_raster(f"{n}.tif", run, scale=0.05, nodata=255 if n % 2 else None)
    monkeypatch.chdir(tmp_path)
    for where in (None, client):
        paths, options = [f"{n}.tif" for n in range(7)], {"time_unit": "min", "nodata": 255}
        result = headstart.ensemble(SPEED, paths, EXITS, **OPTIONS, **options, client=where)
        assert_allclose(result.arrival, RUNS.min(axis=0))
        assert_allclose(result.deadline, plain.deadline(SPEED, result.arrival, EXITS), atol=1e-9)


def test_labels_come_back():
    result = headstart.ensemble(SPEED, labelled(RUNS).chunk(), EXITS)
    assert result.escape_share.dims == ("y", "x")
    assert list(result.deadline.coords) == ["x"]


def test_unreached_exits_are_those_of_no_run():
    runs = [[[np.inf, 5, np.inf, np.inf]], [[np.inf, np.inf, np.inf, 1]], [[np.inf, 9, 9, 9]]]
    result = headstart.ensemble([[1, 1, 1, 1]], runs, "unreached", delay=3.5)
    assert_array_equal(result.deadline, [[np.inf, 5, 4, 1]])
    assert_allclose(result.escape_share, [[1, 1, 1, 1 / 3]])


def test_counts_do_not_wrap():
    result = headstart.ensemble([[1]], np.ones((300, 1, 1)), (0, 0))
    assert result.escape_share == 1


def test_mistakes_name_the_run(write_raster, client, tmp_path):
    good = write_raster("good.tif", RUNS[0])
    cut = tmp_path / "cut.tif"
    cut.write_bytes(good.read_bytes()[:600])
    mistakes = [
        ([], ValueError, "runs: expected at least one"),
        (good, TypeError, "runs: .* one path"),
        (7, TypeError, "runs: "),
        (RUNS[0], ValueError, r"runs: expected \(run, row, col\)"),
        ([RUNS[0], RUNS[1].T], ValueError, r"runs\[1\]: expected the ground's shape"),
        (DECLARED[:1], ValueError, r"runs\[0\]: .* cannot be negative"),
        (labelled(RUNS).assign_attrs(scale_factor=0.1), ValueError, "runs: its scale"),
        (labelled(RUNS).chunk().assign_attrs(scale_factor=0.1), ValueError, "runs: its scale"),
        ([good, tmp_path / "lost.tif"], OSError, r"runs\[1\] .*lost.tif"),
        ([cut], OSError, r"runs\[0\] .*cut.tif"),
        (
            [good, write_raster("moved.tif", RUNS[0], left=0)],
            ValueError,
            "runs: .* does not lie on",
        ),
        ([write_raster("two.tif", RUNS[0], count=2)], ValueError, r"runs\[0\] .* 2 bands"),
    ]
    for where in (None, client):
        for runs, error, message in mistakes:
            with pytest.raises(error, match=f"^{message}"):
                headstart.ensemble(SPEED, runs, EXITS, time_unit="s", cell_size=10, client=where)
    with pytest.raises(ValueError, match=r"^time_unit: "):
        headstart.ensemble(SPEED, [good], EXITS)
    with pytest.raises(ValueError, match=r"^cell_size: "):
        headstart.ensemble(SPEED, [good], EXITS, time_unit="s")


def test_files_are_aligned_with_the_grounds_coordinates(write_raster, client):
    runs = [write_raster("run.tif", np.array([[10.0, 20, 30], [40, 50, 60]]))]
    places = {"y": [3_999_995, 3_999_985], "x": [500_005, 500_015, 500_025]}
    speed = xr.DataArray(np.ones((2, 3)), places, ("y", "x"))
    for where in (None, client):

        def arrival(speed, where=where):
            options = {"time_unit": "s", "cell_size": 10, "client": where}
            return headstart.ensemble(speed, runs, "edge", **options).arrival

        assert_array_equal(arrival(speed.sortby("y")), [[40, 50, 60], [10, 20, 30]])
        assert_array_equal(arrival(speed.T), [[10, 40], [20, 50], [30, 60]])
        with pytest.warns(UserWarning, match="does not cover"):
            shifted = arrival(speed.assign_coords(x=speed.x + 5))
        assert_array_equal(shifted, [[10, 20, 0], [40, 50, 0]])
        with pytest.raises(ValueError, match=r"^runs: .*run.tif does not lie on"):
            arrival(speed.assign_coords(x=speed.x + 100))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_files_in_other_systems_are_aligned_as_plan_aligns_them(write_raster, client):
    seconds = np.random.default_rng(0).integers(1, 999, (2, 30, 30)).astype("f4")
    degrees = rasterio.Affine(2e-4, 0, -105.002, 0, -2e-4, 36.146)
    turned = rasterio.Affine(12, 5, 499_850, 5, -12, 4_000_050)
    runs = [
        write_raster("degrees.tif", seconds[0], crs="EPSG:4326", transform=degrees),
        write_raster("turned.tif", seconds[1], transform=turned),
    ]
    ground = write_raster("speed.tif", np.ones((8, 9), "f4"))
    speed = rioxarray.open_rasterio(ground).squeeze("band", drop=True)
    expected = headstart.plan(speed=ground, arrival=runs, time_unit="s", exits="edge", delay=60)
    assert len(np.unique(expected.arrival)) > 10
    for where in (None, client):
        options = {"time_unit": "s", "cell_size": 10, "delay": 60, "client": where}
        result = headstart.ensemble(speed, runs, "edge", **options)
        assert_array_equal(result.arrival, expected.arrival)
        assert_array_equal(result.escape_share, expected.escape_share)


def test_a_file_may_hold_several_runs_and_state_their_unit(client, tmp_path, monkeypatch):
    minutes = xr.DataArray(RUNS / 60, dims=("run", "y", "x"), attrs={"units": "minutes"})
    xr.Dataset({"arrival": minutes, "other": minutes * 0}).to_netcdf(tmp_path / "runs.nc")
    monkeypatch.chdir(tmp_path)
    for where in (None, client):
        result = headstart.ensemble(SPEED, ["runs.nc:arrival"], EXITS, **OPTIONS, client=where)
        assert result.runs == len(RUNS)
        assert_allclose(result.arrival, RUNS.min(axis=0), rtol=1e-6)
    with pytest.raises(ValueError, match=r"^time_unit: .* is in 'minutes'"):
        headstart.ensemble(SPEED, ["runs.nc:arrival"], EXITS, **OPTIONS, time_unit="s")


def test_gdal_reads_the_formats_that_plan_does_not(write_raster):
    path = write_raster("run.img", np.array([[5, 255]], "u1"), scale=0.5, driver="HFA")
    result = headstart.ensemble([[1, 1]], [path], "edge", time_unit="s", cell_size=10, nodata=255)
    assert_array_equal(result.arrival, [[2.5, np.inf]])


@pytest.mark.parametrize("on_cluster", [False, True])
def test_the_callers_memory_is_flat_in_the_number_of_runs(on_cluster, client, write_raster):
    """Forty more runs would be 20 MB if they were held, and 2.5 MB if only their escapes were."""
    speed = np.zeros((250, 250))
    speed[0] = 1
    path = write_raster("run.tif", np.ones_like(speed))
    where = {"client": client} if on_cluster else {"threads": 1}

    def peak(runs):
        tracemalloc.start()
        headstart.ensemble(speed, [path] * runs, (0, 0), time_unit="s", cell_size=10, **where)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(48) < peak(8) + 2_000_000


def test_few_tallies_are_held_at_once(monkeypatch):
    """Their arrays are the native half's, which tracemalloc does not see."""
    made, held, count = [], [], headstart._native.escapes

    def watched(*arguments):
        held.append(sum(earlier() is not None for earlier in made))
        made.append(weakref.ref(counts := count(*arguments)))
        return counts

    monkeypatch.setattr(headstart._native, "escapes", watched)
    headstart.ensemble([[1]], np.ones((50, 1, 1)), (0, 0), threads=1)
    assert len(held) == 50
    assert max(held) <= 4


def test_a_worker_lost_midway_costs_only_time(client, tmp_path):
    def load(n):
        with (tmp_path / "loads").open("a") as loads:
            loads.write(f"{os.getpid()}\n")
        if len((tmp_path / "loads").read_text().split()) >= 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return runs[n]

    runs = RUNS
    lazy = [da.from_delayed(dask.delayed(load)(n), SPEED.shape, float) for n in range(len(RUNS))]
    check(headstart.ensemble(SPEED, da.stack(lazy), EXITS, **OPTIONS, client=client))
    loaders = (tmp_path / "loads").read_text().split()
    assert (tmp_path / "died").exists()
    assert len(loaders) > len(RUNS)
    assert str(os.getpid()) not in loaders


@pytest.mark.parametrize(
    ("run", "words"), [([36000, 36600], "from midnight"), ([np.nan] * 2, "reaches no cell")]
)
def test_one_odd_run_among_sound_ones_is_named(run, words):
    with pytest.warns(UserWarning, match=rf"runs\[1\]: .*{words}"):
        headstart.ensemble([[1, 1]], [[[0, 600]], [run]], (0, 1))
