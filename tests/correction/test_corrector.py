"""Training, applying and storing a corrector."""

import json
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.correction import read_corrector, train_corrector, write_corrector
from reglet.correction.conventions import misreadings
from reglet.correction.likeness import Verdict
from reglet.errors import InputError, ModelError


def errors(true, read):
    return sum(map(misreadings, true, read))


def test_most_errors_in_unseen_lines_go(corrector, corpus):
    assert errors(corpus.true, corrector.correct(corpus.read)) < errors(corpus.true, corpus.read) / 5
    assert corrector.trial.helps
    assert corrector.training_lines == 300


def test_spaces_are_repaired_and_the_truths_letter_forms_taken(corrector):
    assert corrector.correct(["the oldmiller was ſinging about winte r"]) == [
        "the old miller was singing about winter"
    ]


def test_a_whole_text_on_one_line(corrector):
    assert corrector.correct(["tbe old miller " * 150 + "b" * 1200], force=True) == [
        "the old miller " * 150 + "b" * 1200
    ]


def test_a_name_in_another_script_is_not_touched(corrector):
    assert corrector.correct(["tbe miller Диро Тесума"], force=True) == ["the miller Диро Тесума"]


def test_drobacs_method_mends_letters_and_leaves_spaces(corpus):
    corrected = train_corrector(corpus.pairs, corpus.development, method="words").correct(corpus.read)
    assert errors(corpus.true, corrected) < 0.8 * errors(corpus.true, corpus.read)
    assert [line.count(" ") for line in corrected] == [line.count(" ") for line in corpus.read]


def test_another_language_is_left_alone_unless_forced(corrector, corpus):
    foreign = [f"{line} tbe" for line in corpus.foreign]
    assert corrector.review(foreign) == (foreign, Verdict.UNLIKE)
    assert corrector.correct(foreign, force=True) != foreign


def test_a_foreign_line_among_others_is_left_alone(corrector, corpus):
    foreign = f"{corpus.foreign[0]} tbe"
    assert corrector.correct([foreign], force=True) != [foreign]
    review = corrector.review([foreign, *corpus.read])
    assert (review.lines[0], review.verdict) == (foreign, Verdict.CORRECTED)


def test_nearly_clean_text_only_gets_the_letter_forms(corrector, corpus):
    review = corrector.review(["tbe miller was ſinging", *corpus.true])
    assert review == (["tbe miller was singing", *corpus.true], Verdict.CLEAN)


def test_a_corrector_that_does_not_help_is_not_applied(corpus):
    # The development lines come from an engine that makes none of these mistakes.
    useless = train_corrector(corpus.pairs, [(true, true) for _, true in corpus.development])
    assert useless.review(corpus.read, force=True) == (corpus.read, Verdict.NOT_HELPFUL)


def test_unpredictable_errors_do_not_make_a_corrector():
    chance = random.Random(0)
    true = ["".join(chance.choices("abcdefgh", k=20)) for _ in range(60)]
    assert not train_corrector([(line[:-1] + chance.choice("abcdefgh"), line) for line in true]).trial.helps


def test_without_development_lines_every_line_is_held_out_once(corpus):
    assert train_corrector(corpus.pairs[:50]).trial.lines == 50


def test_further_text_teaches_words_but_does_not_give_away_the_held_out_lines(corrector, corpus):
    given_away = [true for _, true in corpus.development]
    assert train_corrector(corpus.pairs, corpus.development, text=given_away).material == corrector.material
    wider = train_corrector(corpus.pairs[:20], text=["a wheelwright"])
    assert wider.knowledge.lexicon.accepts("wheelwright")


def test_sizes_are_checked(corpus):
    with pytest.raises(InputError, match="only 3 lines for training"):
        train_corrector(corpus.pairs[:3])
    with pytest.raises(InputError, match="over the limit"):
        train_corrector(corpus.pairs, text=["x" * 10_000_001])


@given(st.lists(st.text(max_size=20), max_size=4))
def test_any_text_keeps_its_lines_and_none_is_emptied(corrector, lines):
    corrected = corrector.correct(lines, force=True)
    assert [bool(line.strip()) for line in corrected] == [bool(line.strip()) for line in lines]


@pytest.fixture
def stored(corrector, tmp_path):
    write_corrector(tmp_path / "a.corrector", corrector)
    return tmp_path / "a.corrector"


def test_a_stored_corrector_does_the_same_and_is_the_same_file_again(corrector, corpus, stored, tmp_path):
    again = read_corrector(stored)
    assert again.correct(corpus.read) == corrector.correct(corpus.read)
    write_corrector(tmp_path / "b.corrector", again)
    assert (tmp_path / "b.corrector").read_bytes() == stored.read_bytes()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("card.json", lambda card: card | {"format_version": 2}, "newer than this release"),
        ("card.json", lambda card: card | {"task": "recognition"}, "is a recognition model"),
        ("card.json", lambda card: card | {"settings": {"context": "much"}}, "damaged"),
        ("card.json", lambda card: card | {"dictionaries": 1}, "damaged"),
        ("rules.json", lambda rules: rules[1:], "damaged"),
        ("rules.json", lambda rules: [[[["a"], {"b": 0}]]] * 5, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(stored, member, change, message):
    with zipfile.ZipFile(stored) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = json.dumps(change(json.loads(members[member])))
    with zipfile.ZipFile(stored, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    with pytest.raises(ModelError, match=message):
        read_corrector(stored)


def test_a_cut_file_is_refused(stored):
    stored.write_bytes(stored.read_bytes()[:500])
    with pytest.raises(ModelError, match="not a Reglet model"):
        read_corrector(stored)
