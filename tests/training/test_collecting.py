import shutil
from pathlib import Path

from PIL import Image

from reglet.formats import OUTPUT_FORMATS
from reglet.training.collecting import collect_lines


def test_unusable_lines_are_named_with_the_reason(pairs):
    folder = pairs()
    (folder / "00.png").unlink()
    (folder / "01.png").write_text("no picture")
    (folder / "02.gt.txt").write_text("")
    (folder / "03.gt.txt").write_text("two\nlines")
    (folder / "04.gt.txt").write_text("far too long " * 40)
    (folder / "05.gt.txt").write_bytes("Bücher".encode("latin-1"))
    Image.new("L", (900, 40), 255).save(folder / "06.png")
    truth = collect_lines([folder])
    reasons = {Path(place).name[:2]: reason for place, reason in truth.left_out}
    expected = ["no picture", "damaged", "0 lines", "2 lines", "more text than fits", "UTF-8", "blank"]
    assert len(reasons) == len(expected) and len(truth.lines) == 9
    assert all(words in reasons[f"{number:02}"] for number, words in enumerate(expected))


def test_text_is_the_same_however_it_was_saved(pairs):
    folder = pairs()
    clean = collect_lines([folder]).lines[4].sample.text
    (folder / "04.gt.txt").write_bytes(f"\ufeff {clean.replace(' ', '  ')} \r\n\r\n".encode())
    assert collect_lines(sorted(folder.iterdir())).lines[4].sample.text == clean


def test_a_page_in_two_formats_counts_once(tmp_path, example, example_page):
    shutil.copy(example, tmp_path)
    for name in ("page", "alto", "txt"):
        (tmp_path / f"page{OUTPUT_FORMATS[name].suffix}").write_bytes(
            OUTPUT_FORMATS[name].write(example_page)
        )
    truth = collect_lines([tmp_path])
    assert (len(truth.lines), truth.left_out) == (len(example_page.lines), [])


def test_a_scan_that_does_not_fit_is_never_trained_on(tmp_path, example, example_page):
    picture = Image.open(example)
    picture.rotate(0, translate=(0, 22), fillcolor=210).save(tmp_path / "page.jpg")
    (tmp_path / "page.xml").write_bytes(OUTPUT_FORMATS["page"].write(example_page))
    truth = collect_lines([tmp_path])
    assert not truth.lines and "do not fit" in truth.left_out[0].reason
