import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from reglet.errors import InputError, UsageError
from reglet.formats import read_page
from reglet.formats.page_writer import write_page_xml
from reglet.page import Author, Box
from reglet.project import (
    ConflictError,
    Project,
    correct_line,
    evaluate,
    history,
    proposals,
    propose,
    queue,
    read_pages,
    revision_of,
    search,
)
from reglet.project.reviewing import confused_lines


def line_of(project, number=2):
    return project.pages.load("page").lines[number]


def test_the_file_keeps_both_texts_apart_and_is_valid(project, command):
    read = line_of(project)
    correct_line(project, "page", read.id, "Ein <b>anderer</b> & neuer Text")
    file = project.pages.path("page")
    equivs = etree.parse(file).findall(f".//{{*}}TextLine[@id='{read.id}']/{{*}}TextEquiv")
    assert [(own.get("index"), own[0].text) for own in equivs] == [
        ("0", "Ein <b>anderer</b> & neuer Text"),
        ("1", read.text),
    ]
    assert command("validate", project.folder).returncode == 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(st.sampled_from("abſuͤ <&\"'שלום𝔄.-\t\u00a0"), max_size=60))
def test_any_text_comes_back_from_the_file_with_its_words_on_the_line(project, text):
    read = line_of(project)
    saved = correct_line(project, "page", read.id, text)
    stored = next(line for line in read_page(project.pages.path("page")).lines if line.id == read.id)
    assert (stored.text, stored.author, revision_of(stored)) == (saved.text, Author.HUMAN, revision_of(saved))
    assert len(project.pages.path("page").read_bytes()) == len(write_page_xml(project.pages.load("page")))
    assert [word.text for word in stored.words] == saved.text.split()
    box = Box.around(read.outline)
    assert all(box.left - 9 <= x <= box.right + 9 for word in stored.words for x, _ in word.outline)


def test_a_stale_edit_is_a_conflict_and_is_kept_in_the_history(project):
    line = line_of(project)
    correct_line(project, "page", line.id, "first", revision="", user="ann")
    with pytest.raises(ConflictError):
        correct_line(project, "page", line.id, "second", revision="", user="ben")
    assert line_of(project).text == "first"
    entries = [(entry.user, entry.what, entry.after) for entry in history(project, "page", line.id)]
    assert entries == [("ben", "not saved: conflict", "second"), ("ann", "correction", "first")]


def test_a_repeated_request_is_no_conflict(project):
    for _ in range(2):
        correct_line(project, "page", line_of(project).id, "once", revision="")
    assert len(history(project, "page")) == 1


def test_writers_on_their_own_connections_lose_none_of_each_others_lines(project):
    def write(line):
        with Project(project.folder) as own:
            correct_line(own, "page", line.id, f"by {line.id}", revision="")

    lines = project.pages.load("page").lines
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, lines))
    assert [line.text for line in project.pages.load("page").lines] == [f"by {line.id}" for line in lines]


@pytest.mark.parametrize("step", ["flow", "segment", "read"])
def test_running_a_step_again_keeps_corrections_and_what_they_corrected(project, step):
    read = line_of(project)
    text = read.text.replace("e", "é")
    correct_line(project, "page", read.id, text, styles=["antiqua italic"] * len(text.split()))
    emptied = correct_line(project, "page", line_of(project, 4).id, "")
    assert not read_pages(project, step=step)
    line = line_of(project)
    assert (line.id, line.text, line.author, line.machine_text) == (read.id, text, Author.HUMAN, read.text)
    assert {str(word.style) for word in line.words} == {"antiqua italic"}
    assert revision_of(line_of(project, 4)) == revision_of(emptied)
    assert bool(line_of(project, 3).text) == (step != "segment")


def test_a_correction_made_while_the_page_is_being_read_prevails(project, monkeypatch):
    from reglet.project import reading

    def read_and_be_overtaken(task, read=reading._read):
        result = read(task)
        correct_line(project, "page", line_of(project).id, "typed meanwhile")
        return result

    monkeypatch.setattr(reading, "_read", read_and_be_overtaken)
    for step in ("read", "flow"):
        correct_line(project, "page", line_of(project).id, None)
        assert not read_pages(project, step=step)
        assert line_of(project).text == "typed meanwhile"


def test_going_back_to_the_reading(project):
    read = line_of(project)
    correct_line(project, "page", read.id, "other")
    line = correct_line(project, "page", read.id, None)
    assert (line.text, line.author, revision_of(line)) == (read.text, Author.MACHINE, "")


@pytest.mark.parametrize("text", ["a\x00b", "\ud800", "x" * 2001])
def test_text_that_cannot_be_stored_is_refused(project, text):
    with pytest.raises(UsageError):
        correct_line(project, "page", line_of(project).id, text)


def test_another_programs_edit_is_seen_and_a_damaged_page_costs_only_itself(project):
    line, file = line_of(project), project.pages.path("page")
    correct_line(project, "page", line.id, "Quappe")
    file.write_text(file.read_text("utf-8").replace("Quappe", "Zander!"), "utf-8")
    project.pages.path("torn").write_bytes(file.read_bytes()[:900])
    assert search(project, "zander").total == 1
    assert history(project, "page")[0].what == "changed outside the workbench"
    assert [page.state for page in project.pages.summaries()] == ["in progress", "damaged"]
    with pytest.raises(InputError):
        correct_line(project, "torn", line.id, "x")


def test_a_reading_that_was_changed_in_another_program_is_not_read_over(project):
    line, file = line_of(project), project.pages.path("page")
    file.write_text(file.read_text("utf-8").replace(line.text, f"{line.text} Quappe"), "utf-8")
    read_pages(project)
    assert (line_of(project).text, line_of(project).author) == (f"{line.text} Quappe", Author.MIXED)


def test_a_moved_project_without_its_database_keeps_its_text(folder):
    with Project(folder) as project:
        correct_line(project, "page", line_of(project).id, "Quappe")
    moved = shutil.move(folder, folder.with_name("moved"))
    (moved / "workbench.sqlite").unlink()
    with Project(moved) as project:
        assert (search(project, "quappe").total, project.pages.summaries()[0].corrected) == (1, 1)
        assert project.pages.scan("page").is_relative_to(moved)


def test_each_confusion_leads_to_its_lines(empty, write_page):
    write_page(empty, "p", ["der rnann fah", "das ift gut", "fo ift es"])
    for line, text in (("l0", "der mann ſah"), ("l1", "das iſt gut")):
        correct_line(empty, "p", line, text)
    result = evaluate(empty)
    assert (result.lines, result.characters, result.errors) == (2, 23, 4)
    assert [(own.truth, own.read, own.count) for own in result.confusions] == [("ſ", "f", 2), ("m", "rn", 1)]
    assert confused_lines(empty, "m", "rn") == [("p", "l0")]
    assert queue(empty) == [("p", "l2")]


def test_a_word_that_was_mended_once_is_proposed_elsewhere(empty, write_page):
    write_page(empty, "p", ["von Glanber und den", "wie Glanber, den", "und dem"])
    correct_line(empty, "p", "l0", "von Glauber und dem")
    correct_line(empty, "p", "l2", "und den")
    assert propose(empty) == 1 and proposals.open_on_page(empty, "p") == {"l1": "wie Glauber, den"}


def test_labelling_styles_does_not_make_a_reading_ground_truth(project):
    line = line_of(project)
    correct_line(project, "page", line.id, line.text, styles=["fraktur"] * len(line.words), is_checked=False)
    assert evaluate(project).lines == 0 and queue(project)[0] == ("page", line.id)


def test_proposals_are_learnt_from_corrections_and_stay_rejected(empty, write_page):
    nouns = ["Haus", "Kind", "Buch", "Land", "Meer", "Wort", "Bild", "Feld"]
    true = [f"das {one} iſt nicht das {other}" for one in nouns for other in nouns]
    write_page(empty, "p", [text.replace("ſ", "f") for text in true])
    for number, text in enumerate(true[:-2]):
        correct_line(empty, "p", f"l{number}", text)
    assert propose(empty) == 2
    assert proposals.open_on_page(empty, "p") == {"l62": true[62], "l63": true[63]}
    proposals.reject(empty, "p", "l62")
    correct_line(empty, "p", "l63", true[63])
    assert propose(empty) == 0
    assert "ift" in empty.pages.load("p").lines[62].text
