import gzip
import json

import pytest
from lxml import html

import reglet
from reglet.auditing import output
from reglet.errors import InputError
from reglet.evaluation.intervals import wilson


@pytest.fixture
def result(page, misread, deliver):
    misread(page, every=4)
    del page.regions[-1].lines[0]
    return reglet.audit(deliver(page, "=1+1 & 'p'"), jobs=1)


def test_the_command_prints_json_and_writes_its_files(command, result, tmp_path):
    folder, report, table = result.findings.delivery, tmp_path / "report.html", tmp_path / "pages.csv"
    run = command("audit", folder, "--json", "--target", "98,5 %", "--html", report, "--csv", table)
    content = json.loads(run.stdout)
    assert (run.returncode, content["verdict"], content["target"]) == (4, "reject", 0.985)
    (page,) = content["pages"]
    assert (page["name"], page["missed_lines"]) == ("=1+1 & 'p'", 1) and 0.6 < page["word_accuracy"] < 0.8
    tree = html.parse(report)
    assert len(tree.xpath("//svg/rect[@class='lacking']")) == 1 and not tree.xpath("//script")
    assert str(tmp_path) not in report.read_text("utf-8")
    assert table.read_text("utf-8").splitlines()[1].startswith("'=1+1")


def test_saved_findings_score_another_use_without_the_delivery(result, tmp_path):
    saved = tmp_path / "findings.jsonl.gz"
    output.save_findings(result.findings, saved)
    result.findings.delivery.rename(tmp_path / "gone")
    again = reglet.audit(saved, use="indexing", target=0.3)
    assert (
        again.word_accuracy == pytest.approx(result.uses["indexing"], abs=1e-3) and again.verdict == "accept"
    )
    assert again.pages[0].findings.missed == result.pages[0].findings.missed
    output.write_html(again, tmp_path / "report.html")
    assert "The scan cannot be opened" in (tmp_path / "report.html").read_text("utf-8")
    for damaged in (saved.read_bytes()[:-200], gzip.compress(b"[]"), b""):
        saved.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            reglet.audit(saved)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", []),
        ("own_right", float("nan")),
        ("missed", [[[0, 0, "", 9], "a"]]),
        ("lines", []),
        ("new", 1),
    ],
)
def test_edited_findings_are_refused(result, tmp_path, field, value):
    output.save_findings(result.findings, saved := tmp_path / "findings.jsonl.gz")
    head, page = map(json.loads, gzip.decompress(saved.read_bytes()).splitlines())
    saved.write_bytes(gzip.compress(f"{json.dumps(head)}\n{json.dumps(page | {field: value})}".encode()))
    with pytest.raises(InputError, match="damaged"):
        reglet.audit(saved)


def test_a_persons_answers_decide_whatever_the_estimate(result, tmp_path):
    output.write_sheet(result, tmp_path / "sheet.html", words=100)
    (form,) = html.parse(tmp_path / "sheet.html").xpath("//form")
    assert len(form.xpath("fieldset/svg")) == 100 and form.xpath(".//input[@value='none']")
    rows = [
        f"{form.get('data-sheet')};{number}.0;1;{'Right' if number > 2 else 'wrong'}"
        for number in range(1, 101)
    ]

    def answered(rows, **options):
        (tmp_path / "answers.csv").write_text("\n".join(["Sheet;Number;Page;Answer", *rows]), "utf-8-sig")
        return reglet.audit(result.findings.delivery, answers=tmp_path / "answers.csv", jobs=1, **options)

    checked = answered(rows, target=0.9)
    assert checked.human_check == (98, 100, wilson(98, 100)) and checked.verdict == "accept"
    with pytest.raises(InputError, match="no row for word 1 of 100"):
        answered(rows[2:])
    with pytest.raises(InputError, match="line 2 has no answer"):
        answered([rows[0].removesuffix("wrong"), *rows[1:]])
    with pytest.raises(InputError, match="another delivery or use"):
        answered(rows, use="indexing")
