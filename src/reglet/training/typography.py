"""From lines labelled with their styles to a typography model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from reglet.errors import InputError, UsageError
from reglet.evaluation.typography import collapse, score_styles, style_of
from reglet.model_file import ModelFile, read_model, shipped_model
from reglet.page import Line, TextStyle
from reglet.recognition.recogniser import Recogniser
from reglet.recognition.typography import StyleReader
from reglet.recognition.words import split_words
from reglet.text.graphemes import graphemes
from reglet.training.alphabet import relabel
from reglet.training.collecting import collect_lines
from reglet.training.export import load_recogniser
from reglet.training.line_augmentation import plain
from reglet.training.options import Options, Progress
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.report import TrainingReport
from reglet.training.samples import LineSample
from reglet.training.trainer import Trainer, require_lines, split_lines

_MOST_STYLES = 12
# Labels for the styles of XML files, apart from any that a user would type.
_FIRST_OWN_LABEL = 0x24B6


def train_typography(
    inputs: list[Path],
    validation: list[Path],
    images: Path | None,
    names: Mapping[str, str],
    output: Path,
    options: Options,
    progress: Progress,
) -> TrainingReport:
    if options.from_scratch:
        raise UsageError("a typography model always starts from a recognition model")
    base = read_model(options.base or shipped_model("recognition"), "recognition")
    own_labels: dict[TextStyle, str] = {}

    def labelled(line: Line) -> str | None:
        """The line with each letter replaced by its word's label, if all its words have a style."""
        styled = [(word.style, len(graphemes(word.text))) for word in line.words if word.style and word.text]
        if not styled or len(styled) != sum(bool(word.text) for word in line.words):
            return None
        labels = [
            own_labels.setdefault(style, chr(_FIRST_OWN_LABEL + len(own_labels))) * n for style, n in styled
        ]
        letters = iter("".join(labels))
        # Punctuation may be a word of its own in the file, with no space before it.
        return "".join(unit if unit == " " else next(letters, labels[-1][0]) for unit in graphemes(line.text))

    truth, given = (
        collect_lines(files, images, labelled, "has words without a style") for files in (inputs, validation)
    )
    left_out = truth.left_out + given.left_out
    require_lines(truth.lines, left_out, options)
    samples = [line.sample for line in truth.lines]
    labels = "".join(sorted(set().union(*(sample.text for sample in samples)) - {" "}))
    meanings = {label: style for style, label in own_labels.items()}
    styles = {label: str(meanings.get(label) or style_of(label, dict(names))) for label in labels}
    if not 2 <= len(labels) <= _MOST_STYLES:
        advice = "In a line pair, write one label for each printed letter, such as: aaaa ffffff fff."
        raise InputError(
            f"typography needs 2 to {_MOST_STYLES} styles, and the lines have {len(labels)}", advice=advice
        )

    def start() -> tuple[RecogniserNet, str]:
        network = load_recogniser(base)
        relabel(network, base.card["alphabet"], labels)
        return network, " " + labels

    splits = split_lines(samples, [line.sample for line in given.lines], options)
    trainer = Trainer(output, options, splits, base, progress)
    networks, alphabet = trainer.fit_all(start)
    card: dict[str, object] = {"alphabet": alphabet, "styles": styles}
    pairs = [
        pair
        for network, (_, held_out) in zip(networks, splits, strict=True)
        for pair in _word_labels(
            Recogniser([base]), StyleReader(ModelFile(output, card, [network.graph], "")), held_out
        )
    ]
    report = TrainingReport(
        output, len(samples) + len(given.lines), len(pairs), None, score_styles(pairs).cower, "coWER"
    )
    return trainer.finish("typography", card, networks, replace(report, left_out=left_out))


def _word_labels(
    text: Recogniser, styles: StyleReader, samples: Sequence[LineSample]
) -> list[tuple[str, str]]:
    strips = [plain(sample) for sample in samples]
    return [
        (collapse(sample.text), styles.labels(strip, split_words(characters)))
        for sample, strip, characters in zip(samples, strips, text.characters(strips), strict=True)
    ]
