"""The worked examples for text and intervals. Those for layout are in layout/test_worked_examples.py."""

from pytest import approx

import reglet
from reglet.evaluation.intervals import wilson


def raw(figures, *rates):
    return tuple(figures[f"raw.{rate}"] for rate in rates)


def test_character_measures(score):
    rates = "cer", "character_accuracy", "accuracy_rate"
    assert raw(score("Haus", "Hanse"), *rates) == approx((0.5, 0.5, 0.6))
    assert raw(score("ab", "abcde"), *rates) == approx((1.5, -0.5, 0.4))


def test_graphemes_and_normalisation(score):
    assert score("uͤber", "uber")["raw.cer"] == 1 / 4
    assert score("ﬁſt", "fist")["normalised.cer"] == 0


def test_bnf_rates(score, files):
    figures = score("a b c d e f", "a x c e f g", bnf=True)
    assert raw(figures, "quotation.e0", "quotation.e1", "word_accuracy") == approx((4 / 6, 0.5, 0.5))
    files({"uses.toml": "[quotation.weights]\nmissing = 1\nmisread = 1"})
    evaluation = reglet.evaluate("truth.txt", "result.txt", uses="uses.toml").workflows[0]
    counts = evaluation.counts["raw.quotation", "words"]
    assert (counts.correct, counts.misread, counts.missing, counts.inserted) == (4, 1, 1, 1)
    assert evaluation.measures["raw.quotation.e1"].value == approx(1 / 6)


def test_bag_of_words(score):
    figures = score("a a a b c", "a a b b d e")
    for flavour, expected in ("index", (1 / 3, 1 / 2, 4 / 7)), ("count", (4 / 9, 1 / 2, 10 / 19)):
        rates = (f"bag_{flavour}_{rate}" for rate in ("miss", "false_detection", "success"))
        assert raw(figures, *rates) == approx(expected)
    assert figures["raw.bag_f_measure"] == approx(6 / 11)


def test_flexible_accuracy(score):
    for search in "fast", "full":
        assert score("abcd\nefgh", "efgh\nabxd", flexible=search)["raw.flexible_accuracy"] == 0.875
    assert score("abcdefgh", "efghabxd")["raw.character_accuracy"] == 0


def test_wilson():
    assert wilson(80, 100) == approx((0.7112, 0.8666), abs=5e-5)


def test_jackknife(files):
    for errors in 10, 20, 30:
        files({f"gt/{errors}.txt": "a " * 100, f"ocr/{errors}.txt": "b " * errors + "a " * (100 - errors)})
    estimate = reglet.evaluate("gt", "ocr").workflows[0].measures["raw.word_accuracy"]
    assert estimate[:3] == approx((0.8, 0.6868, 0.9132), abs=5e-5)


def test_empty_texts(score):
    rates = "cer", "wer", "bag_index_success", "bag_count_success", "flexible_accuracy"
    assert raw(score("", "", flexible="fast"), *rates) == (0, 0, 1, 1, 1)
    assert raw(score("word", "", flexible="fast"), *rates) == (1, 1, 0, 0, 0)
    assert raw(score("", "word", flexible="fast"), *rates) == (None, None, 0, 0, 0)
