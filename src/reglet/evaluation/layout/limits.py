"""Bounds on the time and memory that one page may take. Real pages stay far below them."""

from reglet.errors import InputError

MAX_SIDE = 1_000_000
MAX_RUNS = 5_000_000
MAX_OVERLAPS = 500_000
#: Reading order is judged pair by pair, so its limits are lower.
MAX_ORDERED_REGIONS = 10_000
MAX_ORDERED_OVERLAPS = 30_000


def refuse_excess(number: int, limit: int, things: str) -> None:
    if number > limit:
        cause = f"the page has {number:,} {things}, past layout evaluation's limit of {limit:,}"
        advice = "Check the page size, and look for repeated outlines or for specks written as regions."
        raise InputError(cause, advice=advice)
