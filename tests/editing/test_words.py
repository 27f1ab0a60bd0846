"""Sharing new text among a line's words."""

from hypothesis import given
from hypothesis import strategies as st

from reglet.editing.words import bounds_of, origins, regroup

words = st.lists(st.text("abä,", min_size=1, max_size=5), min_size=1, max_size=5)


def regrouped(old, new, line=None):
    return [(word.text, word.former, word.same_box) for word in regroup(old, line or " ".join(old), new)]


def test_a_changed_word_keeps_its_box():
    assert regrouped(["tbe", "cat"], "the cat") == [("the", "tbe", True), ("cat", "cat", True)]


def test_a_split_word_shares_its_box_by_letters():
    first, second = regroup(["acat"], "acat", "a cat")
    assert bounds_of(first, ["acat"], [(0, 0, 40, 9)]) == (0, 0, 10, 9)
    assert bounds_of(second, ["acat"], [(0, 0, 40, 9)]) == (10, 0, 40, 9)


def test_hebrew_is_split_from_the_right():
    first, _ = regroup(["אבגד"], "אבגד", "א בגד")
    assert bounds_of(first, ["אבגד"], [(0, 0, 40, 9)]) == (30, 0, 40, 9)


def test_joined_words_get_the_box_around_both():
    (word,) = regroup(["ca", "t"], "ca t", "cat")
    assert bounds_of(word, ["ca", "t"], [(0, 2, 20, 9), (25, 0, 40, 8)]) == (0, 0, 40, 9)


def test_punctuation_that_is_a_word_of_its_own_stays_one():
    assert regrouped(["cot", ",", "a"], "cat, a", "cot, a") == [
        ("cat", "cot", True),
        (",", ",", True),
        ("a", "a", True),
    ]


def test_no_box_is_made_up_for_an_added_word():
    assert regrouped(["one", "three"], "one xx three") == [("one xx", "one", True), ("three", "three", True)]


def test_a_whole_line_in_one_word_stays_so():
    assert regrouped(["a b"], "a b c") == [("a b c", "a b", True)]


@given(words, words)
def test_new_words_spell_the_line_and_take_the_old_ones_in_order(old, new):
    found = regroup(old, " ".join(old), " ".join(new))
    assert " ".join(word.text for word in found) == " ".join(new)
    parts = [part for word in found for part in word.parts]
    assert parts == sorted(parts)
    assert all(word.parts for word in found)


@given(st.text("abc", min_size=1), st.text("abc"))
def test_origins_rise_and_lie_in_the_old_text(old, new):
    found = origins(old, new)
    assert len(found) == len(new)
    assert found == sorted(found)
    assert all(0 <= origin < len(old) for origin in found)
