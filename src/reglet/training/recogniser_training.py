"""Training a line recogniser, from scratch or onward from a model."""

import random
from collections.abc import Callable, Iterator, Sequence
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
from reglet.training.optimiser import Optimiser, mixed_precision
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.samples import LineSample

# Few distinct batch shapes let the CPU reuse its compiled kernels.
_WIDTH_STEP = 32
_BATCH_COLUMNS = 14_000
_MAX_BATCH = 64
_POOL = 2048
# Once the network reads well, a line that costs this much per character is mistranscribed or miscut.
_HOPELESS_LOSS = 1.2

Batch = tuple[Pixels, list[LineSample]]


def batches(
    samples: Sequence[LineSample], rng: random.Random, columns: int = _BATCH_COLUMNS
) -> Iterator[Batch]:
    """Endless augmented batches of lines of like width, drawn by their weights."""
    weights = list(accumulate(sample.weight for sample in samples))
    while True:
        drawn = rng.choices(samples, cum_weights=weights, k=_POOL)
        pool = [(sample, rng.lognormvariate(0, 0.09)) for sample in drawn]
        pool.sort(key=lambda entry: natural_width(entry[0]) * entry[1])
        groups = []
        while pool:
            width = _WIDTH_STEP * max(1, round(natural_width(pool[-1][0]) * pool[-1][1] / _WIDTH_STEP))
            size = min(_MAX_BATCH, max(1, columns // width))
            groups.append((width, pool[-size:]))
            del pool[-size:]
        rng.shuffle(groups)
        for width, group in groups:
            strips = np.stack([augmented(sample, width, stretch, rng) for sample, stretch in group])
            yield strips, [sample for sample, _ in group]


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


def train_recogniser(
    network: RecogniserNet,
    alphabet: str,
    samples: Sequence[LineSample],
    progress: Callable[[], float],
    rate: float,
    seed: int = 0,
) -> Iterator[tuple[int, float]]:
    """Train until `progress` reaches 1, yielding each step's number of lines and loss per character."""
    device = next(network.parameters()).device
    classes = {letter: index for index, letter in enumerate(["", *alphabet])}
    optimiser = Optimiser(network, rate)
    usual_loss = 3.0
    for strips, group in batches(samples, random.Random(seed)):
        if (done := progress()) >= 1:
            return
        network.train()
        inputs = torch.from_numpy(as_network_input(strips))[:, None].to(device)
        with mixed_precision(device):
            scores = network(inputs.to(memory_format=torch.channels_last))
        losses = line_losses(scores, group, classes)
        lengths = torch.tensor([len(sample.text) for sample in group], device=device)
        trusted = losses.detach() < (lengths + 8) * max(_HOPELESS_LOSS, 8 * usual_loss)
        loss = (losses * torch.where(trusted, 1.0, 0.1)).sum() / lengths.sum().clamp(min=_BATCH_COLUMNS // 16)
        optimiser.step(loss, done)
        per_character = float(losses.detach().sum() / lengths.sum())
        usual_loss += 0.02 * (per_character - usual_loss)
        yield len(group), per_character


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
