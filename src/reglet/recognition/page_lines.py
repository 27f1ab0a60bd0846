"""Reading the lines of a page, given their tracks."""

import math
from collections.abc import Sequence
from itertools import chain
from unicodedata import normalize

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.ink import to_ink
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.track import StripFrame, Track
from reglet.page import Box, Line, Word
from reglet.recognition.recogniser import Cut, Recogniser
from reglet.recognition.strips import FRAME_WIDTH, STRIP, with_capital
from reglet.text.graphemes import graphemes
from reglet.threads import Spread

# So much of a line, in bodies, is read along with its drop capital.
_CONTEXT = 14
_LINES_AT_A_TIME = 96


def read_tracks(
    recogniser: Recogniser, pyramid: Pyramid, tracks: Sequence[Track], spread: Spread
) -> list[Line]:
    def read(batch: Sequence[Track]) -> list[Line]:
        return recogniser.read([_cut(pyramid, track) for track in batch])

    step = max(1, min(_LINES_AT_A_TIME, math.ceil(len(tracks) / spread.threads)))
    return list(chain(*spread(read, [tracks[start : start + step] for start in range(0, len(tracks), step)])))


def _cut(pyramid: Pyramid, track: Track) -> Cut:
    frame = StripFrame(track, STRIP)
    return Cut(to_ink(frame.cut(pyramid)), frame, (pyramid.width, pyramid.height))


def join_capital(recogniser: Recogniser, pyramid: Pyramid, track: Track, corners: Floats, line: Line) -> bool:
    """Put a drop capital's letter before the line that it begins. False if no letter could be read."""
    (left, top), _, (right, bottom), _ = corners.clip(0).astype(int).tolist()
    picture: Pixels = pyramid.grey[top:bottom, left:right]
    if not (picture.size and line.words):
        return False
    strip = _cut(pyramid, track.part(track.left, min(track.right, track.left + _CONTEXT * track.body))).strip
    both = with_capital(strip, to_ink(picture))
    text, probabilities, frames, _ = recogniser.characters([both])[0]
    line_start = both.shape[1] - strip.shape[1] + STRIP.margin
    # The network names a letter at about its end, so the line's own first letter comes frames later.
    if not (text and text[0].isalpha() and (frames[0] - 1.5) * FRAME_WIDTH < line_start):
        return False
    letter, first = graphemes(text)[0], line.words[0]
    capital, confidence = normalize("NFC", letter.upper()), probabilities[0]
    if text[len(letter) :].startswith(" "):
        outline = Box(left, top, right, bottom).corners
        line.words.insert(0, Word("", outline, capital, confidence, (confidence,)))
    else:
        first.text, first.character_confidences = (
            capital + first.text,
            (confidence, *first.character_confidences),
        )
        first.alternatives = first.alternatives and ((), *first.alternatives)
        first.confidence = math.prod(first.character_confidences)
    line.text = " ".join(word.text for word in line.words)
    return True
