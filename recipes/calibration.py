"""Calibrate the shipped recogniser's word confidences. Usage: python -m recipes.calibration WORK"""

import pickle
import random
import sys
from pathlib import Path

from reglet.model_file import StoredNetwork, read_model, shipped_model, write_model
from reglet.quality.calibration import Calibration
from reglet.quality.fitting import calibration_error, fit_calibration
from reglet.recognition.recogniser import Recogniser
from reglet.training.calibrating import check_line
from reglet.training.line_augmentation import augmented, natural_width, plain
from reglet.training.samples import LineSample


def held_out_lines(work: Path) -> list[LineSample]:
    cache = work / "audit" / "held-out.pickle"
    if not cache.exists():
        from recipes.recogniser import split_lines

        cache.parent.mkdir(exist_ok=True)
        cache.write_bytes(pickle.dumps([line for lines in split_lines(work)[1].values() for line in lines]))
    return pickle.loads(cache.read_bytes())


def calibrate(work: Path) -> None:
    model, rng = read_model(shipped_model("recognition")), random.Random(0)
    recogniser = Recogniser([model])
    # The model knows the books of these lines. A worn copy of each stands for harder ones.
    lines = [
        check_line(recogniser, strip, sample)
        for sample in held_out_lines(work)
        for strip in (plain(sample), augmented(sample, round(natural_width(sample)), 1, rng))
    ]
    calibration = fit_calibration(lines, Calibration())
    are_right = [is_right for line in lines for is_right in line.are_right]
    for curve in (Calibration(), calibration):
        chances = [chance for line in lines for chance in curve.chances(line.words)]
        print(f"{curve}: calibration error {calibration_error(chances, are_right):.2%}")
    networks = [StoredNetwork(graph, model.weights(number)) for number, graph in enumerate(model.graphs)]
    write_model(model.path, "recognition", model.card | calibration.for_card(len(are_right)), networks)


if __name__ == "__main__":
    calibrate(Path(sys.argv[1]))
