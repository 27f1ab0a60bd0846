"""The commands take a workbench's project for its pages and the scans that those name."""

import shutil
from copy import deepcopy

import pytest

import reglet
from reglet.formats import OUTPUT_FORMATS
from reglet.formats.conversion import convert
from reglet.formats.project_folder import SETTINGS_FILE
from reglet.formats.validation import validate
from reglet.page import Author


@pytest.fixture
def project(tmp_path, page, example):
    """Two pages, on the first of which one line is checked and one is to be checked again."""
    folder, page = tmp_path / "My book", deepcopy(page)
    for name in ("pages", "sources/vol 1", "exports"):
        (folder / name).mkdir(parents=True)
    (folder / SETTINGS_FILE).write_text("{}")
    (folder / "exports/old.page.xml").write_text("no page")
    shutil.copy(example, folder / "sources/unused.jpg")
    for line in page.lines:
        line.author = Author.MACHINE
    for name in ("second", "first"):
        shutil.copy(example, folder / f"sources/vol 1/scan of {name}.jpg")
        page.image_name = f"../sources/vol 1/scan of {name}.jpg"
        (folder / f"pages/{name}.page.xml").write_bytes(OUTPUT_FORMATS["page"].write(page))
        page.lines[2].author, page.lines[3].author = Author.HUMAN, Author.MIXED
        page.lines[2].machine_text = "as read"
    return folder


def test_validating_and_evaluating(project):
    assert [(len(result.scans), result.problems) for result in validate([project])] == [(1, []), (1, [])]
    (scored,) = reglet.evaluate(
        project, shutil.copytree(project, project.with_name("b")), layout=True
    ).workflows
    assert [(page.name, page.scan.name) for page in scored.pages] == [
        (name, f"scan of {name}.jpg") for name in ("first", "second")
    ]
    assert "no person has checked" in scored.pages[0].notices[0]


def test_only_a_persons_lines_are_ground_truth(project, page, tmp_path):
    (project / "sources/vol 1/scan of second.jpg").write_text("never opened")
    first, second = reglet.export_lines(project, tmp_path / "lines")
    assert (first.lines, first.left_out, second.lines, second.error) == (1, [], 0, None)
    assert first.written[1].read_text("utf-8").strip() == page.lines[2].text


def test_only_page_holds_both_layers(project, tmp_path):
    first, _ = convert([project], tmp_path / "out", ["page", "alto"])
    assert "alternative readings" not in first.unread and "page" not in first.dropped
    assert "the machine's text beneath a person's" in first.dropped["alto"]


@pytest.mark.parametrize("below", ["", "pages", ".."])
def test_a_project_is_one_book(project, tmp_path_factory, below):
    given = project.parent if below == ".." else project / below
    pdf, tei = reglet.export_books(given, tmp_path_factory.mktemp("books"), ["pdf", "tei"])
    assert ([path.name for path in pdf.written], pdf.pages, pdf.notices) == (["My book.pdf"], 2, [])
    assert b'url="scan%20of%20first.jpg"' in tei.written[0].read_bytes()


def test_auditing(project):
    audit = reglet.audit(project, jobs=1)
    assert [(page.name, page.findings.basis) for page in audit.pages] == [
        (name, "second reading") for name in ("first", "second")
    ]
    assert [problem.code for problem in audit.problems] == ["same-text"]
