import pytest
from PIL import Image

from reglet.imaging.annotated import measure_tracks
from reglet.imaging.crop import line_picture
from reglet.imaging.decode import load_grey
from reglet.imaging.pyramid import Pyramid


@pytest.fixture(scope="session")
def example_page(reader, example, example_text):
    """The example with its true text on its lines."""
    page = reader.read(Image.open(example))
    for line, text in zip(page.lines, example_text.splitlines(), strict=True):
        line.text = text
    return page


@pytest.fixture
def pairs(tmp_path, example, example_page):
    """Writes the example's lines as pairs, each transcribed by the given function."""

    def write(transcribe=lambda text: text):
        folder, pyramid = tmp_path / "lines", Pyramid(load_grey(example))
        folder.mkdir()
        for number, track in enumerate(measure_tracks(pyramid, example_page.lines)):
            (folder / f"{number:02}.png").write_bytes(line_picture(track, pyramid))
            (folder / f"{number:02}.gt.txt").write_text(transcribe(example_page.lines[number].text), "utf-8")
        return folder

    return write
