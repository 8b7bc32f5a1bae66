"""The distances that TSPLIB's specification defines, each between two arrays of points, a row a point."""

from collections.abc import Callable
from functools import partial

import numpy as np

PI, EARTH_RADIUS = 3.141592, 6378.388  # as the specification has them: the published optima rest on these


def _nearest(lengths: np.ndarray) -> np.ndarray:
    return np.floor(lengths + 0.5)


def _squared(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a - b) ** 2).sum(axis=-1)


def _euclidean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _nearest(np.sqrt(_squared(a, b)))


def _manhattan(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _nearest(abs(a - b).sum(axis=-1))


def _maximum(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _nearest(abs(a - b).max(axis=-1))


def _radians(points: np.ndarray) -> np.ndarray:
    """From DDD.MM. The specification rounds to the nearest degree, but its own figures need them cut off."""
    degrees = np.trunc(points)
    return PI * (degrees + 5.0 * (points - degrees) / 3.0) / 180.0


def _geographical(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    a, b = _radians(a), _radians(b)
    (q2, q1), q3 = np.cos(a - b).T, np.cos(a + b).T[0]
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    return np.floor(EARTH_RADIUS * np.arccos(cosine.clip(-1, 1)) + 1.0)


def _crystallographic(speeds: tuple[float, ...], a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The time of the slowest of three motors, in hundredths. The first can turn either way round."""
    angles = abs(a - b)
    angles[..., 0] = np.minimum(angles[..., 0], abs(angles[..., 0] - 360))
    return _nearest(100 * (angles / speeds).max(axis=-1))


# For each EDGE_WEIGHT_TYPE, the number of coordinates and the distance.
DISTANCES: dict[str, tuple[int, Callable[[np.ndarray, np.ndarray], np.ndarray]]] = {
    "EUC_2D": (2, _euclidean),
    "EUC_3D": (3, _euclidean),
    "MAN_2D": (2, _manhattan),
    "MAN_3D": (3, _manhattan),
    "MAX_2D": (2, _maximum),
    "MAX_3D": (3, _maximum),
    "CEIL_2D": (2, lambda a, b: np.ceil(np.sqrt(_squared(a, b)))),
    "ATT": (2, lambda a, b: np.ceil(np.sqrt(_squared(a, b) / 10.0))),
    "GEO": (2, _geographical),
    "XRAY1": (3, partial(_crystallographic, (1.0, 1.0, 1.0))),
    "XRAY2": (3, partial(_crystallographic, (1.25, 1.5, 1.15))),
}
