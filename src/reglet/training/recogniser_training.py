"""Training a line recogniser, from scratch or onward from a model."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn.functional import ctc_loss

from reglet.imaging.arrays import Pixels
from reglet.imaging.ink import as_network_input
from reglet.recognition.decoding import best_path
from reglet.training.line_augmentation import augmented, natural_width, plain
from reglet.training.optimiser import Optimiser, mixed_precision, set_learning
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.samples import LineSample

# Few distinct batch shapes let the CPU reuse its compiled kernels.
_WIDTH_STEP = 32
BATCH_COLUMNS = 14_000
_MAX_BATCH = 64
_POOL = 2048
# Once the network reads well, a line that costs this much per character is mistranscribed or miscut.
_HOPELESS_LOSS = 1.2

Batch = tuple[Pixels, list[LineSample]]


def batches(
    samples: Sequence[LineSample], rng: random.Random, columns: int = BATCH_COLUMNS, *, augment: bool = True
) -> Iterator[Batch]:
    """Endless batches of lines of like width, drawn by their weights."""
    weights = list(accumulate(sample.weight for sample in samples))
    while True:
        # From a pool much larger than the data, a batch would hold one line several times.
        drawn = rng.choices(samples, cum_weights=weights, k=min(_POOL, len(samples) + 8))
        pool = [(sample, rng.lognormvariate(0, 0.09 * augment)) for sample in drawn]
        pool.sort(key=lambda entry: natural_width(entry[0]) * entry[1])
        groups = []
        while pool:
            widest = natural_width(pool[-1][0]) * pool[-1][1]
            width = _WIDTH_STEP * max(1, (round if augment else math.ceil)(widest / _WIDTH_STEP))
            size = min(_MAX_BATCH, max(1, columns // width))
            groups.append((width, pool[-size:]))
            del pool[-size:]
        rng.shuffle(groups)
        for width, group in groups:
            strips = [
                augmented(sample, width, stretch, rng) if augment else plain(sample, width)
                for sample, stretch in group
            ]
            yield np.stack(strips), [sample for sample, _ in group]


def line_losses(scores: Tensor, samples: Sequence[LineSample], classes: dict[str, int]) -> Tensor:
    """Each line's CTC loss. Letters that its transcription does not tell apart pool their probability."""
    probabilities = scores[:, :, 0].transpose(1, 2).float().softmax(2)
    lines, frames, count = probabilities.shape
    # CTC's cost grows with the classes, so each line gets its own: the blank, its letters, and the rest.
    spellings = [sample.text.translate(str.maketrans(dict(sample.folds))) for sample in samples]
    own = [{letter: index for index, letter in enumerate(dict.fromkeys(["", *text]))} for text in spellings]
    rest = max(map(len, own))
    pooled_into = np.full((lines, count), rest)
    for row, sample, numbers in zip(pooled_into, samples, own, strict=True):
        row[[classes[letter] for letter in numbers]] = range(len(numbers))
        for printed, written in sample.folds:
            row[classes[printed]] = numbers.get(written, rest)
    pooling = torch.from_numpy(pooled_into).to(scores.device)[:, None].expand_as(probabilities)
    pooled = probabilities.new_full((lines, frames, rest + 1), 1e-20).scatter_add(2, pooling, probabilities)
    labels = [numbers[letter] for text, numbers in zip(spellings, own, strict=True) for letter in text]
    return ctc_loss(
        pooled.log().transpose(0, 1),
        torch.tensor(labels, dtype=torch.long, device=scores.device),
        torch.full((lines,), frames),
        torch.tensor([len(text) for text in spellings]),
        reduction="none",
        zero_infinity=True,
    )


class Learner:
    """A network with its optimiser."""

    def __init__(
        self, network: RecogniserNet, alphabet: str, optimiser: Optimiser, *, keep_statistics: bool = False
    ) -> None:
        self.network, self.optimiser = network, optimiser
        self.usual_loss = 3.0
        self._classes = {letter: index for index, letter in enumerate(["", *alphabet])}
        self._keep_statistics = keep_statistics
        set_learning(network, keep_statistics=keep_statistics)

    def learn(self, batch: Batch, progress: float, columns: int = BATCH_COLUMNS) -> float:
        """Take one step, and return the loss per character."""
        strips, group = batch
        device = next(self.network.parameters()).device
        if not self.network.training:
            set_learning(self.network, keep_statistics=self._keep_statistics)
        inputs = torch.from_numpy(as_network_input(strips))[:, None].to(device)
        with mixed_precision(device):
            scores = self.network(inputs.to(memory_format=torch.channels_last))
        losses = line_losses(scores, group, self._classes)
        lengths = torch.tensor([len(sample.text) for sample in group], device=device)
        trusted = losses.detach() < (lengths + 8) * max(_HOPELESS_LOSS, 8 * self.usual_loss)
        loss = (losses * torch.where(trusted, 1.0, 0.1)).sum() / lengths.sum().clamp(min=columns // 16)
        self.optimiser.step(loss, progress)
        per_character = float(losses.detach().sum() / lengths.sum().clamp(min=1))
        self.usual_loss += 0.02 * (per_character - self.usual_loss)
        return per_character


def read_sample(network: RecogniserNet, alphabet: str, sample: LineSample) -> str:
    network.eval()
    inputs = torch.from_numpy(as_network_input(plain(sample)))[None, None]
    with torch.inference_mode():
        scores = network(inputs.to(next(network.parameters()).device))
    labels, _ = best_path(scores[0, :, 0].T.cpu().numpy())
    return "".join(alphabet[label - 1] for label in labels).strip()


def error_rate(readings: Sequence[str], samples: Sequence[LineSample]) -> float:
    """Edits per decomposed character, not counting what a line's transcription does not tell apart."""
    edits = 0
    for reading, sample in zip(readings, samples, strict=True):
        folds = str.maketrans(dict(sample.folds))
        edits += Levenshtein.distance(reading.translate(folds), sample.text.translate(folds))
    return edits / max(1, sum(len(sample.text) for sample in samples))
