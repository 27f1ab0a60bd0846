"""Scoring one page in every workflow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reglet.errors import InputError
from reglet.evaluation.bnf import Use, UseCounts, Zone, count_use
from reglet.evaluation.counts import (
    BagCounts,
    CharacterCounts,
    CharacterDistance,
    Counts,
    WordCounts,
    WordDistance,
)
from reglet.evaluation.illegible import IllegibleZones, without_marked
from reglet.evaluation.page_text import PageText, read_documents
from reglet.evaluation.pairing import Pair
from reglet.evaluation.results import Confusions, Failure, Family, PageScore
from reglet.evaluation.settings import NORMALISED, RAW, Settings
from reglet.evaluation.stop_words import likeliest_stop_words
from reglet.formats.project_folder import project_of, stated_scan
from reglet.page import Author, Page
from reglet.text.alignment import Edit, align, differences, distance

#: Longer differences are lost words or lines out of order, which would bury the confusions of letters.
_LONGEST_CONFUSION = 3


class Scored(NamedTuple):
    """For each workflow, the page's score and its confusions."""

    scores: list[PageScore]
    confusions: list[Confusions]


def score_pair(pair: Pair, settings: Settings) -> Scored | Failure:
    try:
        truth, *results = read_documents(pair.truth, pair.results, settings.profile, bool(settings.scenarios))
    except InputError as error:
        return Failure(pair.name, error)
    illegible = IllegibleZones(truth.page)
    scan, project = pair.scan, project_of(pair.truth)
    if project and settings.scenarios and not scan:
        scan = stated_scan(project, truth.page.image_name)
    scores = [
        PageScore(pair.name, pair.truth, path, scan, len(illegible), illegible.share) for path in pair.results
    ]
    if any(line.author is Author.MACHINE for line in truth.page.lines):
        for score in scores:
            score.notices.append("Ground truth: It holds recognised lines that no person has checked.")
    profiles = settings.profiles
    truths = {variant: PageText.of(truth, profile) for variant, profile in profiles.items()}
    stop_words = settings.stop_words
    if stop_words is None:
        stop_words = likeliest_stop_words(truths[RAW].tokens) if settings.uses else frozenset()
    confusions = []
    for score, result in zip(scores, results, strict=True):
        scorer = _TextScorer(score, settings, stop_words, illegible, result.page)
        found = {variant: PageText.of(result, profile) for variant, profile in profiles.items()}
        confusions.append(
            {variant: scorer.add(variant, truths[variant], found[variant]) for variant in found}
        )
        for side, document, texts in (("Ground truth", truth, truths), ("Result", result, found)):
            score.notices += (
                f"{side}: {message}" for message in _doubts(document.page, texts.get(NORMALISED))
            )
    if settings.scenarios:
        _add_layout(scores, truth.page, [result.page for result in results])
    return Scored(scores, confusions)


class _TextScorer(NamedTuple):
    score: PageScore
    settings: Settings
    stop_words: frozenset[str]
    illegible: IllegibleZones
    result_page: Page

    def add(self, variant: str, truth: PageText, result: PageText) -> Counter[tuple[str, str]]:
        if self.settings.quick:
            self.score.counts[Family(variant, "characters")] = CharacterDistance(
                len(truth.characters), distance(truth.characters, result.characters)
            )
            self.score.counts[Family(variant, "words")] = WordDistance(
                len(truth.words), distance(truth.words, result.words)
            )
            return Counter()
        edits = align(truth.characters, result.characters)
        counts: dict[str, Counts] = {
            "characters": CharacterCounts.of(edits, len(truth.characters)),
            **self._flexible(truth, result),
            "words": WordCounts.of(align(truth.words, result.words), len(truth.words)),
            "bag": BagCounts.of(truth.words, result.words),
        }
        self.score.counts |= {Family(variant, name): found for name, found in counts.items()}
        done: list[tuple[Use, UseCounts]] = []
        for name, use in self.settings.uses.items():
            # Several presets differ only where a page has illegible zones.
            rules = use if self.illegible else replace(use, illegible="count")
            found = next((found for other, found in done if other == rules), None)
            done.append((rules, found or self._use(rules, truth, result)))
            self.score.counts[Family(f"{variant}.{name}", "words")] = done[-1][1]
        return Counter(_confusions(truth.characters, result.characters, edits))

    def _flexible(self, truth: PageText, result: PageText) -> dict[str, Counts]:
        if not self.settings.flexible:
            return {}
        from reglet.evaluation.flexible import Search, count_flexible

        try:
            return {"flexible": count_flexible(truth.text, result.text, Search(self.settings.flexible))}
        except InputError as error:
            if (notice := f"Left out: {error}") not in self.score.notices:
                self.score.notices.append(notice)
            return {}

    def _use(self, use: Use, truth: PageText, result: PageText) -> UseCounts:
        if use.illegible == "exclude":
            truth = PageText(without_marked(truth.regions), truth.profile)
            result = PageText(
                self.illegible.without_covered(result.regions, self.result_page), result.profile
            )
        zones = truth.zones if use.zones else [Zone(None, truth.tokens)]
        return count_use(zones, result.tokens, use, self.stop_words, bool(self.illegible))


def _confusions(truth: list[str], result: list[str], edits: Sequence[Edit]) -> Iterator[tuple[str, str]]:
    for difference in differences(edits):
        wanted, found = truth[difference.truth], result[difference.result]
        if max(len(wanted), len(found)) <= _LONGEST_CONFUSION:
            yield "".join(wanted), "".join(found)


def _doubts(page: Page, normalised: PageText | None) -> Iterator[str]:
    yield from (notice.message for notice in page.notices if not notice.stored)
    if normalised and (dropped := Counter(normalised.profile.dropped_characters(normalised.source))):
        listed = ", ".join(
            f"U+{ord(character):04X} ({times})" for character, times in dropped.most_common(20)
        )
        yield f"Normalising deleted private-use characters that the profile does not map: {listed}."


def _add_layout(scores: Sequence[PageScore], truth: Page, results: Sequence[Page]) -> None:
    # Text alone needs neither NumPy nor Shapely, which take longer to import than a book takes to score.
    from reglet.evaluation.layout import evaluate_layout
    from reglet.evaluation.layout_scoring import load_scan

    grey, scan_notices = load_scan(scores[0], truth)
    for score, result in zip(scores, results, strict=True):
        try:
            outcome = evaluate_layout(truth, result, grey, shape_levels=())
        except InputError as error:
            score.notices.append(f"Layout was left out: {error}")
            continue
        score.layout = outcome.counts
        score.notices += [*scan_notices, *(notice.message for notice in outcome.notices)]
