"""Between the order in which a line is read and the order in which it is printed, left to right.

This is the Unicode Bidirectional Algorithm (UAX 9) for one line without explicit direction marks.
"""

import re
from collections.abc import Sequence
from unicodedata import bidirectional

from reglet.text.graphemes import graphemes

# One letter for each class: Left, Right, Arabic letter, European and arabic Number, separators, Terminator.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "s", "CS": "c", "ET": "T"}
_MIRRORED = str.maketrans("()[]{}<>«»‹›", ")(][}{><»«›‹")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def has_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT.search(text))


def is_right_to_left(text: str) -> bool:
    """Whether most of the letters run from right to left."""
    classes = [bidirectional(character) for character in text]
    return classes.count("R") + classes.count("AL") > classes.count("L")


def reordered(clusters: Sequence[str], right_to_left: bool) -> list[tuple[int, str]]:
    """The graphemes in the other order, each with its former place. Brackets are mirrored.

    One function serves both ways. Where two readings print alike, as "a 1" and "1 a" do inside
    Hebrew, the way back gives the first.
    """
    levels = _levels(
        "".join(_CLASSES.get(bidirectional(cluster[0]), " ") for cluster in clusters), right_to_left
    )
    order = list(range(len(clusters)))
    for run in re.finditer("2+", levels):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]
    for run in re.finditer("[12]+", levels):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]
    return [
        (place, clusters[place].translate(_MIRRORED) if levels[place] == "1" else clusters[place])
        for place in order
    ]


def reorder(text: str, right_to_left: bool) -> str:
    if not has_right_to_left(text) and not right_to_left:
        return text
    return "".join(cluster for _, cluster in reordered(graphemes(text), right_to_left))


def _levels(classes: str, right_to_left: bool) -> str:
    base = "R" if right_to_left else "L"
    classes = base + classes + base
    classes = re.sub("A[^LRA]*", lambda run: run[0].replace("E", "N"), classes).replace("A", "R")  # W2, W3
    classes = re.sub("(?<=N)c(?=N)", "N", re.sub("(?<=E)[sc](?=E)", "E", classes))  # W4
    classes = re.sub("T+(?=E)|(?<=E)T+", lambda run: "E" * len(run[0]), classes)  # W5
    classes = re.sub("L[^LR]*", lambda run: run[0].replace("E", "L"), re.sub("[scT]", " ", classes))  # W6, W7

    def neutral(run: re.Match[str]) -> str:  # N1, N2
        sides = {"L" if classes[place] == "L" else "R" for place in (run.start() - 1, run.end())}
        return (sides.pop() if len(sides) == 1 else base) * len(run[0])

    resolved = re.sub(" +", neutral, classes)[1:-1]
    return resolved.translate(str.maketrans("LREN", "2122" if right_to_left else "0122"))  # I1, I2
