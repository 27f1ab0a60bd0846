"""Sharing one page's work among cores. The networks, NumPy and Pillow run outside Python's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Spread:
    threads: int = 1

    def __call__(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        if min(self.threads, len(items)) < 2:
            return [function(item) for item in items]
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(function, items))
