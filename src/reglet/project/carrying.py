"""Carrying people's text over to lines that were found anew, so that no change of layout costs a word of it.

A new line that holds just what a corrected one held takes its place. Where lines were split, joined,
lengthened or cut short, the words go to where the machine read their like, and those lines are MIXED.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import shapely

from reglet.editing.words import regroup
from reglet.page import Author, Line, Page, Region, TextStyle
from reglet.project.arranging import place_line
from reglet.project.geometry import Axis, Span, core_of, shape_of
from reglet.project.wording import placed_words, reworded, styles_of
from reglet.text.bidi import is_right_to_left

#: A line, and the region that held it.
Held = tuple[Line, Region]
_Token = tuple[str, TextStyle | None]

# In heights of a line: by so much may the two outlines of one line differ at either end.
_SLACK = 0.3
_MOST_SHORTFALL = 1.0


@dataclass
class _Target:
    line: Line
    region: Region
    #: By the number of each word that a person's line covered, what stands in its place.
    replaced: dict[int, list[_Token]] = field(default_factory=dict)
    sources: list[Line] = field(default_factory=list)
    #: Whether they all lie within it.
    is_whole: bool = True


def human_lines(regions: Iterable[Region]) -> list[Held]:
    return [(line, region) for region in regions for line in region.lines if line.is_human]


def carry_over(human: Sequence[Held], page: Page, new_lines: Iterable[Line]) -> None:
    """Change the page in place. A line for which none of the new ones stands is put back as it was."""
    new = {id(line) for line in new_lines if line.outline}
    targets = [_Target(line, region) for region in page.regions for line in region.lines if id(line) in new]
    tree = shapely.STRtree([shape_of(target.line.outline) for target in targets])
    orphans = []
    for line, region in human:
        axis = Axis.of(region, line)
        near = [targets[number] for number in tree.query(core_of(line, axis), "intersects").tolist()]
        if not _share_out(line, axis, [own for own in near if _is_same_row(line, own.line, axis)]):
            orphans.append((line, region))
    used: set[str] = set()
    for target in targets:
        if target.sources:
            lines = target.region.lines
            lines[next(n for n, own in enumerate(lines) if own is target.line)] = _filled(target, used)
    for line, region in orphans:
        place_line(page, line, region)


def _is_same_row(line: Line, other: Line, axis: Axis) -> bool:
    own, its = axis.along(line.outline), axis.along(other.outline)
    shared = min(own.end, its.end) - max(own.start, its.start)
    shapes = shape_of(line.outline), shape_of(other.outline)
    thinner = min(shape.area / max(1.0, span.length) for shape, span in zip(shapes, (own, its), strict=True))
    return shared > 0 and shapely.intersection(*shapes).area > 0.5 * thinner * shared


def _share_out(line: Line, axis: Axis, partners: list[_Target]) -> bool:
    if not partners:
        return False
    span = axis.along(line.outline)
    height = shape_of(line.outline).area / max(1.0, span.length)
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
        own = axis.along(target.line.outline)
        shortfall = max(own.start - span.start, span.end - own.end)
        target.is_whole &= len(takers) == 1 and shortfall < _MOST_SHORTFALL * height
        target.sources.append(line)
    return True


def _filled(target: _Target, used: set[str]) -> Line:
    line, first, words = target.line, target.sources[0], placed_words(target.line)
    tokens: defaultdict[int, list[_Token]] = defaultdict(list, target.replaced)
    for number, word in enumerate(words):
        if number not in target.replaced:
            tokens[number] = [(token, word.style) for token in word.text.split()]
    ordered = [token for number in range(len(words)) for token in tokens[number]]
    is_same = target.is_whole and len(target.sources) == 1 and len(target.replaced) == len(words)
    if first.id not in used:
        # Its history goes by the ID.
        used.add(first.id)
        line = replace(line, id=first.id, label=first.label, illegible=first.illegible)
    author = first.author if is_same and first.author else Author.MIXED
    text = " ".join(token for token, _ in ordered)
    line = reworded(line, target.region, text, author, [style for _, style in ordered])
    if is_same and first.machine_text is not None:
        # A model that has learnt this very line would flatter itself.
        line.machine_text, line.confidence = first.machine_text, first.confidence
    return line
