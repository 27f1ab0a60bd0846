import random

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from reglet.text.alignment import align, differences, distance

short = st.text("abc ", max_size=12)


def best(truth, result):
    """The fewest edits, and with those the fewest replacements, by the textbook table."""
    row = [(column, 0) for column in range(len(result) + 1)]
    for index, wanted in enumerate(truth, 1):
        above, row = row, [(index, 0)]
        for column, found in enumerate(result):
            wrong = wanted != found
            row.append(
                min(
                    (above[column][0] + wrong, above[column][1] + wrong),
                    (above[column + 1][0] + 1, above[column + 1][1]),
                    (row[-1][0] + 1, row[-1][1]),
                )
            )
    return row[-1]


def patched(truth, result, edits):
    text = list(truth)
    for difference in reversed(list(differences(edits))):
        text[difference.truth] = result[difference.result]
    return "".join(text)


@given(short, short)
def test_the_cheapest_alignment_with_most_matches(truth, result):
    edits = align(truth, result)
    assert (len(edits), sum(edit.kind == "replace" for edit in edits)) == best(truth, result)
    assert distance(truth, result) == len(edits)
    assert patched(truth, result, edits) == result


def test_windows_keep_the_distance_exact():
    chance = random.Random(1)
    truth = "".join(chance.choices("abcdefgh ", k=6000))
    noisy = "".join(chance.choice(["", "a", "bc"]) if chance.random() < 0.1 else c for c in truth)
    for result in (noisy, noisy[3000:] + noisy[:3000], truth[::-1], ""):
        edits = align(truth, result)
        assert len(edits) == Levenshtein.distance(truth, result)
        assert patched(truth, result, edits) == result


def test_adjacent_edits_are_one_difference():
    truth, result = "a mile", "a rnilo"
    found = [(truth[d.truth], result[d.result]) for d in differences(align(truth, result))]
    assert found == [("m", "rn"), ("e", "o")]


def test_more_distinct_units_than_fit_below_the_surrogates():
    truth = list(range(60_000))
    assert [edit.truth for edit in align(truth, truth[:56_000] + truth[56_001:])] == [56_000]


@given(short, short, short)
def test_the_distance_is_a_metric(one, two, three):
    assert distance(one, two) == distance(two, one) <= distance(one, three) + distance(three, two)
    assert (distance(one, two) == 0) == (one == two)
