"""A strip of four cells by two, and a walk along it."""

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.transform import Affine

import headstart

UPRIGHT = Affine(10, 0, 400000, 0, -10, 5000020)
PLACES = {"y": [5000015, 5000005], "x": 400005 + 10 * np.arange(4)}
WALK = {"from_": (400005, 5000005), "exits": (400035, 5000005)}
RAMP = np.tile(np.arange(4.0), (2, 1))


def saved(path, values, transform=UPRIGHT, crs="EPSG:32633", **tags):
    shape = {"width": 4, "height": 2, "count": 1, "dtype": "float32"}
    with rasterio.open(path, "w", crs=crs, transform=transform, **shape) as file:
        file.write(np.broadcast_to(values, (2, 4)), 1)
        file.update_tags(1, **tags)
    return path


def escape(**options):
    return headstart.plan(**WALK, **options).people["escape_s"][0]
