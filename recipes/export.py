"""Export a recogniser anew from its exact weights, in place. Usage: python -m recipes.export WORK [MODEL]"""

import random
import sys
from pathlib import Path

from recipes.calibration import held_out_lines
from reglet.model_file import read_model, shipped_model, write_model
from reglet.training.export import load_recogniser, store
from reglet.training.line_augmentation import plain


def export(work: Path, path: Path) -> None:
    model = read_model(path, "recognition")
    examples = [plain(line) for line in random.Random(0).sample(held_out_lines(work), 300)]
    write_model(path, "recognition", model.card, [store(load_recogniser(model), examples)])


if __name__ == "__main__":
    export(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else shipped_model("recognition"))
