import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.errors import RegletError
from reglet.evaluation.bnf import Use, Zone, count_use

USES = "indexing", "quotation", "ebook", "speech", "correction", "highlighting"


def faultless(figures):
    return {use for use in USES if figures[f"raw.{use}.e0"] == figures[f"raw.{use}.e1"] == 1}


@pytest.mark.parametrize(
    ("result", "forgiving"),
    [
        ("le château de Versailles, 1789", set(USES)),
        ("le chateau de Versailles, 1789", {"indexing"}),
        ("le château de Versailles, 1788", {"indexing"}),
        ("le château de Versailles. 1789", {"indexing"}),
        ("la château Versailles, 1789", {"indexing", "highlighting"}),
        ("Versailles, 1789 le château de", {"indexing", "correction", "highlighting"}),
        ("le châ teau de Versailles, 1789", set()),
    ],
)
def test_what_each_use_forgives(score, result, forgiving):
    assert faultless(score("le château de Versailles, 1789", result, bnf=True)) == forgiving


def test_stop_words_from_a_file(score, files):
    files({"stop.lst": "\ufeffIſt\r\nalso\r\n"})
    assert faultless(score("ist der Hund", "Also der Hund", stop_words=["stop.lst"])) == {
        "indexing",
        "highlighting",
    }
    assert faultless(score("ist der Hund", "ist die Hund", stop_words=["stop.lst"])) == set()


def test_illegible_zones(score, page_xml):
    truth = page_xml("clear words", ("guessed", 'comments="illegible"'))
    figures = score(truth, page_xml("clear words", "gvcffcb xx"), bnf=True)
    assert faultless(figures) == {"indexing"}
    assert (figures["raw.ebook.e0"], figures["raw.quotation.e0"]) == (0, 2 / 3)


def test_a_single_illegible_word(score):
    def alto(second, tag=""):
        strings = (
            f'<String CONTENT="{text}" HPOS="{left}" VPOS="0" WIDTH="40" HEIGHT="9" {more}/>'
            for text, left, more in (("clear", 0, ""), (second, 50, tag))
        )
        block = f"<TextBlock><TextLine>{''.join(strings)}</TextLine></TextBlock>"
        tags = '<Tags><OtherTag ID="t" LABEL="Illisible"/></Tags>'
        return f"<alto>{tags}<Layout><Page>{block}</Page></Layout></alto>"

    assert faultless(score(alto("guessed", 'TAGREFS="t"'), alto("gvcffcb"), bnf=True)) == {"indexing"}


def test_zone_weights(score, files, page_xml):
    files({"uses.toml": "[quotation.zones]\nheading = 3\n[titles]\norder = false\nzones = {paragraph = 0}"})
    truth = page_xml(("Great News", 'type="heading"'), ("one two", 'type="paragraph"'))
    figures = score(truth, "Great Nevs\none two", uses="uses.toml")
    assert (figures["raw.quotation.e0"], figures["raw.titles.e0"], figures["raw.speech.e0"]) == (
        5 / 8,
        0.5,
        0.75,
    )


@given(*[st.lists(st.sampled_from("abcd"))] * 2, st.booleans())
def test_every_word_is_counted_once(truth, result, order):
    counts = count_use([Zone(None, truth)], result, Use(order=order))
    assert counts.correct + counts.misread + counts.missing == pytest.approx(len(truth))
    assert counts.correct + counts.misread + counts.inserted == pytest.approx(len(result))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("order = false", "belongs to no use"),
        ('[ebook]\nillegible = "skip"', "'count' or 'exclude' or 'fail'"),
        ("[ebook.weights]\nalpha = 1", "unknown setting 'alpha'"),
        ("[ebook.zones]\nheading = nan", "from 0 to 100"),
        ('[ebook.zones]\nheading = "2"', "from 0 to 100"),
    ],
)
def test_bad_presets_name_the_cause(score, files, content, message):
    files({"uses.toml": content})
    with pytest.raises(RegletError, match=message):
        score("a", "a", uses="uses.toml")
