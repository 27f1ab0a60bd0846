"""A scan in, a page out."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, starmap
from math import ceil
from pathlib import Path

from PIL import Image

from reglet.archive import sha256_of
from reglet.imaging.decode import upright_scan
from reglet.imaging.ink import to_ink
from reglet.imaging.line_image import cut_line_image
from reglet.imaging.pyramid import Pyramid
from reglet.imaging.scan import Scan
from reglet.imaging.track import StripFrame, Track
from reglet.layout.outlines import outline_around
from reglet.layout.segmenter import Segmenter, Zone
from reglet.model_file import read_model, shipped_model
from reglet.page import Box, Notice, OrderGroup, Page, Provenance, Region, RegionKind
from reglet.recognition.decoding import Decoder
from reglet.recognition.noise import set_noise_aside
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
            cuts = [Cut(*cut_line_image(scan.grey, STRIP), scan.size) for scan in scans]
            found = [
                [Region("", Box(0, 0, cut.size[0] - 1, cut.size[1] - 1).corners, lines=[line])]
                for cut, line in zip(cuts, self.recogniser.read(cuts), strict=True)
            ]
        else:
            found = [self._read_regions(Pyramid(scan.grey), Spread(threads)) for scan in scans]
        return [self._page(*parts) for parts in zip(names, scans, found, strict=True)]

    def _page(self, name: str, scan: Scan, regions: list[Region]) -> Page:
        page = Page(name, *scan.size, regions=regions, provenance=self._provenance, dpi=scan.dpi)
        page.notices += scan.notices
        _number(page)
        if self.recogniser.right_to_left:
            for region in regions:
                region.reading_direction = "right-to-left"
        if not self.settings.lines:
            set_noise_aside(page)
        if not any(line.text for region in regions for line in region.lines):
            page.notices.append(Notice("blank", "No text was found."))
        if self.settings.modern:
            modernise(page)
        return page

    def _read_regions(self, pyramid: Pyramid, spread: Spread) -> list[Region]:
        size = pyramid.width, pyramid.height

        def cut(zone: Zone, track: Track) -> Cut:
            frame = StripFrame(track, STRIP)
            strip = to_ink(frame.cut(pyramid))
            if zone.role == "drop-capital":
                blank_surroundings(strip)
            return Cut(strip, frame, size)

        zones = self._segment(pyramid, spread)
        placed = [(zone, track) for zone in zones for track in zone.tracks]
        step = max(1, min(LINES_AT_A_TIME, ceil(len(placed) / spread.threads)))
        batches = [placed[start : start + step] for start in range(0, len(placed), step)]
        lines = chain(*spread(lambda batch: self.recogniser.read(list(starmap(cut, batch))), batches))
        regions = []
        for zone in zones:
            own = [next(lines) for _ in zone.tracks]
            outline = outline_around(own, zone.outline, size)
            regions.append(Region("", outline, zone.kind, zone.role, own))
        return regions


def _number(page: Page) -> None:
    """Give every element its ID. The regions are already in reading order."""
    for number, region in enumerate(page.regions, 1):
        region.id = f"r{number}"
        for row, line in enumerate(region.lines, 1):
            line.id = f"{region.id}l{row}"
            for place, word in enumerate(line.words, 1):
                word.id = f"{line.id}w{place}"
    page.order = OrderGroup([region.id for region in page.regions if region.kind is not RegionKind.SEPARATOR])
