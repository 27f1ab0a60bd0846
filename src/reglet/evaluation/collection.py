"""Evaluating files and folders."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from reglet.errors import RegletError, UsageError
from reglet.evaluation import pooling
from reglet.evaluation.bnf import load_uses
from reglet.evaluation.metadata import page_metadata
from reglet.evaluation.pairing import Pair, Source, pair_files, with_scans
from reglet.evaluation.results import Evaluation, Failure, Workflow
from reglet.evaluation.scoring import Scored, score_pair
from reglet.evaluation.settings import NORMALISED, RAW, Settings
from reglet.evaluation.stop_words import load_stop_words
from reglet.files import PathName
from reglet.text.normalisation import load_profile

if TYPE_CHECKING:
    from reglet.evaluation.layout import Profile as Scenario


DEFAULT_PROFILE = "historical"
#: Pages are scored in this process for so long, to learn how much work is left.
_TRIAL_SECONDS = 1.0
#: Starting workers pays only if at least this many seconds of work are left.
_WORTH_WORKERS = 4.0


def evaluate(
    truth: PathName,
    results: PathName | Sequence[PathName] | Mapping[str, PathName],
    *,
    profile: PathName | None = None,
    quick: bool = False,
    flexible: str | None = None,
    bnf: bool = False,
    uses: PathName | None = None,
    stop_words: Sequence[PathName] = (),
    layout: bool = False,
    scenarios: Sequence[PathName] = (),
    images: PathName | None = None,
    metadata: PathName | None = None,
    group_by: Sequence[str] = (),
    truth_suffix: str | None = None,
    result_suffixes: Sequence[str] = (),
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Score one or more workflows' results, each a file or a folder, against ground truth.

    The keywords are the options of `reglet eval`, described in docs/evaluation.md. `progress` is
    called with the pages done and their total. Unreadable pages are listed in `Evaluation.failures`;
    if no page is readable, the first error is raised.
    """
    if flexible not in (None, "fast", "full"):
        raise UsageError(f"flexible cannot be {flexible!r}", advice="Give 'fast' or 'full'.")
    settings = Settings(
        load_profile(profile or DEFAULT_PROFILE),
        NORMALISED if profile else RAW,
        load_uses(uses) if bnf or uses or stop_words else {},
        load_stop_words(_several(stop_words)) if stop_words else None,
        flexible,
        _load_scenarios(_several(scenarios)) if layout or scenarios or images else (),
        quick,
    )
    if quick and (flexible or settings.uses or settings.scenarios):
        raise UsageError("--quick measures only CER and WER", advice="Leave it out to get other measures.")
    sources = _workflow_sources(results, _several(result_suffixes))
    pairing = pair_files(Source(Path(truth), truth_suffix), list(sources.values()))
    pairs = _find_scans(pairing.pairs, Path(truth), images) if settings.scenarios else pairing.pairs
    names = [pair.name for pair in pairs]
    table, notices = page_metadata(Path(metadata) if metadata else None, names, _several(group_by))
    workflows = [
        Workflow(name, unpaired=spare) for name, spare in zip(sources, pairing.unpaired, strict=True)
    ]
    evaluation = Evaluation(settings, workflows, metadata=table, notices=pairing.notices + notices)
    named = [profile, uses, metadata, *_several(stop_words), *_several(scenarios)]
    evaluation.inputs = [Path(path) for path in named if path]
    evaluation.inputs += (path for pair in pairs for path in (pair.truth, pair.scan, *pair.results) if path)
    for done, outcome in enumerate(_score_pairs(pairs, settings, jobs), 1):
        _collect(outcome, evaluation)
        if progress:
            progress(done, len(pairs))
    if not workflows[0].pages:
        raise evaluation.failures[0].error
    _pool(evaluation)
    return evaluation


def _several(values: Sequence[PathName]) -> list[str]:
    """A lone string is one value, not a sequence of letters."""
    return [str(values)] if isinstance(values, str | PathLike) else list(map(str, values))


def _load_scenarios(sources: Sequence[str]) -> tuple[Scenario, ...]:
    from reglet.evaluation.layout import SCENARIOS, load_profiles

    return tuple(load_profiles(sources or SCENARIOS))


def _find_scans(pairs: Sequence[Pair], truth: Path, images: PathName | None) -> list[Pair]:
    from reglet.imaging.suffixes import IMAGE_SUFFIXES

    if images:
        return with_scans(pairs, Path(images), IMAGE_SUFFIXES)
    return with_scans(pairs, truth if truth.is_dir() else truth.parent, IMAGE_SUFFIXES, deep=truth.is_dir())


def _workflow_sources(
    results: PathName | Sequence[PathName] | Mapping[str, PathName], suffixes: Sequence[str]
) -> dict[str, Source]:
    if isinstance(results, Mapping):
        paths = {name: Path(path) for name, path in results.items()}
    else:
        given = [Path(results)] if isinstance(results, str | PathLike) else list(map(Path, results))
        paths = dict(zip(workflow_names(given), given, strict=True))
    if not paths:
        raise UsageError("there is no result to evaluate", advice="Give a file or a folder.")
    if len(suffixes) < 2:
        return {name: Source(path, *suffixes) for name, path in paths.items()}
    return {
        (f"{name} " if len(paths) > 1 else "") + suffix.lstrip("."): Source(path, suffix)
        for name, path in paths.items()
        for suffix in suffixes
    }


def workflow_names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    parts = [path.resolve().parts for path in paths]
    for length in range(1, max(map(len, parts), default=1) + 1):
        names = ["/".join(path[-length:]) for path in parts]
        if len(set(names)) == len(names):
            return names
    raise UsageError("the same result is given twice", advice="Name each workflow once.")


def _score_pairs(pairs: Sequence[Pair], settings: Settings, jobs: int) -> Iterator[Scored | Failure]:
    score = partial(score_pair, settings=settings)
    started = time.perf_counter()
    for done, pair in enumerate(pairs, 1):
        yield score(pair)
        spent, left = time.perf_counter() - started, len(pairs) - done
        if jobs > 1 and left > 1 and spent > _TRIAL_SECONDS and spent / done * left > _WORTH_WORKERS:
            yield from _in_workers(score, pairs[done:], min(jobs, left), max(1, int(done / spent / 4)))
            return


def _in_workers(
    score: Callable[[Pair], Scored | Failure], pairs: Sequence[Pair], jobs: int, chunk_size: int
) -> Iterator[Scored | Failure]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        yield from workers.map(score, pairs, chunksize=chunk_size)
    except BrokenProcessPool as error:
        advice = "It may have run out of memory: try fewer --jobs."
        raise RegletError("a worker process was killed", advice=advice) from error
    finally:
        workers.shutdown(cancel_futures=True)


def _collect(outcome: Scored | Failure, evaluation: Evaluation) -> None:
    if isinstance(outcome, Failure):
        evaluation.failures.append(outcome)
        return
    for workflow, score, confusions in zip(evaluation.workflows, *outcome, strict=True):
        workflow.pages.append(score)
        for variant, counts in confusions.items():
            workflow.confusions.setdefault(variant, Counter()).update(counts)


def _pool(evaluation: Evaluation) -> None:
    for workflow in evaluation.workflows:
        if scenarios := evaluation.settings.scenarios:
            from reglet.evaluation.layout_scoring import pool_layout

            evaluation.notices += (f"{workflow.name}: {text}" for text in pool_layout(workflow, scenarios))
        workflow.counts, workflow.measures = pooling.pool(workflow.pages)
        workflow.groups = pooling.group(workflow.pages, evaluation.metadata)
        if not evaluation.settings.quick:
            workflow.searchable = pooling.searchable_share(workflow.pages)
    baseline, *others = evaluation.workflows
    evaluation.comparisons = [pooling.compare(baseline, other) for other in others]
