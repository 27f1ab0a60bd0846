"""The course of a training on lines: splitting them, fitting each fold, writing the model."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from reglet.errors import InputError
from reglet.model_file import ModelFile, StoredNetwork, Task, write_model
from reglet.training.checkpoint import Checkpoint
from reglet.training.collecting import NamedLine, Remark, listed
from reglet.training.export import store
from reglet.training.fitting import ROUNDS, Fitting
from reglet.training.line_augmentation import augmented, natural_width, plain
from reglet.training.optimiser import to_best_device
from reglet.training.options import Options, Progress
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.report import TrainingReport
from reglet.training.samples import LineSample
from reglet.training.schedule import Start, plan_training
from reglet.version import __version__

FEWEST_LINES = 5
_MOST_HELD_OUT = 300
_CALIBRATION_LINES = 24

Split = tuple[list[LineSample], list[LineSample]]


class Trainer:
    """Fits a network to each split of the lines, and keeps a checkpoint until the model is written."""

    def __init__(
        self,
        output: Path,
        options: Options,
        splits: list[Split],
        base: ModelFile | None,
        progress: Progress,
        is_familiar: bool = False,
    ) -> None:
        self._output, self._options, self._splits, self._base = output, options, splits, base
        self._progress = progress
        self._start = Start.SCRATCH if not base else Start.FAMILIAR if is_familiar else Start.FOREIGN
        digest = hashlib.sha256(
            repr((__version__, replace(options, base=None), base and base.sha256)).encode()
        )
        for sample in (sample for part in splits[0] for sample in part):
            digest.update(sample.encoded + sample.text.encode())
        self._checkpoint = Checkpoint(output, digest.hexdigest())
        self._lines_seen = 0
        self._size: dict[str, int] = {}

    def fit_all(self, start: Callable[[], tuple[RecogniserNet, str]]) -> tuple[list[StoredNetwork], str]:
        networks, alphabet = [], ""
        for fold, (training, _) in enumerate(self._splits):
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(self._options.seed + fold)
                network, alphabet = start()
            to_best_device(network)
            self._fit(fold, network, alphabet)
            self._size, rng = network.size, random.Random(0)
            chosen = rng.choices(training, k=_CALIBRATION_LINES)
            worn = [augmented(line, round(natural_width(line)), 1, rng) for line in chosen[::2]]
            networks.append(store(network, [*worn, *map(plain, chosen)]))
        return networks, alphabet

    def _fit(self, fold: int, network: RecogniserNet, alphabet: str) -> None:
        options, (training, held_out) = self._options, self._splits[fold]
        plan = plan_training(len(training), self._start, augment=options.augment, epochs=options.epochs)
        fitting, name, error = Fitting(network, alphabet, plan, options.seed + fold), str(fold), None
        if name in self._checkpoint.states:
            fitting.load_state_dict(self._checkpoint.states[name])

        def advance(done: float) -> None:
            self._progress((fold + done) / len(self._splits), error)

        while fitting.round < ROUNDS:
            error = fitting.run_round(training, held_out[:_MOST_HELD_OUT], advance)
            self._checkpoint.save(name, fitting.state_dict())
        self._lines_seen += fitting.lines_seen

    def finish(
        self, task: Task, card: dict[str, object], networks: list[StoredNetwork], report: TrainingReport
    ) -> TrainingReport:
        report.lines_seen, report.resumed = self._lines_seen, self._checkpoint.resumes
        write_model(
            self._output,
            task,
            card | {"size": self._size} | report.for_card(self._base, self._options.seed),
            networks,
        )
        self._checkpoint.remove()
        return report


def require_lines(lines: Sequence[NamedLine], left_out: list[Remark], options: Options) -> None:
    fewest = max(FEWEST_LINES, options.folds)
    if len(lines) < fewest:
        advice = "Give line pairs (NAME.png with NAME.gt.txt), or PAGE or ALTO files with their scans."
        cause = f"training needs at least {fewest} usable lines, and there are {len(lines)}"
        raise InputError(cause, advice=advice + listed(left_out))


def split_lines(samples: list[LineSample], given: list[LineSample], options: Options) -> list[Split]:
    """For each fold, the lines to train on and those to check it with."""
    shuffled = random.Random(options.seed).sample(samples, len(samples))
    folds = options.folds
    if folds > 1:
        return [
            (
                [line for place, line in enumerate(shuffled) if place % folds != fold],
                given or shuffled[fold::folds],
            )
            for fold in range(folds)
        ]
    count = 0 if given else min(_MOST_HELD_OUT, max(min(3, len(samples) // 5), len(samples) // 10))
    return [(shuffled[count:], given or shuffled[:count])]
