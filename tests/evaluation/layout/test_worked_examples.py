"""The layout and reading-order examples of the method description, with all weights 1."""

from pytest import approx

from reglet.evaluation.layout import ErrorType, Profile, evaluate_layout, score_layout
from reglet.evaluation.layout.scores import _combine

from .pages import box, column, errors, page


def scores(truth, result):
    return score_layout(evaluate_layout(truth, result).counts)


def figures(success, error):
    return success.by_error[error], success.arithmetic, success.harmonic


def test_two_of_three_regions_missed():
    kept = box("a", 0, 0, 50, 20)
    found = scores(page(kept, box("b", 0, 30, 50, 40), box("c", 0, 50, 25, 60)), page(kept))
    assert figures(found.area, ErrorType.MISS) == approx((0.538, 0.893, 0.835), abs=5e-4)
    assert figures(found.count, ErrorType.MISS) == approx((0.429, 0.852, 0.743), abs=5e-4)
    assert found.score == found.found == approx(1000 / 1750)


def test_split_750_to_250():
    truth, result = page(box("a", 0, 0, 100, 10)), page(box("x", 0, 0, 75, 10), box("y", 75, 0, 100, 10))
    assert errors(truth, result)["split"][2] == 250.79
    found = scores(truth, result)
    assert figures(found.area, ErrorType.SPLIT) == approx((0.6660, 0.9348, 0.9108), abs=5e-5)
    assert found.score == found.area.arithmetic


def test_merge_of_600_and_400():
    truth, result = page(box("a", 0, 0, 60, 10), box("b", 60, 0, 100, 10)), page(box("x", 0, 0, 100, 10))
    assert errors(truth, result)["merge"][2] == 800
    assert figures(scores(truth, result).area, ErrorType.MERGE) == approx((0.2381, 0.7682, 0.5067), abs=5e-5)


def test_abc_read_as_acb():
    counts = evaluate_layout(page(*column("ABC")), page(*column("ABC"), order="ACB")).counts
    found = score_layout(counts)
    assert counts.levels["region"].order_penalty == 20 + 20 + 40
    assert (found.reading_order, found.area.arithmetic, found.area.harmonic) == approx(
        (0.4286, 0.7143, 0.6), abs=5e-5
    )
    assert score_layout(counts, Profile("no order", "", reading_order=0)).score == 1


def test_the_formula_flatters_an_empty_result_but_the_score_does_not():
    found = scores(page(*column("ABC")), page())
    assert found.area.arithmetic == approx(0.81, abs=5e-3)
    assert (found.score, found.reading_order) == (0, None)


def test_the_mean_is_not_monotonic():
    def mean(*rates):
        return _combine(dict(zip(ErrorType, rates, strict=True)), order=1, order_weight=0).arithmetic

    assert mean(1 / 3, 1, 1, 1, 1, 1) == approx(0.6905, abs=5e-5)
    assert mean(1 / 3, 0.95, 1, 1, 1, 1) == approx(0.6920, abs=5e-5)
