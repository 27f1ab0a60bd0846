"""Small pages for the layout tests."""

from reglet.evaluation.layout import Level, error_rates, evaluate_layout
from reglet.page import Box, Line, OrderGroup, Page, Region, Word


def box(id_, *edges, **details):
    return Region(id_, Box(*edges).corners, **details)


def line(id_, *edges, words=()):
    boxes = [Word(f"{id_}w{n}", Box(a, edges[1], b, edges[3]).corners, "x") for n, (a, b) in enumerate(words)]
    return Line(id_, Box(*edges).corners, "x", words=boxes)


def page(*regions, order=None, size=(1000, 1000)):
    """The order is that of the regions unless given as a string of IDs, a list or a group."""
    order = [region.id for region in regions] if order is None else order
    tree = order if isinstance(order, OrderGroup) else OrderGroup(list(order))
    return Page("page", *size, regions=list(regions), order=tree)


def column(ids, **details):
    return [box(id_, 0, 100 * n, 100, 100 * n + 90, **details) for n, id_ in enumerate(ids)]


def errors(truth, result, grey=None, level=Level.REGION):
    """(count, allowable count, amount) for each type of error that occurs."""
    rates = error_rates(evaluate_layout(truth, result, grey).counts, level)
    assert rates
    return {e.value: (r.count, r.allowable_count, round(r.amount, 2)) for e, r in rates.items() if r.count}
