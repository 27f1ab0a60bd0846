"""Carrying people's text over to lines that were found anew, so that no change of layout costs a word of it.

A new line that holds just what a corrected one held takes its place. Where lines were split, joined,
lengthened or cut short, the words go to where the machine read their like, and those lines are MIXED.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import shapely
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from reglet.editing.words import regroup
from reglet.page import Author, Line, Page, Region, TextStyle
from reglet.project.arranging import fresh_id, place_line, rename
from reglet.project.geometry import Axis, Span, core_of, shape_of
from reglet.project.wording import placed_words, reworded, styles_of
from reglet.text.bidi import is_right_to_left
from reglet.text.keys import keys_of

#: A line, and the region that held it.
Held = tuple[Line, Region]
_Token = tuple[str, TextStyle | None]

# In heights of a line. A word whose middle lies so far outside a line is still that line's.
_SLACK, _HALF_A_LETTER = 0.3, 0.15


@dataclass
class _Target:
    line: Line
    region: Region
    #: By the number of each word that a person's line covered, what stands in its place.
    replaced: dict[int, list[_Token]] = field(default_factory=dict)
    sources: list[Line] = field(default_factory=list)
    #: Whether they begin and end where it does.
    is_whole: bool = True


def lines_of(regions: Iterable[Region], *, human: bool) -> list[Held]:
    return [(line, region) for region in regions for line in region.lines if line.is_human == human]


def carry_over(human: Sequence[Held], page: Page, new_lines: Iterable[Line]) -> None:
    """Change the page in place. A line for which none of the new ones stands is put back as it was."""
    if not human:
        return
    new = {id(line) for line in new_lines if line.outline}
    targets = [_Target(line, region) for region in page.regions for line in region.lines if id(line) in new]
    tree = shapely.STRtree([shape_of(target.line.outline) for target in targets])
    orphans = []
    for held, region in human:
        line = held if held.outline else _located(held, region, targets)
        axis = Axis.of(region, line)
        near = [targets[number] for number in tree.query(core_of(line, axis), "intersects").tolist()]
        if not _share_out(line, axis, [own for own in near if _is_same_row(line, own.line, axis)]):
            orphans.append((held, region))
    taken = {line.id for line in page.lines}
    for target in targets:
        if target.sources:
            lines = target.region.lines
            lines[next(n for n, own in enumerate(lines) if own is target.line)] = _filled(target, taken)
    for line, region in orphans:
        place_line(page, replace(line, id=fresh_id("l")) if line.id in taken else line, region)


def keep_ids(former: Sequence[Held], new_lines: Sequence[Line]) -> None:
    """A new line that lies where an uncorrected one lay gets its ID, so that open lists of lines go on."""
    tree = shapely.STRtree([shape_of(line.outline) for line in new_lines] if former else [])
    free = set(range(len(new_lines)))
    for line, region in former:
        axis = Axis.of(region, line)
        for number in free.intersection(tree.query(core_of(line, axis), "intersects").tolist()):
            if (
                _is_same_row(line, new_lines[number], axis)
                and _shift(line, new_lines[number], axis) < _HALF_A_LETTER
            ):
                rename(new_lines[number], line.id)
                free.remove(number)
                break


def _located(line: Line, region: Region, targets: list[_Target]) -> Line:
    """Some files give text only by region. Such a line lies where the likest text was read."""
    open_ones = [own.line for own in targets if own.region.id == region.id and not own.sources]
    texts = [own.text for own in open_ones]
    found = process.extractOne(line.text, texts, scorer=Levenshtein.normalized_distance, score_cutoff=0.5)
    return replace(line, outline=open_ones[found[2]].outline) if found else line


def _height(line: Line, axis: Axis) -> float:
    return max(1.0, shape_of(line.outline).area / max(1.0, axis.along(line.outline).length))


def _shift(line: Line, other: Line, axis: Axis) -> float:
    """In heights: how far apart the two lines' starts lie, or their ends."""
    own, its = axis.along(line.outline), axis.along(other.outline)
    return max(abs(own.start - its.start), abs(own.end - its.end)) / _height(line, axis)


def _ends(text: str) -> tuple[str, str]:
    keys = keys_of(text)
    return keys[:2], keys[-2:]


def _is_same_row(line: Line, other: Line, axis: Axis) -> bool:
    own, its = axis.along(line.outline), axis.along(other.outline)
    shared = min(own.end, its.end) - max(own.start, its.start)
    area = shapely.intersection(shape_of(line.outline), shape_of(other.outline)).area
    return shared > 0 and area > 0.5 * min(_height(line, axis), _height(other, axis)) * shared


def _share_out(line: Line, axis: Axis, partners: list[_Target]) -> bool:
    if not partners:
        return False
    span, height = axis.along(line.outline), _height(line, axis)
    reach = Span(span.start - _SLACK * height, span.end + _SLACK * height)
    partners.sort(key=lambda own: axis.along(own.line.outline).middle, reverse=is_right_to_left(line.text))
    covered = [
        (target, number, word.text or "?")
        for target in partners
        for number, word in enumerate(placed_words(target.line))
        if number not in target.replaced and reach.start <= axis.along(word.outline).middle <= reach.end
    ]
    if not covered:
        return False
    texts, styles = ["".join(text.split()) for _, _, text in covered], iter(styles_of(line))
    for target, number, _ in covered:
        target.replaced[number] = []
    for word in regroup(texts, " ".join(texts), line.text) if line.text else ():
        target, number, _ = covered[word.parts[0].word]
        target.replaced[number] += [(token, next(styles, None)) for token in word.text.split()]
    takers = list({id(target): target for target, _, _ in covered}.values())
    for target in takers:
        # Tools draw outlines more or less tightly, which matters only if other letters now end the line.
        ends_alike = _ends(target.line.text) == _ends(line.text)
        target.is_whole &= len(takers) == 1 and (
            ends_alike or _shift(line, target.line, axis) < _HALF_A_LETTER
        )
        target.sources.append(line)
    return True


def _filled(target: _Target, taken: set[str]) -> Line:
    line, first, words = target.line, target.sources[0], placed_words(target.line)
    tokens: defaultdict[int, list[_Token]] = defaultdict(list, target.replaced)
    for number, word in enumerate(words):
        if number not in target.replaced:
            tokens[number] = [(token, word.style) for token in word.text.split()]
    ordered = [token for number in range(len(words)) for token in tokens[number]]
    is_same = target.is_whole and len(target.sources) == 1 and len(target.replaced) == len(words)
    if first.id == line.id or first.id not in taken:
        # Its history goes by the ID.
        taken.add(first.id)
        line = replace(line, id=first.id, label=first.label, illegible=first.illegible)
    author = first.author if is_same and first.author else Author.MIXED
    text = " ".join(token for token, _ in ordered)
    line = reworded(line, target.region, text, author, [style for _, style in ordered])
    if is_same and first.machine_text is not None:
        # A model that has learnt this very line would flatter itself.
        line.machine_text, line.confidence = first.machine_text, first.confidence
    return line
