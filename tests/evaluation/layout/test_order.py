from itertools import chain, combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.errors import InputError
from reglet.evaluation.layout import evaluate_layout, score_layout
from reglet.evaluation.layout import order as module
from reglet.evaluation.layout.order import PENALTIES, Order, Relation, Side, order_penalty
from reglet.page import OrderGroup, RegionKind

from .pages import box, column, page

IDS = "ABCDEF"


def loose(*members):
    return OrderGroup(list(members), ordered=False)


def numbered(tree, ids=IDS):
    return Order(tree, {id_: number for number, id_ in enumerate(ids)}, len(ids))


def penalty(true_order, found_order, ids="ABC"):
    truth, result = (page(*column(ids), order=order) for order in (true_order, found_order))
    return evaluate_layout(truth, result).counts.levels["region"].order_penalty


@st.composite
def trees(draw):
    nodes = list(draw(st.permutations(IDS))[: draw(st.integers(2, len(IDS)))])
    for _ in range(draw(st.integers(0, 4))):
        start, size = draw(st.integers(0, len(nodes))), draw(st.integers(0, 3))
        nodes[start : start + size] = [OrderGroup(nodes[start : start + size], draw(st.booleans()))]
    return OrderGroup(nodes, draw(st.booleans()))


def readings(node):
    if isinstance(node, str):
        return [node]
    turns = [node.members] if node.ordered else permutations(node.members)
    return list({"".join(chain(*parts)) for turn in turns for parts in product(*map(readings, turn))})


@given(trees())
def test_relations_agree_with_all_the_ways_to_read_the_tree(tree):
    everyone, ways = np.arange(len(IDS)), readings(tree)
    relations = numbered(tree).relations(everyone, everyone)
    for (i, a), (j, b) in permutations(enumerate(IDS), 2):
        if a not in ways[0] or b not in ways[0]:
            assert relations[i, j] == Relation.UNDEFINED
            continue
        steps = {way.index(b) - way.index(a) for way in ways}
        if min(steps) < 0 < max(steps):
            expected = Relation.UNORDERED
        elif 1 in steps:
            expected = Relation.DIRECTLY_BEFORE if len(steps) == 1 else Relation.BEFORE
        elif -1 in steps:
            expected = Relation.DIRECTLY_AFTER if len(steps) == 1 else Relation.AFTER
        else:
            expected = Relation.APART
        assert relations[i, j] == expected


@given(trees(), trees(), st.sampled_from([1, 40, 10_000]))
def test_penalty_is_the_weighted_sum_over_pairs(true_tree, found_tree, batch):
    random = np.random.default_rng(1)
    truth, result = (
        Side(numbered(t), random.integers(0, 6, 13), random.random(13)) for t in (true_tree, found_tree)
    )
    true, found = (side.order.relations(side.region, side.region) for side in (truth, result))
    expected = sum(
        PENALTIES[found[i, j], true[i, j]] * truth.share[[i, j]].mean() * result.share[[i, j]].mean()
        for i, j in combinations(range(13), 2)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_PAIRS_PER_BATCH", batch)
        assert order_penalty(truth, result) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("true_order", "found_order", "expected"),
    [
        ("ABC", "CBA", 80),
        (loose(*"ABC"), "ABC", 30),
        ("ABC", loose(*"ABC"), 50),
        (["A", loose(*"BC")], "ABC", 0 + 10 + 10),
        ("ABC", ["A", loose(*"BC")], 0 + 5 + 20),
        (["A", loose(*"BC")], "BCA", 10 + 10 + 10),
        ("ABC", [OrderGroup(["A", OrderGroup(["B"])]), loose(), loose("C")], 0),
        ("AC", "ABC", 20),
        ("ABC", "AB", 20),
        ("ABC", "", 40),
        ("", "CBA", 0),
        ("AxBAC", "ABCy", 0),
    ],
)
def test_penalties(true_order, found_order, expected):
    assert penalty(true_order, found_order) == expected


def test_pairs_are_weighted_by_their_overlaps():
    truth = page(box("A", 0, 0, 100, 100), box("B", 0, 100, 100, 200))
    result = page(box("b", 0, 100, 100, 300), box("a", 0, 0, 100, 25))
    assert evaluate_layout(truth, result).counts.levels["region"].order_penalty == 40 * 0.75 * 0.625


def test_a_rule_in_one_order_only_costs_nothing():
    rule = box("r", 0, 92, 100, 98, kind=RegionKind.SEPARATOR)
    counts = evaluate_layout(
        page(*column("AB"), rule, order="AB"), page(*column("AB"), rule, order="ArB")
    ).counts
    assert score_layout(counts).reading_order == 1


def test_pages_without_a_true_order_do_not_dilute_the_pooled_rate():
    wrong = evaluate_layout(page(*column("ABC")), page(*column("ABC"), order="ACB")).counts
    unjudged = evaluate_layout(page(*column("ABC"), order=""), page(*column("ABC"))).counts
    assert score_layout(unjudged).reading_order is None
    assert score_layout(wrong + unjudged).reading_order == score_layout(wrong).reading_order


def test_too_many_regions_are_refused():
    ids = [str(number) for number in range(module.MAX_ORDERED_REGIONS + 1)]
    with pytest.raises(InputError, match="10,001 regions"):
        numbered(OrderGroup(ids), ids)
