"""Alignment, rules, the language model and the lexicon."""

import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.correction import language_model, read_corrector, train_corrector, write_corrector
from reglet.correction.labelling import START, label_pairs
from reglet.correction.language_model import EDGE, LanguageModel
from reglet.correction.lexicon import Lexicon
from reglet.correction.rules import Rules, windows
from reglet.correction.settings import Settings
from reglet.correction.word_search import WordSearch, labelled_tokens
from reglet.errors import InputError, UsageError

texts = st.text("ab ſ\u0364", max_size=12)


@given(st.lists(st.tuples(texts, texts), max_size=6))
def test_units_spell_what_was_read_and_labels_what_is_true(pairs):
    for (read, true), (units, labels) in zip(pairs, label_pairs(pairs), strict=True):
        assert ("".join(units), "".join(labels)) == (START + read, true)


def test_lost_letters_go_to_the_unit_before_them():
    assert label_pairs([("bd", "abcd")])[0].labels == ["a", "bc", "d"]


@pytest.mark.parametrize(("usual", "labels"), [("r", ["m", ""]), ("n", ["", "m"])])
def test_learnt_costs_settle_alignments_that_tie(usual, labels):
    others = [(f"a{usual}a", "ama")] * 20
    assert label_pairs([("arna", "ama"), *others])[0].labels[2:4] == labels


def test_the_worked_example_of_a_rule():
    rules = Rules.count(label_pairs([("kamas", "kawas")] * 7 + [("kamas", "kamas")] * 3))
    window = tuple("kamas")
    assert rules.choices(window, 5) == pytest.approx({"w": 0.357, "m": 1.204}, abs=0.001)
    assert list(rules.choices(window, 8)) == ["m"]
    assert rules.choices(window, 11) == {"m": 0}


def test_a_rare_context_gives_way_to_a_narrower_one():
    rules = Rules.count(label_pairs([("kamas", "kamas"), *[(f"{c}amao", f"{c}awao") for c in "bcd"]]))
    assert list(rules.choices(tuple("kamas"), 1)) == ["m"]
    assert rules.choices(tuple("kamas"), 2)["w"] == pytest.approx(math.log(4 / 3))


def test_windows_are_padded():
    assert list(windows("ab")) == [("", "", "a", "b", ""), ("", "a", "b", "", "")]


def test_the_lexicon_picks_among_candidates_but_not_for_broken_words():
    rules = Rules.count(labelled_tokens(label_pairs([("m", "w")] * 4 + [("m", "m")] * 6)))
    search = WordSearch(rules, Lexicon(["wet"]), Settings("words", 2, 1))
    assert search("A (met), mat") == "A (wet), mat"
    assert search("met A met-") == "met A met-"


def test_word_rules_never_hold_a_space():
    tokens = list(labelled_tokens(label_pairs([("thecat s at", "the cat sat")])))
    assert ["".join(token.labels) for token in tokens] == ["thecat", "s", "at"]


@pytest.mark.parametrize("most", [10, 1000])
@given(st.lists(st.text("abc ", min_size=1, max_size=15), min_size=1, max_size=8), st.text("abc", max_size=8))
def test_probabilities_sum_to_one_even_when_pruned(most, lines, history):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language_model, "_MOST_GRAMS", most)
        model = LanguageModel.train(lines)
    _, state = model.step(EDGE, history)
    everything = [*"abc \n", *map(chr, range(0x4E00, 0x4E00 + 195))]
    assert sum(math.exp(-model.step(state, character)[0]) for character in everything) == pytest.approx(1)


def test_the_language_model_knows_words_but_no_numbers():
    model = LanguageModel.train(["the year 1848", "the cat"] * 3)
    assert model.line_cost("the cat")[0] < model.line_cost("tbe cat")[0]
    assert model.line_cost("the year 1848") == model.line_cost("the year 1343")


@pytest.mark.parametrize("token", ["wasser", "„Waſſer,“", "(WASSER)", "1848.", "—", "Waſſer⸗mühle", "muͤhle"])
def test_the_lexicon_accepts(token):
    assert Lexicon(["wasser", "mühle"]).accepts(token)


@pytest.mark.parametrize("token", ["waffer", "wasSer", "was.ser", "wasser-x"])
def test_the_lexicon_refuses(token):
    assert not Lexicon(["wasser"]).accepts(token)


def test_word_lists_as_people_save_them(tmp_path):
    (tmp_path / "words.txt").write_text('\ufeffWaſſer\t12\r\n\r\n"Mu\u0308hle";3\nrad,7', "utf-8")
    assert Lexicon.read([tmp_path / "words.txt"]).words == {"wasser", "mühle", "rad"}
    (tmp_path / "words.txt").write_text("\n")
    with pytest.raises(InputError, match="holds no words"):
        Lexicon.read([tmp_path / "words.txt"])


@pytest.fixture
def dictionary(tmp_path):
    (tmp_path / "de.aff").write_text("SET ISO8859-1\nSFX N Y 1\nSFX N 0 n .\n")
    (tmp_path / "de.dic").write_text("1\nMühle/N\n", "latin-1")
    return tmp_path / "de.dic"


def test_hunspell_applies_affixes_in_its_own_encoding(dictionary):
    lexicon = Lexicon.read([dictionary])
    assert list(map(lexicon.accepts, ["„Muͤhlen,", "Mühlem", "мир"])) == [True, False, False]


def test_a_corrector_carries_its_dictionary(dictionary, corpus, tmp_path):
    write_corrector(tmp_path / "c", train_corrector(corpus.pairs[:10], lexicon=Lexicon.read([dictionary])))
    dictionary.unlink()
    assert read_corrector(tmp_path / "c").knowledge.lexicon.accepts("Mühlen")


def test_a_dictionary_needs_its_affixes_and_the_extra(dictionary, monkeypatch):
    monkeypatch.setitem(sys.modules, "hunspell", None)
    with pytest.raises(UsageError, match=r"reglet\[hunspell\]"):
        Lexicon.read([dictionary])
    dictionary.with_suffix(".aff").unlink()
    with pytest.raises(UsageError, match=r"de\.aff: does not exist"):
        Lexicon.read([dictionary])
