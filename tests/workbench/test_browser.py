"""The workbench in Chromium, against a real server."""

import base64
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import Server
from benchmarks.workbench_loop import run_loop
from reglet.page import Box
from reglet.project import Project, add, audit, correct_line, export
from reglet.project.indexing import Change

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=window.broken=1>"


def stored(folder, name="page"):
    with Project(folder) as project:
        return project.pages.load(name)


def tab_to(tab, target):
    """Reach it as somebody without a mouse would."""
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        tab.keyboard.press("Tab")
    raise AssertionError("Tab does not reach it")


def test_the_whole_loop(open_tab, picture, example_text, tmp_path):
    """The scholar writes ï for i, which the model must learn."""
    scans = [tmp_path / name for name in ("a.png", "b.png")]
    picture.save(scans[0])
    picture.rotate(0.6, fillcolor="white").save(scans[1])
    truths = {"a": example_text.replace("i", "ï").split("\n")}
    with Server(folder := tmp_path / "book") as server:
        outcome = run_loop(open_tab(server.address), folder, scans, truths, 14, '"press ever"')
    assert outcome.before["b"].count("ï") == 0 and outcome.after["b"].count("ï") > 0.8 * example_text.count(
        "i"
    )
    assert all(line in outcome.after["a"] and line in outcome.exported for line in outcome.typed["a"])
    assert outcome.hits == "2 hits on 2 pages"


def test_typing_autosave_special_letters_and_history(server, open_tab, folder):
    tab = open_tab(f"{server.address}p/book/pages/1")
    read = stored(folder).lines[1].text
    expect(tab.line(1)).to_be_focused()
    for key in ("ArrowDown", "Control+a"):
        tab.keyboard.press(key)
    tab.keyboard.type("Da\\s ")
    tab.wait_until_saved()
    tab.keyboard.type("u\\eber ")
    tab.button("ꝓ").click()
    tab.wait_until_saved()
    assert stored(folder).lines[1].text == "Daſ uͤber ꝓ"
    tab.keyboard.press("Home")
    for letter in "So":
        tab.keyboard.type(letter)
        tab.wait_until_saved()
    expect(tab.line(2)).to_have_value("SoDaſ uͤber ꝓ")
    tab.keyboard.press("F8")
    tab.button("Put back").last.click()
    expect(tab.line(2)).to_have_value("Daſ")
    tab.keyboard.press("F8")
    tab.button("Mark as uncorrected").click()
    tab.wait_until_saved()
    expect(tab.line(2)).to_have_value(read)
    tab.line(2).fill("שלום 12")
    assert tab.line(2).evaluate("field => field.matches(':dir(rtl)')")


def test_alternatives_and_styles_by_keyboard(server, open_tab, folder):
    with Project(folder) as project, project.pages.editing("page") as edit:
        word = edit.page.lines[0].words[1]
        word.character_confidences = (0.5, *[1.0] * (len(word.character_confidences) - 1))
        word.alternatives = (("X", ""), *[()] * (len(word.character_confidences) - 1))
        edit.save(edit.page, Change("", "test"))
    tab = open_tab(f"{server.address}p/book/pages/1")
    expect(tab.locator(".line[data-active=true] mark").last).to_be_visible()
    for _ in range(5):
        tab.keyboard.press("Tab")
        if tab.locator("[data-current=true]", has_text="X").count():
            break
    tab.keyboard.press("Alt+ArrowDown")
    expect(tab.line(1)).to_have_value(re.compile(f" X{word.text[1:]}"))
    tab.wait_until_saved()
    tab.keyboard.press("Alt+ArrowDown")
    expect(tab.line(1)).to_have_value(re.compile(f" {word.text[1:]}"))
    tab_to(tab, tab.button("Styles"))
    tab.keyboard.press("Enter")
    expect(tab.locator(".line-styles button:focus")).to_have_count(1)
    tab.keyboard.press("3")
    tab.wait_until_saved()
    (line,) = (line for line in stored(folder).lines if line.words[0].style)
    assert [str(word.style) for word in line.words[:2]] == ["antiqua italic", "fraktur"]


def test_two_tabs_get_a_conflict_and_lose_nothing(server, open_tab, folder):
    first, second = (open_tab(f"{server.address}p/book/pages/1") for _ in range(2))
    expect(second.line(2)).to_be_visible()
    first.line(1).fill("from the first")
    first.wait_until_saved()
    second.line(2).fill("another line")
    second.line(1).fill("from the second")
    expect(second.get_by_role("alert")).to_contain_text("from the first")
    assert [line.text for line in stored(folder).lines[:2]] == ["from the first", "another line"]
    second.button("Keep mine").click()
    second.wait_until_saved()
    first.line(1).fill("the first again")
    first.button("Take theirs").click()
    expect(first.line(1)).to_have_value("from the second")
    first.line(1).press("F8")
    expect(first.get_by_role("dialog").get_by_role("listitem")).to_have_count(5)


def test_what_is_typed_while_the_server_is_down_is_saved_when_it_is_back(server, open_tab, folder):
    tab = open_tab(f"{server.address}p/book/pages/1")
    expect(tab.line(1)).to_be_focused()
    server.kill()
    tab.line(1).fill("typed in the dark")
    expect(tab.locator(".save-state")).to_have_text("Not saved")
    server.start()
    tab.wait_until_saved()
    assert stored(folder).lines[0].text == "typed in the dark"


def test_layout_by_keyboard(server, open_tab, folder):
    tab, regions = open_tab(f"{server.address}p/book/pages/1/layout"), stored(folder).ordered_regions()
    items = tab.locator(".order .item")

    def press(key):
        tab.wait_for_edit(lambda: tab.keyboard.press(key))
        return stored(folder).ordered_regions()

    tab_to(tab, items.nth(1))
    tab.keyboard.press("Enter")
    assert press("Alt+ArrowUp")[0].id == regions[1].id
    assert press("Alt+ArrowDown")[0].id == regions[0].id
    tab_to(tab, items.nth(2))
    tab.keyboard.press("Shift+Enter")
    assert len(press("m")) == len(regions) - 1
    assert len(press("Delete")) == len(regions) - 2
    press("Control+z")
    assert press("Control+z") == regions
    assert len(press("Control+y")) == len(regions) - 1
    tab_to(tab, tab.get_by_role("combobox"))
    assert press("ArrowDown")[1].role == "heading"


def test_layout_by_pointer(server, open_tab, folder):
    tab, page = open_tab(f"{server.address}p/book/pages/1/layout"), stored(folder)
    body = max(page.regions, key=lambda region: len(region.lines))
    box, count = Box.around(body.outline), len(page.regions)

    def at(*point):
        return tab.on_scan((page.width, page.height), point)

    grips = tab.locator(".grip")
    first, second = (grips.nth(place).bounding_box() for place in (0, 1))
    tab.wait_for_edit(lambda: tab.drag((first["x"] + 9, first["y"] + 9), (second["x"] + 9, second["y"] + 14)))
    assert stored(folder).ordered_regions()[1].id == page.ordered_regions()[0].id

    tab.button("Cut").click()
    y = (Box.around(body.lines[1].outline).bottom + Box.around(body.lines[2].outline).top) / 2
    tab.wait_for_edit(lambda: tab.drag(at(box.left + 40, y), at(box.right - 40, y)))
    assert len(stored(folder).regions) == count + 1

    tab.button("Draw").click()
    for corner in ((20, 20), (120, 20), (120, 70)):
        tab.mouse.click(*at(*corner))
    tab.wait_for_edit(lambda: tab.mouse.dblclick(*at(20, 70)))
    tab.wait_for_edit(lambda: tab.drag(at(120, 70), at(160, 70)))
    (drawn,) = (region for region in stored(folder).regions if Box.around(region.outline).left < 25)
    assert len(drawn.outline) == 4 and abs(Box.around(drawn.outline).right - 160) < 6


def test_dropped_files_become_pages(server, open_tab, example):
    tab = open_tab(server.address)
    expect(tab.locator(".card")).to_have_count(1)
    transfer = tab.evaluate_handle(
        """content => {
            const transfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(content), (sign) => sign.charCodeAt(0));
            transfer.items.add(new File([bytes], "dropped.jpg"));
            return transfer;
        }""",
        base64.b64encode(example.read_bytes()).decode(),
    )
    tab.dispatch_event("main", "drop", {"dataTransfer": transfer})
    tab.wait_for_job("Import")
    expect(tab.locator(".card .name")).to_have_text(["dropped", "page"])


@pytest.fixture
def screens(folder, example, server, open_tab):
    """Visits each screen of a project whose names and texts are markup, and yields the tab there."""
    shutil.copy(example, folder / f"z{MARKUP}.jpg")
    with Project(folder) as project:
        project.change_settings(title=MARKUP, keyboard=f"{MARKUP} ſ=s")
        correct_line(project, "page", stored(folder).lines[0].id, f"{MARKUP} Quappe")
        audit(project, words=10)
        export(project, "txt")
        add(project)
    tab = open_tab(server.address)
    marks = {
        "": ".card",
        "pages/1": "textarea",
        "pages/1/layout": ".order li",
        "pages/2/cleaned": ".empty",
        "pages/1/history": "ins",
        "review": "textarea",
        "review?proposals": ".empty",
        "train": "form",
        "evaluate": "textarea",
        "audit": ".word-check",
        "search?q=quappe": ".viewer",
        "export": ".ruled li",
        "settings": ".keyboard",
    }

    def visit():
        for path, mark in marks.items():
            tab.goto(f"{server.address}p/book/{path}")
            expect(tab.locator(mark).first).to_be_visible()
            yield path, tab
        for path, opener in (("", "Add pages"), ("", "Jobs"), ("", "Keys"), ("pages/1", "History of line 1")):
            tab.goto(f"{server.address}p/book/{path}")
            tab.button(opener).click()
            expect(tab.get_by_role("dialog")).to_be_visible()
            yield opener, tab

    return visit()


def test_markup_stays_text(screens):
    for name, tab in screens:
        expect(tab.locator(".brand")).to_have_text(MARKUP)
        assert not tab.locator("img[src=x]").count() and not tab.evaluate("window.broken"), name
        if name in ("", "pages/1/layout", "pages/2/cleaned", "search?q=quappe"):
            expect(tab.locator("main")).to_contain_text(MARKUP)


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `npm ci` in frontend/")
def test_axe_finds_nothing_serious(screens):
    found = []
    for name, tab in screens:
        tab.evaluate(AXE.read_text("utf-8"))
        violations = tab.evaluate("axe.run()")["violations"]
        found += [
            (name, own["id"], own["nodes"][0]["html"])
            for own in violations
            if own["impact"] in ("serious", "critical")
        ]
    assert found == []


def test_signing_in(folder, open_tab, command, tmp_path):
    command("accounts", "add", tmp_path / "accounts", "ann", folder, input="correct horse\n")
    with Server(folder, "--accounts", tmp_path / "accounts") as server:
        tab = open_tab(server.address)
        tab.get_by_label("Name").fill("ann")
        for password, outcome in (("wrong", ".error"), ("correct horse", ".card")):
            tab.get_by_label("Password").fill(password)
            tab.keyboard.press("Enter")
            expect(tab.locator(outcome)).to_be_visible()
        tab.button("Sign out ann").click()
        expect(tab.get_by_label("Password")).to_be_visible()
