import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reglet.errors import UsageError
from reglet.project import Project, correct_line, search
from reglet.project.searching import outlines


@pytest.fixture(scope="module")
def book(tmp_path_factory, write_page):
    with Project(tmp_path_factory.mktemp("search"), create=True) as project:
        write_page(
            project,
            "p2",
            ["Das Waſſer vnd die Zei⸗", "tung aus Nord-", "Amerika ſind fuͤr den"],
            ("marginalia", ["Randnote"]),
            ["König beſtimmt. Die Ober", "keit liest <b>100%</b> der Nach-"],
            ("catch-word", ["richten"]),
        )
        write_page(project, "p10", ("header", ["Kopf"]), ["richten vom Waſſer.", "שלום עולם"])
        yield project


def found(project, query):
    return [[(own.page_name, own.match) for own in hit] for hit in search(project, query).hits]


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("und", ["vnd"]),
        ("FÜR", ["fuͤr"]),
        ("fur", ["fuͤr"]),
        ("zeitung", ["Zei", "tung"]),
        ("oberkeit", ["Ober", "keit"]),
        ("Nord-Amerika", ["Nord", "Amerika"]),
        ("nordamerika", ["Nord", "Amerika"]),
        ("amerika", ["Amerika"]),
        ('"die Zeitung aus"', ["die Zei", "tung aus"]),
        ("„für den König“", ["fuͤr den", "König"]),
        ('"bestimmt die"', ["beſtimmt. Die"]),
        ("besti*", ["beſtimmt"]),
        ("*immt", ["beſtimmt"]),
        ("b*mt", ["beſtimmt"]),
        ("100%", ["100"]),
        ("עולם", ["עולם"]),
    ],
)
def test_what_is_found(book, query, matches):
    assert [[match for _, match in hit] for hit in found(book, query)] == [matches]


@pytest.mark.parametrize(
    "query", ["tung", "wass", '"den Randnote"', '"Wasser die"', "kopf könig", "", "*", "' OR 1 --"]
)
def test_what_is_not(book, query):
    assert found(book, query) == []


def test_a_word_over_two_pages_is_found_past_catchword_and_running_head(book):
    assert found(book, '"der Nachrichten vom"') == [[("p2", "der Nach"), ("p10", "richten vom")]]


def test_pages_come_in_order_and_need_all_words(book):
    assert found(book, "wasser") == [[("p2", "Waſſer")], [("p10", "Waſſer")]]
    assert found(book, "wasser kopf") == [[("p10", "Waſſer")], [("p10", "Kopf")]]
    assert (search(book, "wasser", skip=1).total, len(search(book, "wasser", skip=1).hits)) == (2, 1)


def test_a_hit_lies_on_its_word_also_after_a_correction(empty, write_page):
    write_page(empty, "p", ["ein altcsBuch hier"])
    correct_line(empty, "p", "l0", "ein altes Buch hier")
    ((passage,),) = search(empty, "buch").hits
    assert outlines(empty.pages.load("p"), passage) == [((180, 0), (260, 0), (260, 38), (180, 38))]
    assert search(empty, "altcsbuch").total == 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("daſ *\"'-/|\\()[]^$.?+%_ͤ\x00"), max_size=12))
def test_no_query_is_taken_for_code(book, query):
    try:
        hits = search(book, query).hits
    except UsageError:
        assert query.count("*") > 4
    else:
        assert all(passage.match for hit in hits for passage in hit)
