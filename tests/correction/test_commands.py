"""`reglet train-corrector` and `reglet correct`."""

import json

import pytest
from typer.testing import CliRunner

from reglet.cli import app
from reglet.correction import read_corrector, write_corrector
from reglet.correction.examples import read_examples
from reglet.correction.files import correct, undo
from reglet.errors import OutputError, UsageError
from reglet.formats import OUTPUT_FORMATS, read_page
from reglet.page import Box, Line, Page, Region, Word


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def save(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def boxed(texts):
    lines = []
    for row, text in enumerate(texts):
        boxes = (Box(left, 20 * row, left + 90, 20 * row + 15).corners for left in range(0, 900, 100))
        words = [Word(f"w{row}_{place}", next(boxes), word) for place, word in enumerate(text.split())]
        lines.append(Line(f"l{row}", Box(0, 20 * row, 900, 20 * row + 15).corners, text, words=words))
    return Page("p", 900, 2000, regions=[Region("r", Box(0, 0, 900, 2000).corners, lines=lines)])


def test_training_on_a_page_and_correcting_another(corpus, tmp_path):
    truth = save(tmp_path / "gt/p.gt.txt", [true for _, true in corpus.pairs[:150]])
    ocr = save(tmp_path / "ocr/p.txt", [read for read, _ in corpus.pairs[:150]])
    trained = run("train-corrector", truth.parent, ocr.parent, "-o", tmp_path / "c")
    assert "Learnt from 150 lines" in trained.stdout
    result = run(
        "correct",
        save(tmp_path / "new/a.txt", ["tbe old miller"]),
        "-c",
        tmp_path / "c",
        "-o",
        tmp_path / "out",
    )
    assert "Changed 1 of 1 line" in result.stderr
    assert (tmp_path / "out/a.txt").read_text() == "the old miller\n"
    assert isinstance(run("train-corrector", truth, ocr, "-o", tmp_path / "c").exception, OutputError)


def test_lines_pair_by_their_text(corpus, tmp_path):
    pairs = corpus.pairs[:8]
    truth = save(tmp_path / "p.gt.txt", [true for _, true in pairs])
    ocr = save(tmp_path / "p.txt", [";: ~~ !!", *(read for read, _ in pairs[:0:-1])])
    examples = read_examples(truth, ocr)
    assert (examples.pairs, examples.unplaced_lines) == (pairs[:0:-1], 1)


def test_truth_alone_gives_a_language_model_that_corrects_nothing(corpus, tmp_path):
    save(tmp_path / "gt/p.txt", ["the engine's qqq"])
    truth = save(tmp_path / "gt/p.gt.txt", corpus.true)
    assert not json.loads(run("train-corrector", truth.parent, "-o", tmp_path / "c", "--json").stdout)[
        "helps"
    ]
    assert "qqq" not in read_corrector(tmp_path / "c").knowledge.language.costs
    source = save(tmp_path / "a.txt", corpus.read)
    assert "did not help" in run("correct", source, "-c", tmp_path / "c", "-o", tmp_path / "out").stderr
    assert (tmp_path / "out/a.txt").read_bytes() == source.read_bytes()


@pytest.mark.parametrize("kind", ["txt", "page", "alto"])
def test_every_format_gets_the_same_text_keeps_its_boxes_and_goes_back(corrector, corpus, tmp_path, kind):
    suffix, write = OUTPUT_FORMATS[kind]
    source = tmp_path / f"p{suffix}"
    source.write_bytes(write(boxed(corpus.read)))
    correct(source, tmp_path / "out", corrector)
    before, after = read_page(source), read_page(tmp_path / "out" / source.name)
    assert [line.text for line in after.lines] == corrector.correct(corpus.read) != corpus.read
    for old, new in zip(before.lines, after.lines, strict=True):
        assert new.outline == old.outline
        if len(old.words) == len(new.words):
            assert [word.outline for word in new.words] == [word.outline for word in old.words]
    undo(tmp_path / "out", tmp_path / "back")
    assert read_page(tmp_path / "back" / source.name) == before


def test_undoing_spares_lines_that_were_edited_since(corrector, tmp_path):
    correct(save(tmp_path / "a.txt", ["tbe old miller", "tbe wet meadow"]), tmp_path / "out", corrector)
    save(tmp_path / "out/a.txt", ["the old miller", "the dry meadow"])
    result = run("correct", "--undo", tmp_path / "out", "-o", tmp_path / "back")
    assert "left as a person wrote them: ln2" in result.stderr
    assert (tmp_path / "back/a.txt").read_text() == "tbe old miller\nthe dry meadow\n"


def test_a_damaged_layer_is_named(corrector, tmp_path):
    correct(save(tmp_path / "a.txt", ["tbe old miller"]), tmp_path / "out", corrector)
    (tmp_path / "out/a.txt.corrections.jsonl").write_text('{"line": 1, "before": 2, "after": 3}')
    assert "damaged at line 1" in str(undo(tmp_path / "out", tmp_path / "back")[0].error)


def test_pages_are_judged_one_by_one_and_line_files_together(corrector, corpus, tmp_path):
    save(tmp_path / "in/foreign.txt", corpus.foreign)
    save(tmp_path / "in/like.txt", corpus.read)
    for number, line in enumerate(["tbe old miller", *corpus.true]):
        save(tmp_path / f"in/line{number}.txt", [line])
    results = correct(tmp_path / "in", tmp_path / "out", corrector)
    assert [result.verdict for result in results[:3]] == ["unlike", "corrected", "clean"]


def test_a_bad_file_costs_only_itself_and_ground_truth_is_passed_over(corrector, tmp_path):
    write_corrector(tmp_path / "c", corrector)
    for name, text in (("a.txt", "tbe old miller"), ("a.gt.txt", "tbe"), ("b.xml", "<alto>")):
        save(tmp_path / "in" / name, [text])
    result = run("correct", tmp_path / "in", "-c", tmp_path / "c", "-o", tmp_path / "out")
    assert result.exit_code == 3
    assert "b.xml: malformed XML" in result.stderr
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["a.txt", "a.txt.corrections.jsonl"]


def test_neither_inputs_nor_edited_results_are_replaced(corrector, tmp_path):
    source = save(tmp_path / "in/a.txt", ["tbe old miller"])
    with pytest.raises(UsageError, match="never changed"):
        correct(source, source.parent, corrector, overwrite=True)
    for _ in range(2):
        assert not correct(source, tmp_path / "out", corrector)[0].error
    edited = save(tmp_path / "out/a.txt", ["my own work"])
    assert "--overwrite" in str(correct(source, edited.parent, corrector)[0].error)
    assert edited.read_text() == "my own work\n"
