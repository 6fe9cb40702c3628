"""Small seeded scenarios, and the rules for flat ground by brute force."""

import math
from itertools import product

import numpy as np


def scenario(seed, shape=(9, 11)):
    """Speeds, arrivals and exits, in values that every float type holds exactly."""
    rng = np.random.default_rng(seed)
    speed = rng.integers(0, 8, shape) / 4
    arrival = np.where(rng.random(shape) < 0.7, rng.integers(0, 60, shape), np.inf)
    exits = [(0, 0), (shape[0] - 1, shape[1] - 2)]
    for cell in exits:
        speed[cell] = 1
    return speed, arrival, exits


def moves(speed, cell_size):
    """Each of the 8 moves from each cell: its ends, its seconds and the cells that it touches."""
    width, height = cell_size
    for start, step in product(np.ndindex(speed.shape), product((-1, 0, 1), repeat=2)):
        end = (start[0] + step[0], start[1] + step[1])
        touched = {end, (start[0], end[1]), (end[0], start[1])} - {start}
        on_grid = all(0 <= at < size for at, size in zip(end, speed.shape, strict=True))
        if touched and on_grid and all(speed[cell] > 0 for cell in (start, *touched)):
            metres = math.hypot(step[0] * height, step[1] * width)
            yield start, end, metres * (1 / speed[start] + 1 / speed[end]) / 2, touched


def deadline(speed, arrival, exits, cell_size=(1, 1)):
    latest = np.where(speed > 0, -np.inf, np.nan)
    for cell in exits:
        latest[cell] = arrival[cell]
    all_moves, changed = list(moves(speed, cell_size)), True
    while changed:
        changed = False
        for start, end, seconds, touched in all_moves:
            end_by = min(latest[end], *(arrival[cell] for cell in touched))
            if (leave_by := min(arrival[start], end_by - seconds)) > latest[start]:
                latest[start], changed = leave_by, True
    return latest
