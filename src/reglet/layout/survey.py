"""Running the layout network on a page, at the scale that suits the page's type."""

from dataclasses import dataclass

import numpy as np

from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.pyramid import Pyramid
from reglet.inference import Network
from reglet.layout.maps import ABSENT, BODY, CHANNELS, STRIDE, TILE, Channel, decode_body, page_ink
from reglet.threads import Spread

_FIRST_PIXELS = 0.2e6
_MOST_PIXELS = 30e6
#: In pixels of the scan. Smaller marks are specks, as no letter can be drawn so small.
LEAST_BODY = 4.5
_FEWEST_CELLS, _SURE_LOGIT = 4, 1.5
_GOOD_BODIES = (0.88 * BODY, 1.25 * BODY)
_PASSES = 5
# Large pages go through the network in pieces, which stay in the cache and can be shared among cores.
_PIECE = 32 * TILE
_OVERLAP = 2 * TILE


@dataclass(frozen=True)
class Survey:
    """The network's maps of a page, and the ink it saw: the page at `scale`."""

    maps: Floats
    ink: Pixels
    scale: float

    @property
    def body(self) -> float:
        return _usual_body(self) or BODY

    def marked(self, channel: Channel) -> Pixels:
        return (self.maps[:, :, channel] > 0).view(np.uint8)


def survey_page(network: Network, pyramid: Pyramid, spread: Spread, guess: float | None = None) -> Survey:
    """`guess` is a likely scale, such as that of the scan from which the picture was cut."""
    pixels = pyramid.width * pyramid.height
    most = (_MOST_PIXELS / pixels) ** 0.5
    survey = _survey(network, pyramid, min(most, guess or min(1.0, (_FIRST_PIXELS / pixels) ** 0.5)), spread)
    for attempt in range(2 if guess else 1, _PASSES):
        body = _usual_body(survey)
        if attempt == 1 and survey.scale < 0.4 and (body is None or _may_hide_text(survey)):
            scale = 2.5 * survey.scale
        elif body is None or _GOOD_BODIES[0] <= body <= _GOOD_BODIES[1]:
            break
        else:
            scale = min(most, survey.scale * BODY / body)
        if abs(scale / survey.scale - 1) < 0.05:
            break
        survey = _survey(network, pyramid, scale, spread)
    return survey


def _may_hide_text(survey: Survey) -> bool:
    """Type that is far too small looks like a picture, and its columns like lines that run down the page."""
    others = survey.marked(Channel.PICTURE) | survey.marked(Channel.SIDEWAYS)
    return bool(2 * others.sum() > survey.marked(Channel.TEXT).sum())


def _text_logits(survey: Survey) -> Floats:
    return np.maximum(survey.maps[:, :, Channel.TEXT], survey.maps[:, :, Channel.SIDEWAYS])


def _usual_body(survey: Survey) -> float | None:
    """The body of the smaller type: the network copes better with type too large than too small."""
    values = survey.maps[:, :, Channel.BODY][_text_logits(survey) > _SURE_LOGIT]
    bodies = np.sort(decode_body(values))
    # Specks on a blank page must not lead to ever larger scales.
    bodies = bodies[bodies > LEAST_BODY * survey.scale]
    if len(bodies) < _FEWEST_CELLS:
        return None
    lengths = (1 / bodies).cumsum()
    return float(bodies[lengths.searchsorted(0.3 * lengths[-1])])


def _survey(network: Network, pyramid: Pyramid, scale: float, spread: Spread) -> Survey:
    ink = page_ink(pyramid.scaled(scale))
    height, width = ink.shape
    paper = float(np.median(ink[::8, ::8]))
    ink = np.pad(ink, ((0, -height % TILE), (0, -width % TILE)), constant_values=round(paper))
    maps = np.full((ink.shape[0] // STRIDE, ink.shape[1] // STRIDE, CHANNELS), ABSENT, np.float32)

    def run(piece: tuple[range, range]) -> None:
        seen = tuple(slice(max(0, part.start - _OVERLAP), part.stop + _OVERLAP) for part in piece)
        kept = tuple(_cells(part, whole.start) for part, whole in zip(piece, seen, strict=True))
        answer = network(ink[seen])[kept]
        maps[_cells(piece[0]), _cells(piece[1]), : answer.shape[2]] = answer

    spread(run, [(rows, columns) for rows in _parts(ink.shape[0]) for columns in _parts(ink.shape[1])])
    return Survey(maps, ink, scale)


def _parts(length: int) -> list[range]:
    count = -(-length // _PIECE)
    step = -(-length // (count * TILE)) * TILE
    return [range(start, min(length, start + step)) for start in range(0, length, step)]


def _cells(pixels: range, origin: int = 0) -> slice:
    return slice((pixels.start - origin) // STRIDE, (pixels.stop - origin) // STRIDE)
