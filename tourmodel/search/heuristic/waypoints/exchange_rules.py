"""What symmetry and one-way moves ask of an exchange."""

import numpy as np

from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.waypoints.network import Network, is_arc
from tourmodel.search.heuristic.waypoints.ring import (
    ALONG,
    JOINED,
    LENGTH,
    NEXT,
    NODE,
    PART,
    PREVIOUS,
    Exchange,
    Ring,
)


@helper
def add_images(network: Network, ring: Ring, ends: np.ndarray, cuts: int) -> int:
    """Repeat an exchange at each of its images. Return the cuts in all, or 0 if a move would be cut twice."""
    for times in range(1, len(network.images)):
        image, shift = network.images[times], 2 * cuts * times
        for end in range(2 * cuts):
            joined = ends[end, JOINED]
            twin = shift + (end ^ _is_turned(network, image, ring, ends, end))
            ends[twin, NODE] = image[ends[end, NODE]]
            ends[twin, JOINED] = shift + (joined ^ _is_turned(network, image, ring, ends, joined))
        for twin in range(shift, shift + 2 * cuts, 2):
            for end in range(0, 2 * cuts, 2):
                if ends[twin, NODE] == ends[end, NODE]:
                    return 0
    return cuts * len(network.images)


@helper
def _is_turned(network: Network, image: np.ndarray, ring: Ring, ends: np.ndarray, end: int) -> int:
    """1 if the image of the move that was cut at `end` runs the other way."""
    tail, head = ends[end & ~1, NODE], ends[end | 1, NODE]
    is_spare = ring.nodes[tail, PART] >= len(ring.waypoints)
    return int(ring.nodes[image[tail], NEXT] != image[head] if is_spare else network.reverses)


@helper
def keeps_directions(network: Network, ring: Ring, exchange: Exchange, count: int) -> bool:
    """Whether the moves that a foreseen exchange makes or reverses may be made that way."""
    ends, parts = exchange
    for at in range(count):
        first = end = parts[at, 0] if parts[at, 0] % 2 == 0 else ends[parts[at, 0], ALONG]
        while end >= 0:
            last = ends[end, JOINED]
            node = ends[last, NODE]
            if not is_arc(network, ends[end, NODE], node):
                return False
            for _ in range(0 if last % 2 else ends[last, LENGTH] - 1):
                if not is_arc(network, node, np.int64(ring.nodes[node, PREVIOUS])):
                    return False
                node = np.int64(ring.nodes[node, PREVIOUS])
            end = -1 if ends[last, ALONG] == first else ends[last, ALONG]
    return True
