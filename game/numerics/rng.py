"""Counter-based random numbers: a draw depends on its key and its counter, never on other draws.

The mixing function is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import hashlib
import math
from typing import Any

import numpy as np

from game.numerics.functions import log, sin_cos_degrees
from game.numerics.jit import inline, routine

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_STEP = 1 / 2**53


def stream_key(seed: int, name: str) -> int:
    digest = hashlib.blake2b(f"{seed}/{name}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


@inline
def mix(bits: Any) -> Any:
    """Scramble 64 unsigned bits, one to one."""
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(key: Any, counter: int) -> float:
    """From 0 up to, but not including, 1."""
    bits = mix(mix(np.uint64(counter) * _GOLDEN) ^ key)
    return float(np.int64(bits >> np.uint64(11))) * _STEP


@inline
def box_muller(first: float, second: float) -> tuple[float, float]:
    """Two standard normal draws from two uniform ones. Finite even when `first` is 0."""
    radius = math.sqrt(-2 * log(1 - first))
    sine, cosine = sin_cos_degrees(360 * second)
    return radius * cosine, radius * sine


@routine
def normals(key: Any, counter: int) -> tuple[float, float]:
    """Two standard normal draws. Uses `counter` and the one after it."""
    return box_muller(uniform(key, counter), uniform(key, counter + 1))
