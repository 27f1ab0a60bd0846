"""`reglet align`, `reglet export-lines` and `reglet regularise`."""

import json
import shutil

import numpy as np
import pytest
from lxml import etree
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

from reglet.cli import app
from reglet.formats import OUTPUT_FORMATS, read_page
from reglet.groundtruth.aligning import align
from reglet.groundtruth.exporting import export_lines
from reglet.groundtruth.regularising import regularise
from reglet.page import Box, Line, Page, Region, Word

READ = ["Tbe miller had three ſons and a mill, be-", "ſides an old cat that caught the mice.", "See the note"]
TRANSCRIPTION = (
    "The miller had three sons and a mill, besides an old cat that caught the mice.\nFINIS CORONAT"
)
TRUE = ["The miller had three sons and a mill, be-", "sides an old cat that caught the mice."]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def page_file(tmp_path):
    def page_file(texts=READ, kind="page", name="p"):
        scan, lines = Image.new("L", (700, 300), 255), []
        for row, text in enumerate(texts):
            top = 40 + 60 * row
            ImageDraw.Draw(scan).text((20, top), text.replace("ſ", "s"), 0, ImageFont.load_default(30))
            words = [
                Word(f"w{row}_{place}", Box(20 + 60 * place, top, 70 + 60 * place, top + 36).corners, word)
                for place, word in enumerate(text.split())
            ]
            lines.append(Line(f"l{row}", Box(20, top, 620, top + 36).corners, text, words=words))
        page = Page(name, 700, 300, f"{name}.png", [Region("r", Box(0, 0, 699, 299).corners, lines=lines)])
        (tmp_path / "pages").mkdir(exist_ok=True)
        scan.save(tmp_path / f"pages/{name}.png")
        (tmp_path / f"pages/{name}.xml").write_bytes(OUTPUT_FORMATS[kind].write(page))
        return tmp_path / f"pages/{name}.xml"

    return page_file


@pytest.fixture
def transcription(tmp_path):
    (tmp_path / "text.txt").write_text(TRANSCRIPTION, "utf-8")
    return tmp_path / "text.txt"


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_aligning_leaves_only_the_transcription_and_names_the_rest(page_file, transcription, tmp_path, kind):
    source = page_file(kind=kind)
    result = run("align", transcription, source, "-o", tmp_path / "out")
    assert "no text for line l2, read as: See the note" in result.stdout
    assert "no line for: FINIS CORONAT" in result.stdout
    page = read_page(tmp_path / "out/p.xml")
    assert [line.text for line in page.lines] == [*TRUE, ""]
    assert [line.outline for line in page.lines] == [line.outline for line in read_page(source).lines]
    assert not [notice for notice in page.notices if notice.code == "text-conflict"]


def test_one_transcription_may_cover_several_pages(page_file, transcription, tmp_path):
    page_file(READ[1:], name="p10")
    folder = page_file(READ[:1], name="p9").parent
    report = json.loads(run("align", transcription, folder, "-o", tmp_path / "out", "--json").stdout)
    assert [page["placed"] for page in report["pages"]] == [1, 1]
    assert [read_page(tmp_path / f"out/p{number}.xml").text for number in (9, 10)] == TRUE


def test_folders_pair_by_name_and_a_wrong_page_fails_alone(page_file, tmp_path):
    folder = page_file(name="a").parent
    page_file(name="b")
    for name, text in (("a", TRANSCRIPTION), ("b", "Lorem ipsum dolor sit amet"), ("c", "x")):
        (folder / f"{name}.txt").write_text(text, "utf-8")
    result = run("align", folder, folder, "-o", tmp_path / "out")
    assert result.exit_code == 3
    assert "b.xml: has no line that is in the transcription" in result.stderr
    assert "c.txt: skipped" in result.stderr
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["a.xml"]


def test_a_persons_lines_survive_a_second_alignment(page_file, transcription, tmp_path):
    align(transcription, page_file(), tmp_path / "first")
    transcription.write_text(TRANSCRIPTION.replace("cat", "rat"), "utf-8")
    align(transcription, tmp_path / "first", tmp_path / "second")
    assert read_page(tmp_path / "second/p.xml").text == "\n".join(TRUE)


def test_aligning_never_replaces_its_input(page_file, transcription):
    source = page_file()
    assert "would overwrite the input" in str(
        align(transcription, source, source.parent, overwrite=True).pages[0].error
    )


def test_a_control_character_in_the_transcription_is_named(page_file, transcription, tmp_path):
    transcription.write_text(TRANSCRIPTION.replace("cat", "\x1bcat"), "utf-8")
    assert "U+001B before 'cat" in str(align(transcription, page_file(), tmp_path / "out").pages[0].error)


def test_swapped_arguments_are_explained(page_file, transcription, tmp_path):
    result = run("align", page_file().with_suffix(".png"), transcription, "-o", tmp_path / "out")
    assert (result.exit_code, "Give the transcription first" in result.stderr) == (1, True)


def test_a_real_scan_and_its_running_text_become_line_pairs(shared, tmp_path):
    truth = shared / "bench/pages/books19/clauren_mimil_1815_0023.xml"
    scan, lines = shutil.copy(truth.with_suffix(".jpg"), tmp_path), read_page(truth).text.splitlines()
    (tmp_path / "text.txt").write_text(" ".join(lines), "utf-8")
    align(tmp_path / "text.txt", scan, tmp_path)
    export_lines(tmp_path, tmp_path / "lines")
    exported = [file.read_text("utf-8").strip() for file in (tmp_path / "lines").glob("*.gt.txt")]
    assert len(set(exported) & set(lines)) >= 0.85 * len(lines)


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_exported_pictures_hold_their_own_line(page_file, tmp_path, kind):
    result = run("export-lines", page_file([TRUE[0], "", "short"], kind), "-o", tmp_path / "out")
    assert "has no text: l1" in result.stderr
    assert (tmp_path / "out/p_l0.gt.txt").read_text("utf-8") == f"{TRUE[0]}\n"
    long, short = (np.array(Image.open(tmp_path / f"out/p_l{row}.png")) < 128 for row in (0, 2))
    assert long.sum() > 5 * short.sum() > 0
    assert not long[0].any() and not long[-1].any()


def test_exporting_needs_the_right_scan(page_file, tmp_path):
    source = page_file()
    Image.new("L", (300, 700)).save(source.with_suffix(".png"))
    assert "right scan" in str(export_lines(source, tmp_path / "out")[0].error)
    source.with_suffix(".png").unlink()
    assert "--images" in str(export_lines(source, tmp_path / "out")[0].error)


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_regularising_changes_the_text_and_nothing_else(page_file, tmp_path, kind):
    source = page_file(kind=kind)
    source.write_bytes(source.read_bytes().replace(b"<TextLine", b'<!-- mine --><TextLine extra="1"'))
    regularise(source, tmp_path / "out", "historical")
    expected = etree.fromstring(source.read_bytes().replace("ſ".encode(), b"s"))
    assert etree.tostring(etree.parse(tmp_path / "out/p.xml").getroot()) == etree.tostring(expected)


def test_a_rule_may_reach_across_the_words_of_alto(page_file, tmp_path):
    (tmp_path / "mine.toml").write_text('[replace]\n" ," = ","\n')
    regularise(page_file(["a cat , a mill"], "alto"), tmp_path / "out", tmp_path / "mine.toml")
    assert [word.text for word in read_page(tmp_path / "out/p.xml").lines[0].words] == [
        "a",
        "cat,",
        "a",
        "mill",
    ]


def test_confidences_keep_step_with_an_expanded_ligature(tmp_path):
    line = '<TextBlock><TextLine><String CONTENT="aﬀe" CC="159"/></TextLine></TextBlock>'
    (tmp_path / "a.xml").write_text(f"<alto><Layout><Page>{line}</Page></Layout></alto>", "utf-8")
    regularise(tmp_path / "a.xml", tmp_path / "out", "historical")
    string = etree.parse(tmp_path / "out/a.xml").find(".//String")
    assert (string.get("CONTENT"), string.get("CC")[::3], len(string.get("CC"))) == ("affe", "19", 4)


def test_lines_and_unknown_letters_are_kept_and_reported(tmp_path):
    (tmp_path / "a.gt.txt").write_bytes("Ka-\r\n\r\nter \ue999\r\n".encode())
    result = run("regularise", tmp_path / "a.gt.txt", "-o", tmp_path / "out", "--profile", "search")
    assert (tmp_path / "out/a.gt.txt").read_bytes() == "ka-\r\n\r\nter \ue999\r\n".encode()
    assert "U+E999 no name  [private use; see a.gt.txt]" in result.stdout
    assert "not joined" in result.stderr


def test_the_alphabet_report_points_at_a_stray_look_alike(tmp_path):
    (tmp_path / "a.txt").write_text("waſſer " * 200 + "w\u0430ſſer", "utf-8")
    report = json.loads(run("regularise", tmp_path, "--profile", "historical", "--json").stdout)
    rows = {row["character"]: (row["before"], row["after"], row["remark"]) for row in report["alphabet"]}
    assert (rows["ſ"], rows["s"], rows["\u0430"]) == ((402, 0, ""), (0, 402, ""), (1, 1, "other script"))
    assert [file.name for file in tmp_path.iterdir()] == ["a.txt"]
