"""Networks read from left to right. Text is stored in the order in which people read it."""

from itertools import groupby, zip_longest

from reglet.page import Box
from reglet.recognition.words import WordReading
from reglet.text.bidi import has_right_to_left, is_right_to_left, reordered
from reglet.text.graphemes import graphemes


def runs_right_to_left(text: str, by_default: bool) -> bool:
    """A line of figures alone runs as the rest of its book does."""
    return is_right_to_left(text) if any(map(str.isalpha, text)) else by_default


def in_reading_order(
    words: list[WordReading], boxes: list[Box], right_to_left: bool
) -> tuple[list[WordReading], list[Box]]:
    """Confidences and boxes move with their characters."""
    text = " ".join([word.text for word in words])
    if not (right_to_left or has_right_to_left(text)):
        return words, boxes
    clusters, owners = [], []
    for word, box in zip(words, boxes, strict=True):
        clusters += [*graphemes(word.text), " "]
        rated = zip_longest((*word.confidences, 1.0), word.alternatives, fillvalue=())
        owners += [(confidence, others, word, box) for confidence, others in rated]
    ordered = reordered(clusters[:-1], runs_right_to_left(text, right_to_left))
    new_words, new_boxes = [], []
    for is_space, group in groupby(ordered, key=lambda entry: entry[1] == " "):
        if not is_space:
            places, letters = zip(*group, strict=True)
            confidences, rivals, sources, parts = zip(*(owners[place] for place in places), strict=True)
            word = sources[0]._replace(text="".join(letters), confidences=confidences)
            new_words.append(word._replace(alternatives=rivals if any(rivals) else ()))
            new_boxes.append(Box.around(corner for part in parts for corner in part.corners))
    return new_words, new_boxes
