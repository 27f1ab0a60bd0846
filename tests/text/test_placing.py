"""Matching a transcription to lines."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.text.placing import place

PRINTED = [
    "Es war einmal ein Müller, der hatte",
    "drei Söhne, eine Mühle und einen Ka-",
    "ter. Die Söhne mußten mahlen, der",
    "Esel Getreide holen und Mehl fort-",
    "tragen.",
    "Als der Müller starb, theilten sie.",
]
READ = [
    "Es mar einmal ein Muͤller der hatte",
    "drei Soͤhne, eine Muͤble vnd einen Ka⸗",
    "ter. Die Soͤhne mußten mahlen, der",
    "Eſel Getreidc holen und Mehl fort⸗",
    "tragen",
    "ls der Muͤller ſtarb, theilten ſie.",
]
RUNNING = " ".join(PRINTED).replace("- ", "")


@pytest.mark.parametrize(
    "transcription",
    [
        "\n".join(PRINTED),
        RUNNING,
        " ".join(PRINTED),
        RUNNING.replace("ein ", "ein\n").replace("und ", "und\n\n  "),
        "\n".join(PRINTED).replace("-\nter. ", "ter.\n").replace("-\ntragen.", "tragen."),
        "\n".join(PRINTED[3:] + PRINTED[:3]),
    ],
    ids=["line by line", "running", "hyphens left in", "wrapped anew", "words moved up", "in another order"],
)
def test_each_line_gets_its_printed_text(transcription):
    placement = place(transcription, READ)
    assert (placement.texts, placement.left_over) == (PRINTED, [])


def test_what_either_side_lacks_is_named():
    transcription = RUNNING.replace("Als", "[Hier fehlt ein Blatt im Exemplar] Als")
    placement = place(transcription, ["— 12 —", *READ[:2], "Anmerkung am Rande.", *READ[2:]])
    assert placement.texts == [None, *PRINTED[:2], None, *PRINTED[2:]]
    assert placement.left_over == ["[Hier fehlt ein Blatt im Exemplar]"]


def test_a_line_of_which_a_word_is_left_out_is_no_ground_truth():
    assert place(RUNNING.replace("mußten ", ""), READ).texts == [*PRINTED[:2], None, *PRINTED[3:]]


def test_a_sign_that_was_not_read_goes_to_its_row_or_is_left_over():
    assert place("\n".join(PRINTED).replace("Als", "**) Als"), READ).texts[-1] == f"**) {PRINTED[-1]}"
    assert place(RUNNING.replace("drei", "**) drei"), READ).left_over == ["**)"]


def test_a_badly_read_line_is_known_by_its_neighbours():
    assert place(RUNNING, [*READ[:2], "tcr: Dlc Sehuc nmßtcu niablcu, bcr", *READ[3:]]).texts == PRINTED


def test_a_word_broken_without_a_hyphen_gets_none():
    assert place(RUNNING, [READ[0], READ[1][:-1], *READ[2:]]).texts[1:3] == [PRINTED[1][:-1], PRINTED[2]]


def test_a_last_letter_misread_as_a_hyphen_stays_on_its_line():
    assert place(RUNNING, [READ[0][:-1] + "-", *READ[1:]]).texts == PRINTED


def test_a_restored_hyphen_is_the_transcribers_sign():
    assert place(RUNNING + " Nord⸗Amerika", READ).texts[1].endswith("Ka⸗")


def test_a_refrain_goes_to_each_of_its_places():
    lines = [line for verse in PRINTED[::2] for line in (verse, "Heidi, heida, juchhei!")]
    assert place(" ".join(lines), lines).texts == lines


def test_a_page_number_on_its_own_row_is_found_anywhere():
    assert place("\n".join(["17", *PRINTED]), [*READ, "17"]).texts == [*PRINTED, "17"]


def test_another_pages_text_is_not_placed():
    placement = place("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod.", READ)
    assert placement.texts == [None] * 6


@given(st.text("ab -\nﬀ\u0308", max_size=60), st.lists(st.text("abf -", max_size=20), max_size=6))
def test_every_letter_goes_to_one_line_or_is_left_over(transcription, readings):
    placement = place(transcription, readings)
    given_out = "".join([*filter(None, placement.texts), *placement.left_over])
    assert [given_out.count(letter) for letter in "abﬀ"] == [transcription.count(letter) for letter in "abﬀ"]


def test_a_book_in_one_file():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdeghklmnop", k=chance.randint(2, 8))) for _ in range(800)]
    lines = [" ".join(chance.choices(words, k=7)) for _ in range(600)]
    read = [line[:9] + "x" + line[10:] for line in lines]
    assert place(" ".join(lines), read).texts == lines
