"""Giving a line a person's text, with words that still lie where they are printed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reglet.editing.words import NewWord, regroup
from reglet.page import Author, Line, Page, Region, TextStyle, Word
from reglet.project.geometry import Axis, Span
from reglet.text.bidi import is_right_to_left
from reglet.text.graphemes import graphemes

Styles = Sequence[TextStyle | None]


def reworded(line: Line, region: Region, text: str, author: Author, styles: Styles | None = None) -> Line:
    """A copy with a word for each of the text's. Without `styles` for them, the present ones stay."""
    words = list(_words(line, Axis.of(region, line), text))
    for number, word in enumerate(words):
        word.id = f"{line.id}w{number + 1}"
        if styles is not None:
            word.style = styles[number]
    beneath = line.machine_text if line.is_human else line.text or None
    return replace(
        line,
        text=text,
        words=words,
        author=author,
        machine_text=None if author is Author.MACHINE else beneath,
    )


def mark_outside_edits(page: Page) -> None:
    """Reglet's readings agree with their words. Where one does not, somebody has typed in another program."""
    for line in page.lines if page.provenance and page.provenance.software == "Reglet" else ():
        if line.words and line.author is Author.MACHINE:
            read = " ".join([word.text for word in line.words])
            if read != line.text and read.replace(" ", "") != line.text.replace(" ", ""):
                line.author, line.machine_text = Author.MIXED, read


def styles_of(line: Line) -> list[TextStyle | None]:
    """One for each of the words between the text's spaces."""
    styles = iter([word.style for word in line.words for letter in word.text if not letter.isspace()])
    return [[next(styles, None) for _ in token][0] for token in line.text.split()]  # noqa: RUF015


def word_starts(line: Line) -> Iterator[tuple[Word, int]]:
    """Each word that stands in the line's text, and where."""
    done = 0
    for word in line.words:
        if word.text and (start := line.text.find(word.text, done)) >= 0:
            yield word, start
            done = start + len(word.text)


def placed_words(line: Line) -> list[Word]:
    """Its words if they all have outlines, or else one that stands for the whole line."""
    words = [word for word in line.words if word.text]
    return words if words and all(word.outline for word in words) else [Word("", line.outline, line.text)]


def _words(line: Line, axis: Axis, text: str) -> Iterator[Word]:
    old = placed_words(line)
    if not (old[0].outline and text):
        yield from (Word("", (), token) for token in text.split())
        return
    if not old[0].id:
        old = [replace(old[0], text=text)]
    texts = [word.text for word in old]
    for new in regroup(texts, " ".join(texts), text):
        source, tokens = old[new.parts[0].word], new.text.split()
        kept = Word("", source.outline, new.text, style=source.style, language=source.language)
        if new.same_box and len(tokens) == 1:
            yield kept
            continue
        along, across = _extent(new, old, axis)
        done, length = 0, len(graphemes(new.text))
        for token in tokens:
            end = done + len(graphemes(token))
            part = _part(along, done / length, end / length, new.text)
            yield replace(kept, text=token, outline=axis.corners(part, across))
            done = end + 1


def _extent(new: NewWord, old: list[Word], axis: Axis) -> tuple[Span, Span]:
    """Within an old word, every grapheme is taken to be equally wide."""
    ends: list[float] = []
    for number, start, end in new.parts:
        word = old[number]
        length = len(graphemes(word.text))
        ends += _part(axis.along(word.outline), start / length, end / length, word.text)
    points = tuple(point for part in new.parts for point in old[part.word].outline)
    return Span(min(ends), max(ends)), axis.across(points)


def _part(whole: Span, start: float, end: float, text: str) -> Span:
    if is_right_to_left(text):
        start, end = 1 - end, 1 - start
    return Span(whole.start + start * whole.length, whole.start + end * whole.length)
