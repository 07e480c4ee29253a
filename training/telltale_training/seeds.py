"""Every random choice has a seed of its own, so that none depends on what ran before it, or on a restart."""

import random
import zlib
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def seed_for(seed: int, *purpose: object) -> int:
    return zlib.crc32(ascii([seed, *map(str, purpose)]).encode()) >> 1


def shuffled(items: Iterable[Item], seed: int, *purpose: object) -> list[Item]:
    order = list(items)
    random.Random(seed_for(seed, *purpose)).shuffle(order)
    return order
