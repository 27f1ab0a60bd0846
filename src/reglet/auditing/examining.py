"""A worker's part: examining one sampled page."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reglet.auditing.checks import Entry, MetsPlace, problem_of
from reglet.auditing.estimator import shipped_estimator
from reglet.auditing.findings import ArticleNote, PageFindings, Problem
from reglet.auditing.illegible import lie_in
from reglet.auditing.judging import TwoReadings, judge
from reglet.errors import InputError
from reglet.formats import fit_to_size, read_pages
from reglet.formats.mets import Mets
from reglet.formats.mets_areas import AreaFinder
from reglet.formats.mets_reader import read_mets
from reglet.formats.scan_fit import as_described
from reglet.imaging.decode import read_scan
from reglet.page import Box, Page

if TYPE_CHECKING:
    from reglet.pipeline import Reader


class Examined(NamedTuple):
    page: PageFindings
    problems: list[Problem]
    articles: list[ArticleNote]


class Job(NamedTuple):
    entry: Entry
    #: Recognition models for the second reading, in place of the shipped one.
    models: tuple[Path, ...]
    #: Differs between audits, so that no process answers from an earlier one's files.
    audit: str


def examine(job: Job) -> Examined:
    entry, problems = job.entry, []
    found, file = PageFindings(entry.name, entry.file, entry.scan, entry.frame), str(entry.file)
    as_delivered, found.is_broken = Page("", 0, 0), entry.summary is None
    if entry.file and entry.summary:
        as_delivered = _pages_of(entry.file, job.audit)[entry.summary.number]
    page, readings = as_delivered, None
    try:
        reading = _second_reading(job, page, found)
    except InputError as error:
        problems.append(problem_of(error, "scan-unreadable", entry.scan or ""))
        found.scan = reading = None
    if reading:
        try:
            page, fits = fit_to_size(page, reading.width, reading.height), True
        except InputError as error:
            problems.append(problem_of(error, "scan-misfit", file))
            fits = False
        readings = TwoReadings.of(page, reading, fits=fits)
        problems += _misfits(page, readings, file) if fits else []
    judge(page, readings, shipped_estimator()[0], found)
    if found.basis == "nothing":
        message = "Its script is not Latin, Greek or Cyrillic, so its accuracy cannot be estimated."
        problems.append(Problem("warning", "unknown-script", file, message))
    if entry.summary and not reading and not found.words.texts:
        problems.append(Problem("warning", "empty-page", file, "It has no text. Only its scan can tell why."))
    articles = _mark_articles(entry.mets, job.audit, as_delivered, page, found) if entry.mets else []
    return Examined(found, problems, articles)


def _second_reading(job: Job, page: Page, found: PageFindings) -> Page | None:
    if not job.entry.scan:
        return None
    upright = read_scan(job.entry.scan, job.entry.frame)
    scan = as_described(upright, page)
    found.ignores_exif = scan is not upright
    return _reader(job.models, job.audit if job.models else "").read(scan)


def _misfits(page: Page, readings: TwoReadings, file: str) -> list[Problem]:
    if not any(line.outline for line in page.lines) and readings.is_misplaced:
        return [Problem("warning", "no-coordinates", file, "Its lines have no coordinates.")]
    if readings.is_misplaced:
        return [
            Problem(
                "error", "scan-misfit", file, "Its text is that of its scan, but its coordinates are not."
            )
        ]
    if readings.are_of_two_pages:
        return [Problem("error", "wrong-scan", file, "Its text is not that of its scan.")]
    if not readings.own and len(readings.delivered) > 20:
        return [Problem("warning", "blank-scan", file, "No text was found on its scan.")]
    return []


def _mark_articles(
    place: MetsPlace, audit: str, as_delivered: Page, page: Page, found: PageFindings
) -> list[ArticleNote]:
    """Tell each line its articles. Lacking text belongs to the article in whose area it lies."""
    mets, table = _mets_of(place.path, place.within, audit), found.words
    finder = AreaFinder(as_delivered, (page.width, page.height) if found.scan else None)
    numbers = {id(line): number for number, line in enumerate(as_delivered.lines)}
    scale = page.width / as_delivered.width if as_delivered.width else 1
    is_lacking = table.lines >= len(numbers)
    notes = []
    for article in mets.articles:
        areas = [area for area in article.areas if area.page == place.page]
        lines = {numbers[id(line)] for area in areas for line in finder.lines(area)}
        if not article.areas and place.page in article.pages:
            lines = set(range(len(found.lines)))
        for outline in (outline for area in areas for outline in finder.outlines(area)):
            box = Box(*np.rint(np.multiply(Box.around(outline), scale)).astype(int).tolist())
            lines.update(table.lines[is_lacking & lie_in(box, table.boxes)].tolist())
        if lines:
            name = f"{place.path.relative_to(place.within).as_posix()}#{article.id}"
            notes.append(ArticleNote(name, article.label))
            for line in lines:
                found.lines[line] = found.lines[line]._replace(articles=(*found.lines[line].articles, name))
    return notes


@lru_cache(maxsize=1)
def _pages_of(file: Path, _audit: str) -> list[Page]:
    return read_pages(file)


@lru_cache(maxsize=1)
def _mets_of(path: Path, within: Path, _audit: str) -> Mets:
    return read_mets(path, within=within)


@lru_cache(maxsize=1)
def _reader(models: tuple[Path, ...], _audit: str) -> Reader:
    from reglet.pipeline import Reader
    from reglet.settings import Settings

    return Reader(Settings(models=models))
