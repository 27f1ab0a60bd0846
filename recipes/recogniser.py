"""Train the shipped recogniser. Usage: python -m recipes.recogniser WORK"""

import random
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from recipes import initials, read_lines, real_data, screening, synthetic_lines
from recipes.cards import shipped_card
from recipes.convention import ALPHABET
from recipes.run import Run
from recipes.sources import sources
from reglet.model_file import write_model
from reglet.training.export import store
from reglet.training.line_augmentation import natural_width, plain
from reglet.training.optimiser import Optimiser
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.recogniser_training import Learner, batches, error_rate, read_sample
from reglet.training.samples import LineSample, sample_from_strip

# Lines drawn for each transcribed one. The last is for each source.
_SYNTHETIC, _INITIALS, _MODEL_LABELLED = 0.33, 0.05, 0.05
_WIDEST = 1500
_MIRRORED_SHARE, _MIRRORED_LINES = 0.01, 3000


def split_lines(work: Path) -> tuple[list[LineSample], dict[str, list[LineSample]]]:
    """The lines to train on, and by source those held out, about one in a hundred."""
    training, held_out = [], {}
    for source in sources("lines", "pages"):
        lines = [line for line in real_data.load(source, work)[0] if "???" not in line.text]
        held = [real_data.is_held_out(line.text) for line in lines]
        held_out[source.name] = [line for line, out in zip(lines, held, strict=True) if out][:100]
        kept = [line for line, out in zip(lines, held, strict=True) if not out]
        training += [
            replace(line, weight=line.weight * source.weight)
            for line in screening.screened(kept, source, work)
        ]
    real = sum(line.weight for line in training)
    others = [(synthetic_lines.load(work), _SYNTHETIC), (initials.load(work), _INITIALS)]
    others += [(lines, _MODEL_LABELLED) for lines in read_lines.load(work).values()]
    for lines, amount in others:
        training += [replace(line, weight=real * amount / len(lines)) for line in lines]
    training = [line for line in training if natural_width(line) < _WIDEST]
    return training + _shining_through(training), held_out


def _shining_through(lines: list[LineSample]) -> list[LineSample]:
    """Mirrored lines, as the other side of a leaf shows them. They are no text."""
    weight = sum(line.weight for line in lines) * _MIRRORED_SHARE / _MIRRORED_LINES
    chosen = random.Random(0).sample([line for line in lines if len(line.text) > 12], _MIRRORED_LINES)
    return [
        replace(sample_from_strip(line.strip[:, ::-1], "", line.isolated), weight=weight) for line in chosen
    ]


def main() -> None:
    run = Run(__doc__, "recognition", minutes=120, rate=0.02)
    training, held_out = split_lines(run.work)
    validation = [line for lines in held_out.values() for line in lines]
    network = RecogniserNet(len(ALPHABET) + 1)
    run.resume(network)

    def validation_error(lines: list[LineSample]) -> float:
        return error_rate([read_sample(network, ALPHABET, line) for line in lines], lines)

    learner = Learner(network, ALPHABET, Optimiser(network, run.options.rate))
    steps = (
        (len(batch[1]), learner.learn(batch, run.progress()))
        for batch in takewhile(lambda _: run.progress() < 1, batches(training, random.Random(run.seen)))
    )
    run.follow(network, steps, lambda: f"CER {validation_error(validation[::3]):.2%}")
    scores = {
        "method": "CER on held-out lines of the training books. For unseen books see docs/benchmarks.md.",
        "all": round(validation_error(validation), 4),
        **{name: round(validation_error(lines), 4) for name, lines in held_out.items() if len(lines) >= 25},
    }
    card = shipped_card(
        "recognition", alphabet=ALPHABET, size=network.size, samples_seen=run.seen, scores=scores
    )
    examples = [plain(line) for line in random.Random(0).sample(training, 300)]
    write_model(run.output, "recognition", card, [store(network, examples)])
    print(f"Wrote {run.output}: validation CER {scores['all']:.2%}")


if __name__ == "__main__":
    main()
