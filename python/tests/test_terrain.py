import math
import signal
import threading
import time
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import headstart
import plain

INF, NAN = math.inf, math.nan


@pytest.mark.parametrize("seed", range(5))
def test_maps_follow_the_rules(seed):
    speed, arrival, exits = plain.scenario(seed)
    options = {"cell_size": (2, 0.5), "moves": 8}
    expected = plain.deadline(speed, arrival, exits, (2, 0.5))
    assert_allclose(headstart.deadline(speed, arrival, exits, **options), expected, atol=1e-9)
    # If all is lost at time 0, one had to leave as long before as the walk takes.
    expected = -plain.deadline(speed, np.zeros_like(speed), exits, (2, 0.5))
    assert_allclose(headstart.travel_time(speed, exits, **options), expected)


def test_any_number_of_threads_gives_the_same():
    speed, arrival = np.random.default_rng(1).uniform(2, 200, (2, 300, 300)) / [[[100]], [[1]]]
    for call in (
        lambda n: headstart.travel_time(speed, (0, 0), threads=n),
        lambda n: headstart.spread(speed, (0, 0), threads=n),
        lambda n: headstart.deadline(speed, arrival, (0, 0), threads=n),
        lambda n: headstart.min_speed(speed, arrival, (0, 0), [1, 9], threads=n),
    ):
        assert_array_equal(call(1), call(3))


def test_slopes_are_walked_in_the_right_direction():
    speed, hill = [[1, 1]], [[0, 1]]
    up, down = 10 * math.exp(3.5 * 0.1), 10 * math.exp(0)
    options = {"cell_size": 10, "elevation": hill}
    assert headstart.travel_time(speed, (0, 0), **options)[0, 1] == pytest.approx(up)
    assert headstart.deadline(speed, [[99, 99]], (0, 0), **options)[0, 1] == pytest.approx(
        99 - down
    )


def test_ground_with_no_elevation_is_not_walked():
    speed = np.ones((1, 3))
    with pytest.warns(UserWarning, match="elevation: 1 cells") as caught:
        times = headstart.travel_time(speed, (0, 0), elevation=[[0, NAN, 0]])
    assert_array_equal(times, [[0, NAN, INF]])
    assert speed.all()
    assert caught[0].filename == __file__


def test_named_exits_refuges_horizon_and_margin():
    speed, arrival = np.ones((1, 4)), [[NAN, 10, 10, 5]]
    assert_array_equal(headstart.deadline(speed, arrival, "unreached"), [[INF, 10, 9, 5]])
    cautious = headstart.deadline(speed, arrival, "unreached", horizon=8, margin=6)
    assert_array_equal(cautious, [[2, 1, 0, -1]])
    assert_array_equal(headstart.deadline(speed, arrival, None, refuges=(0, 3)), [[2, 3, 4, INF]])
    by_edge = headstart.deadline(np.ones((3, 3)), None, "edge", horizon=5)
    assert_array_equal(by_edge, [[5, 5, 5], [5, 4, 5], [5, 5, 5]])


def test_spread_cuts_corners_only_outdoors():
    open_cells = np.eye(2, dtype=bool)
    assert headstart.spread(open_cells, (0, 0))[1, 1] == pytest.approx(math.sqrt(2))
    indoors = headstart.spread(np.ones((2, 2)), (0, 0), indoors=[[1, 1], [0, 1]])
    assert_array_equal(indoors, [[0, 1], [INF, 2]])


def test_min_speed_is_the_slowest_that_escapes():
    speed, arrival, exits = plain.scenario(1)
    expected = np.where(speed > 0, INF, NAN)
    for listed in (5.0, 1.1, 0.6):
        deadlines = plain.deadline(speed * listed / speed.max(), arrival, exits)
        expected[deadlines > 3.001] = listed
    found = headstart.min_speed(speed, arrival, exits, [1.1, 5, 0.6], delay=3, moves=8)
    assert_array_equal(found, expected)
    assert {0.6, 1.1, INF} <= set(found.flat)


@pytest.mark.parametrize("latest", [False, True])
def test_routes_can_be_walked(latest):
    speed, arrival, exits = plain.scenario(2)
    starts = np.argwhere(speed > 0)
    delays = np.arange(len(starts)) % 7
    options = {"delay": delays, "own_speed": speed.max() / 2, "latest": latest, "moves": 8}
    found = headstart.routes(speed, arrival, exits, speed > 0, **options)
    deadlines = plain.deadline(speed / 2, arrival, exits)
    moves = {(start, end): rest for start, end, *rest in plain.moves(speed / 2, (1, 1))}
    assert sum(route is not None for route in found) > 10
    for start, delay, route in zip(map(tuple, starts), delays, found, strict=True):
        assert (route is not None) == (deadlines[start] > (-INF if latest else delay + 0.001))
        if route is None:
            continue
        cells, clock, leave_by = list(map(tuple, route.cells)), 0, arrival[start]
        assert cells[0] == start
        assert cells[-1] in exits
        for step in pairwise(cells):
            seconds, touched = moves[step]
            clock += seconds
            leave_by = min(leave_by, *(arrival[cell] - clock for cell in touched))
        assert (route.duration, route.leave_by) == pytest.approx((clock, leave_by))
        assert leave_by == pytest.approx(deadlines[start]) if latest else leave_by > delay


def test_other_threads_run_meanwhile():
    speed = np.ones((1500, 1500))
    search = threading.Thread(target=lambda: headstart.travel_time(speed, (0, 0), threads=1))
    moments = [time.perf_counter()]
    search.start()
    while search.is_alive():
        time.sleep(0.001)
        moments.append(time.perf_counter())
    assert len(moments) > 8


class Interrupted(BaseException):
    pass


def endless_runs():
    while True:
        yield np.ones((300, 300))


@pytest.mark.parametrize(
    "call",
    [
        lambda ones: headstart.min_speed(ones, ones, (0, 0), np.arange(1, 257) / 100),
        lambda ones: headstart.escape(ones, exits=(0, 0), people=np.eye(2000, dtype=bool)),
        lambda _: headstart.ensemble(np.ones((300, 300)), endless_runs(), (0, 0)),
    ],
    ids=["min_speed", "escape", "ensemble"],
)
def test_ctrl_c_stops_a_long_call(call):
    """Left alone, each would take more than a minute."""

    def interrupt(*_):
        raise Interrupted

    ones = np.ones((2000, 2000))
    before = signal.signal(signal.SIGINT, interrupt)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    began = time.monotonic()
    try:
        timer.start()
        with pytest.raises(Interrupted):
            call(ones)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() - began < 20
