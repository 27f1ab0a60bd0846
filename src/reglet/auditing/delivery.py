"""`reglet.audit`."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from reglet.auditing import saving
from reglet.auditing.answers import read_answers
from reglet.auditing.checks import Map, Result, Task, problem_of
from reglet.auditing.deciding import decide
from reglet.auditing.estimator import shipped_estimator
from reglet.auditing.examining import Examined, Job, examine
from reglet.auditing.findings import Findings, PageFindings
from reglet.auditing.inventory import Inventory
from reglet.auditing.results import Audit
from reglet.auditing.scoring import ALL_WORDS
from reglet.batch.executor import CrashError, Executor, ThisProcess
from reglet.batch.workers import Workers, usable_cores
from reglet.errors import RegletError, UsageError
from reglet.evaluation.bnf import load_uses
from reglet.evaluation.intervals import ENOUGH_PAGES
from reglet.files import Inputs, PathName, as_paths
from reglet.formats.names import natural_key
from reglet.model_file import read_model

#: Given a step's title, a context that yields a function to call with the work done and the total.
Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]

DEFAULT_SAMPLE = 500


def audit(
    delivery: PathName,
    *,
    target: float | None = None,
    use: str = "words",
    uses: PathName | None = None,
    answers: PathName | None = None,
    images: PathName | None = None,
    scans: bool = True,
    only: str | None = None,
    sample: int | None = DEFAULT_SAMPLE,
    seed: int = 0,
    model: Inputs = (),
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Judge a folder, METS or file of OCR without ground truth, or score saved findings anew.

    `target` is a fraction. Every file is checked, and `sample` pages (None: all) are estimated.
    """
    path, presets = Path(delivery), {"words": ALL_WORDS, **load_uses(uses)}
    if not path.exists():
        raise UsageError("does not exist", path, "Check the path.")
    if target is not None and not 0 < target <= 1:
        raise UsageError(f"the target cannot be {target}", advice="Give a fraction, such as 0.95.")
    if use not in presets:
        raise UsageError(f"there is no use {use!r}", advice=f"Choose from: {', '.join(presets)}.")
    sheet = read_answers(Path(answers)) if answers else None
    models = tuple(as_paths(model))
    if path.name.endswith(saving.SUFFIX):
        if images or only or models or not scans or (sample, seed) != (DEFAULT_SAMPLE, 0):
            advice = "Give only a use, a target or answers, or audit the delivery itself."
            raise UsageError("holds findings, whose pages and scans are fixed", path, advice)
        findings = saving.load_findings(path)
    else:
        _check_options(images, scans, sample, models)
        count = jobs or usable_cores()
        with Workers(count, examine.__module__) if count > 1 else ThisProcess() as workers:
            run = partial(_run, workers, progress)
            inventory = Inventory(path, Path(images) if images else None, only, scans, run)
            inventory.take()
            findings = _examine_sample(inventory, sample, seed, models, run)
    return decide(findings, presets, use, target, sheet.check(findings, use) if sheet else None)


def _check_options(images: PathName | None, scans: bool, sample: int | None, models: Sequence[Path]) -> None:
    if images and not Path(images).is_dir():
        raise UsageError("is not a folder", images, "Give the folder that holds the scans.")
    if not scans and (images or models):
        raise UsageError("--no-scans contradicts --images and --model", advice="Leave one out.")
    if sample is not None and sample < ENOUGH_PAGES:
        raise UsageError(
            f"a sample of {sample} pages says too little", advice=f"Take {ENOUGH_PAGES} or more."
        )
    for model in models:
        read_model(model, "recognition")


def _examine_sample(
    inventory: Inventory, sample: int | None, seed: int, models: tuple[Path, ...], run: Map
) -> Findings:
    entries, digest = inventory.entries, inventory.digest
    # The whole text seeds the sample, so that a vendor cannot know beforehand which pages to take care of.
    places = random.Random(f"{digest}{seed}").sample(
        range(len(entries)), min(sample or len(entries), len(entries))
    )
    chosen, token = [entries[place] for place in sorted(places)], os.urandom(8).hex()
    found = Findings(
        inventory.delivery.resolve(), digest, len(entries), [], [], inventory.problems, shipped_estimator()[1]
    )
    outcomes = run("Examining pages", examine, [Job(entry, models, token) for entry in chosen])
    for entry, outcome in zip(chosen, outcomes, strict=True):
        if isinstance(outcome, RegletError):
            failure = problem_of(
                CrashError(outcome.cause, advice=outcome.advice), "", entry.file or entry.name
            )
            outcome = Examined(PageFindings(entry.name, entry.file, basis="nothing"), [failure], [])
        elif entry.has_failed:
            outcome = Examined(PageFindings(entry.name, entry.file, basis="nothing"), [], [])
        found.pages.append(outcome.page)
        found.problems += outcome.problems
        found.articles += outcome.articles
    found.pages.sort(key=lambda page: natural_key(page.name))
    problems = (problem._replace(file=inventory.shown(problem.file)) for problem in found.problems)
    found.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.severity)
    found.articles = list(dict.fromkeys(found.articles))
    return found


def _run(
    workers: Executor,
    progress: Progress | None,
    title: str,
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
) -> list[Result | RegletError]:
    outcomes: dict[int, Result | RegletError] = {}
    with progress(title) if progress else nullcontext(lambda done, total: None) as advance:
        for number, outcome in (workers if len(tasks) > 1 else ThisProcess()).run(function, tasks):
            outcomes[number] = outcome
            advance(len(outcomes), len(tasks))
    return [outcomes[number] for number in range(len(tasks))]
