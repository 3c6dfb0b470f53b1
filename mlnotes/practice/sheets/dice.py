"""Random choices that are the same on every machine, and in every version of Python and NumPy."""

import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """Python promises a stable sequence from `random()` alone, so all else is built on that."""

    def __init__(self, seed: str) -> None:
        self._generator = random.Random()
        self._generator.seed(seed, version=2)
        self.share = self._generator.random
        self.mark()

    def mark(self) -> None:
        self._marked = self._generator.getstate()

    def rewind(self) -> None:
        """Go back to the last mark, so that the same choices are made again."""
        self._generator.setstate(self._marked)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.share() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.share())

    def noise(self, size: float) -> float:
        """A number between −size and size."""
        return size * (2 * self.share() - 1)
