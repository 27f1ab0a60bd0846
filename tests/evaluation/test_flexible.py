import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import reglet
from reglet.errors import InputError
from reglet.evaluation.flexible import MAX_LINE_LENGTH, SETTINGS, Search, count_flexible

lines = st.lists(st.text("abc ", min_size=1, max_size=9).map(str.strip).filter(bool), max_size=5)


def by_the_book(truth, result, weights):
    """The method as it is described, without queue or cache."""
    a, b, c, k = weights

    def match(first, second):
        shorter, longer = (second, first) if len(first) > len(second) else (first, second)
        size, gap = len(shorter), len(longer) - len(shorter)
        errors, place = min((Levenshtein.distance(shorter, longer[p : p + size]), p) for p in range(gap + 1))
        offset = gap // 2 - abs(place - gap // 2) if gap > 1 else 0
        return a * errors + b * gap + c * offset - k * size, errors, (longer[:place], longer[place + size :])

    truth, result, total = list(truth), list(result), 0
    while truth and result:
        truth.sort(key=len, reverse=True)
        first, second = min(((t, r) for t in truth for r in result), key=lambda pair: match(*pair)[0])
        _, errors, remainders = match(first, second)
        truth.remove(first)
        result.remove(second)
        total += errors
        (truth if len(first) > len(second) else result).extend(filter(None, map(str.strip, remainders)))
    return total + sum(map(len, truth + result))


def expected(truth, result, search):
    ordinary = Levenshtein.distance("".join(truth), "".join(result))
    return min(ordinary, *(by_the_book(truth, result, weights) for weights in SETTINGS[search]))


@given(lines, lines)
def test_the_queue_matches_as_the_description_does(truth, result):
    counts = count_flexible("\n".join(truth), "\n".join(result), Search.FAST)
    assert counts.errors == expected(truth, result, Search.FAST)


def test_the_full_search_takes_the_best_of_768_settings():
    truth, result = ["the left column", "of the page", "a note"], ["a nole the left colum", "of page", "the"]
    assert len(SETTINGS[Search.FULL]) == 768
    best = expected(truth, result, Search.FULL)
    assert count_flexible("\n".join(truth), "\n".join(result)).errors == best
    assert best < expected(truth, result, Search.FAST)


def test_columns_read_across_cost_only_the_joining_spaces():
    truth, result = (
        "first left\nsecond left\none right\ntwo right",
        "first left one right\nsecond left two right",
    )
    assert count_flexible(truth, result).errors == 0


def test_a_page_past_the_limit_keeps_its_other_figures(files):
    files({"a.gt.txt": "a" * (MAX_LINE_LENGTH + 1), "a.txt": "a"})
    workflow = reglet.evaluate("a.gt.txt", "a.txt", flexible="fast").workflows[0]
    assert "raw.flexible_accuracy" not in workflow.measures
    assert "raw.cer" in workflow.measures
    assert "flexible accuracy takes at most" in workflow.pages[0].notices[0]


def test_many_paragraphs_are_refused_before_they_are_matched():
    truth = "\n".join("a" * length for length in range(2, MAX_LINE_LENGTH, 2))
    with pytest.raises(InputError, match="as long as paragraphs"):
        count_flexible(truth, truth + "b")
