"""Files that released versions wrote. Later releases must open them as they are, so never make them anew."""

from pathlib import Path

from reglet import Reader, Settings
from reglet.correction import read_corrector
from reglet.model_file import read_model
from reglet.training.export import load_recogniser

SAMPLES = Path(__file__).with_name("samples")


def test_a_model_of_format_1_reads_and_can_be_trained_further(picture, example_text, error_rate):
    """It is a small one, which has learnt only the example page."""
    path = SAMPLES / "model-1.reglet"
    assert error_rate(example_text, Reader(Settings(models=(path,))).read(picture).text) < 0.1
    assert load_recogniser(read_model(path)).size == {"channels": 48, "blocks": 1}


def test_a_corrector_of_format_1_corrects():
    corrector = read_corrector(SAMPLES / "corrector-1.corrector")
    assert corrector.correct(["das Haus ift nicht das Kind"], force=True) == ["das Haus iſt nicht das Kind"]
