"""What an audit finds, word by word. Any use and any target can be scored from this alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reglet.auditing.estimator import Constants
from reglet.imaging.arrays import Floats
from reglet.page import Box


class Problem(NamedTuple):
    #: An "error" is a fault of the delivery, and rejects it. A "failure" is the audit's own.
    severity: Literal["error", "warning", "failure"]
    code: str
    #: Its path within the delivery.
    file: str
    message: str


class MissedText(NamedTuple):
    """A printed line, or much of one, that the delivery lacks."""

    box: Box
    #: As Reglet reads it.
    text: str


class IllegibleZone(NamedTuple):
    box: Box | None
    #: Whether Reglet cannot read it either. Otherwise the fault may be the vendor's, and it is not excused.
    is_confirmed: bool


class LineNote(NamedTuple):
    #: The ID of a delivered line; None for one of the second reading.
    id: str | None
    role: str | None
    is_illegible: bool = False
    articles: tuple[str, ...] = ()


@dataclass
class WordTable:
    """A column for each fact, and a row for each word or punctuation mark that is delivered or lacking."""

    #: Empty for what the delivery lacks.
    texts: list[str]
    #: Empty where Reglet read nothing.
    second_reading: list[str]
    #: That the token is right: as it stands, and but for diacritics.
    chances: Floats
    #: 1 for a delivered token. For a lacking one, the chance that it is really printed.
    weights: Floats
    #: The vendor's; NaN where none is given.
    confidences: Floats
    #: Left, top, right and bottom; zeros where unknown.
    boxes: NDArray[np.int32]
    #: Places in `PageFindings.lines`.
    lines: NDArray[np.int32]

    @classmethod
    def empty(cls) -> WordTable:
        floats, whole = np.zeros(0, np.float32), np.zeros(0, np.int32)
        return cls([], [], floats.reshape(0, 2), floats, floats, whole.reshape(0, 4), whole)


@dataclass
class PageFindings:
    name: str
    file: Path | None
    scan: Path | None = None
    frame: int = 0
    #: What the estimate rests on: the "second reading", the "text" alone, or "nothing".
    basis: str = "text"
    #: Whether its file is absent or malformed, so that nothing counts as delivered.
    is_broken: bool = False
    words: WordTable = field(default_factory=WordTable.empty)
    lines: list[LineNote] = field(default_factory=list)
    missed: list[MissedText] = field(default_factory=list)
    illegible: list[IllegibleZone] = field(default_factory=list)
    #: How many words Reglet's own reading would have right, if there is one.
    own_right: float | None = None
    #: Whether its coordinates are for the scan without its EXIF orientation.
    ignores_exif: bool = False


class ArticleNote(NamedTuple):
    #: Unique in the delivery.
    id: str
    label: str


@dataclass
class Findings:
    delivery: Path
    #: Of the delivered text. It ties a sheet of word images to its delivery.
    digest: str
    #: Of the whole delivery, of which `pages` may be a sample.
    page_count: int
    pages: list[PageFindings]
    articles: list[ArticleNote]
    problems: list[Problem]
    constants: Constants
