"""From a user's corrected pages to a layout model."""

import hashlib
import random
from pathlib import Path

import numpy as np

from reglet.errors import InputError, UsageError
from reglet.formats import read_page
from reglet.formats.annotated import is_unchecked, with_scan
from reglet.formats.project_folder import OWN_LAYOUT
from reglet.formats.scans import ScanFinder
from reglet.imaging.annotated import measure_tracks
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import Track
from reglet.layout.segmenter import Segmenter
from reglet.model_file import ModelFile, read_model, shipped_model, write_model
from reglet.threads import Spread
from reglet.training.checkpoint import Checkpoint
from reglet.training.collecting import Remark, ground_truth_files, listed
from reglet.training.export import load_weights, store
from reglet.training.layout_net import LayoutNet
from reglet.training.layout_samples import PageSample, page_sample
from reglet.training.layout_targets import random_view
from reglet.training.layout_training import BATCH, layout_loss
from reglet.training.optimiser import Optimiser, set_learning, to_best_device
from reglet.training.options import Options, Progress
from reglet.training.report import TrainingReport

_ROUNDS = 10
# About so many views cover a book's page.
_VIEWS_A_PAGE = 4
# In bodies: how far a found line's middle and its ends may lie from the true one's.
_HEIGHT_TOLERANCE, _END_TOLERANCE = 0.6, 2.0


def train_layout(
    inputs: list[Path], images: Path | None, output: Path, options: Options, progress: Progress
) -> TrainingReport:
    if options.from_scratch or options.folds > 1 or not options.augment:
        raise UsageError("a layout model is always one network, tuned onward on augmented pages")
    base = read_model(options.base or shipped_model("layout"), "layout")
    pages, left_out = _collect_pages(inputs, images)
    random.Random(options.seed).shuffle(pages)
    count = max(1, min(20, len(pages) // 5))
    held_out, training = pages[:count], pages[count:]
    digest = hashlib.sha256(
        repr((options, base.sha256, [(page.tracks, page.areas) for page in pages])).encode()
    )
    checkpoint = Checkpoint(output, digest.hexdigest())
    network = LayoutNet()
    load_weights(network, base)
    to_best_device(network)
    _fit(network, training, options, checkpoint, progress)
    rng = random.Random(0)
    stored = store(network, [random_view(page, rng).ink for page in rng.choices(training, k=30)])
    errors = (line_error(model, held_out) for model in (base, ModelFile(output, {}, [stored.graph], "")))
    report = TrainingReport(output, len(pages), count, next(errors), next(errors), "line error")
    report.left_out, report.resumed = left_out, checkpoint.resumes
    write_model(output, "layout", report.for_card(base, options.seed), [stored])
    checkpoint.remove()
    return report


def _collect_pages(inputs: list[Path], images: Path | None) -> tuple[list[PageSample], list[Remark]]:
    pages, left_out, finder = [], [], ScanFinder(images)
    for path in ground_truth_files(inputs):
        try:
            page = read_page(path)
            if is_unchecked(page) and OWN_LAYOUT not in page.notices:
                raise InputError("has no layout that a person has checked", path)
            page, pyramid = with_scan(page, path, finder)
            tracks = measure_tracks(pyramid, [line for region in page.regions for line in region.lines])
            if not any(tracks):
                raise InputError("has no outlined lines", path)
            pages.append(page_sample(pyramid, page, tracks))
        except InputError as error:
            left_out.append(Remark(str(path), error.cause))
    if len(pages) < 2:
        cause = f"training layout needs at least 2 usable pages, and there are {len(pages)}"
        raise InputError(cause, advice="Give PAGE or ALTO files with their scans." + listed(left_out))
    return pages, left_out


def _fit(
    network: LayoutNet, pages: list[PageSample], options: Options, checkpoint: Checkpoint, progress: Progress
) -> None:
    views = options.epochs * _VIEWS_A_PAGE * len(pages) if options.epochs else 500 * len(pages) ** 0.5
    steps = max(1, round(views / BATCH / _ROUNDS))
    optimiser = Optimiser(network, 0.003)
    if state := checkpoint.states.get("layout"):
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
    set_learning(network, keep_statistics=True)
    for number in range(state["round"] if state else 0, _ROUNDS):
        rng = random.Random(f"{options.seed} {number}")
        for step in range(steps):
            done = (number + (step + 1) / steps) / _ROUNDS
            optimiser.step(
                layout_loss(network, [random_view(p, rng) for p in rng.choices(pages, k=BATCH)]), done
            )
            progress(done, None)
        state = {"round": number + 1, "network": network.state_dict(), "optimiser": optimiser.state_dict()}
        checkpoint.save("layout", state)


def line_error(model: ModelFile, pages: list[PageSample]) -> float:
    """One minus the F-measure of the lines that the model finds whole."""
    segment, matches, lines = Segmenter(model), 0, 0
    for page in pages:
        found = segment(Pyramid(page.grey), Spread()).tracks
        matches += sum(any(_same_line(true, track) for track in found) for true in page.tracks)
        lines += len(found) + len(page.tracks)
    return 1 - 2 * matches / lines


def _same_line(true: Track, found: Track) -> bool:
    if max(abs(true.left - found.left), abs(true.right - found.right)) > _END_TOLERANCE * true.body:
        return False
    return bool(np.abs(found.y_at(true.xs) - true.ys).mean() < _HEIGHT_TOLERANCE * true.body)
