"""A scan in, a page out."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from math import ceil
from pathlib import Path

from PIL import Image

from reglet import orientation
from reglet.archive import sha256_of
from reglet.imaging.arrays import Pixels
from reglet.imaging.decode import upright_scan
from reglet.imaging.ink import to_ink
from reglet.imaging.line_image import cut_line_image
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.scan import Scan
from reglet.imaging.track import StripFrame, Track
from reglet.layout.outlines import outline_around
from reglet.layout.segmenter import Segmenter, Zone
from reglet.model_file import read_model, shipped_model
from reglet.page import Box, Line, Notice, OrderGroup, Page, Provenance, Region, RegionKind
from reglet.recognition.decoding import Decoder
from reglet.recognition.noise import clear_specks, set_noise_aside
from reglet.recognition.recogniser import Cut, Recogniser
from reglet.recognition.strips import STRIP, blank_surroundings
from reglet.settings import LINES_AT_A_TIME, Settings
from reglet.text.modern import modernise
from reglet.threads import Spread
from reglet.version import __version__


class Reader:
    """The models, loaded once, to read any number of pictures in this process. Threads may share it."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings()
        voters = [
            read_model(Path(path), "recognition")
            for path in settings.models or [shipped_model("recognition")]
        ]
        hashes = {"recognition": " ".join(model.sha256 for model in voters)}
        typography = None
        if settings.typography:
            typography = read_model(Path(settings.typography), "typography")
            hashes["typography"] = typography.sha256
        decoder: Callable[[str], Decoder] = Decoder
        if settings.corrector:
            from reglet.correction import read_corrector
            from reglet.recognition.beam import BeamDecoder

            decoder = partial(BeamDecoder, corrector=read_corrector(settings.corrector))
            hashes["corrector"] = sha256_of(Path(settings.corrector))
        self.recogniser = Recogniser(voters, typography, decoder)
        if not settings.lines:
            layout = read_model(Path(settings.layout_model or shipped_model("layout")), "layout")
            self._segment = Segmenter(layout, right_to_left=self.recogniser.right_to_left)
            hashes["layout"] = layout.sha256
        self._provenance = Provenance("Reglet", __version__, hashes, settings.recorded())

    def read(self, picture: Image.Image | Scan, name: str = "page", threads: int = 1) -> Page:
        scan = picture if isinstance(picture, Scan) else upright_scan(picture.copy())
        return self.read_all([scan], [name], threads)[0]

    def read_all(self, scans: Sequence[Scan], names: Sequence[str], threads: int = 1) -> list[Page]:
        if self.settings.lines:
            pages = self._read_line_images(scans)
        else:
            pages = [self._read_page(scan.grey, Spread(threads)) for scan in scans]
        for page, scan, name in zip(pages, scans, names, strict=True):
            page.name, page.dpi, page.provenance = name, scan.dpi, self._provenance
            page.notices[:0] = scan.notices
            for region in page.regions if self.recogniser.right_to_left else ():
                region.reading_direction = "right-to-left"
            if not any(line.text for region in page.regions for line in region.lines):
                page.notices.append(Notice("blank", "No text was found."))
            if self.settings.modern:
                modernise(page)
        return pages

    def _read_line_images(self, scans: Sequence[Scan]) -> list[Page]:
        cuts = [Cut(*cut_line_image(scan.grey, STRIP), scan.size) for scan in scans]
        return [
            _numbered(
                [Region("", Box(0, 0, cut.size[0] - 1, cut.size[1] - 1).corners, lines=[line])], cut.size
            )
            for cut, line in zip(cuts, self.recogniser.read(cuts), strict=True)
        ]

    def _read_page(self, grey: Pixels, spread: Spread) -> Page:
        pyramid = Pyramid(grey)
        page = self._read_zones(pyramid, self._segment(pyramid, spread), spread)
        for degrees in orientation.TURNS if orientation.is_doubtful(page.lines) else ():
            other = Pyramid(orientation.turned(grey, degrees))
            zones = self._segment(other, spread)
            placed = sorted(_placed(zones), key=lambda entry: entry[1].left - entry[1].right)
            if orientation.reads_better(
                self._read_lines(other, placed[: orientation.PROBED_LINES]), page.lines
            ):
                page = self._read_zones(other, zones, spread)
                page.width, page.height = pyramid.width, pyramid.height
                orientation.turn_back(page.regions, degrees, (page.width, page.height))
                page.notices.append(
                    Notice("turned", f"The page was read turned by {degrees} degrees clockwise.")
                )
                break
        return page

    def _read_zones(self, pyramid: Pyramid, zones: list[Zone], spread: Spread) -> Page:
        size, placed = (pyramid.width, pyramid.height), _placed(zones)
        step = max(1, min(LINES_AT_A_TIME, ceil(len(placed) / spread.threads)))
        batches = [placed[start : start + step] for start in range(0, len(placed), step)]
        lines = chain(*spread(partial(self._read_lines, pyramid), batches))
        regions = []
        for zone in zones:
            own = [next(lines) for _ in zone.tracks]
            regions.append(Region("", outline_around(own, zone.outline, size), zone.kind, zone.role, own))
        page = _numbered(regions, size)
        set_noise_aside(page)
        clear_specks(page)
        return page

    def _read_lines(self, pyramid: Pyramid, placed: list[tuple[Zone, Track]]) -> list[Line]:
        cuts = []
        for zone, track in placed:
            frame = StripFrame(track, STRIP)
            cuts.append(Cut(to_ink(frame.cut(pyramid)), frame, (pyramid.width, pyramid.height)))
            if zone.role == "drop-capital":
                blank_surroundings(cuts[-1].strip)
        return self.recogniser.read(cuts)


def _placed(zones: list[Zone]) -> list[tuple[Zone, Track]]:
    return [(zone, track) for zone in zones for track in zone.tracks]


def _numbered(regions: list[Region], size: tuple[int, int]) -> Page:
    """A page of regions that are in reading order, with an ID for every element."""
    for number, region in enumerate(regions, 1):
        region.id = f"r{number}"
        for row, line in enumerate(region.lines, 1):
            line.id = f"{region.id}l{row}"
            for place, word in enumerate(line.words, 1):
                word.id = f"{line.id}w{place}"
    order = OrderGroup([region.id for region in regions if region.kind is not RegionKind.SEPARATOR])
    return Page("", *size, regions=regions, order=order)
