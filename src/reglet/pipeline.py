"""A scan in, a page out."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from reglet.archive import sha256_of
from reglet.errors import UsageError
from reglet.formats.scaling import fit_to_size
from reglet.imaging.decode import upright_scan
from reglet.imaging.line_image import cut_line_image
from reglet.imaging.scan import Scan
from reglet.language.labelling import check_candidates, identify_all
from reglet.model_file import read_model, shipped_model
from reglet.numbering import numbered_page
from reglet.page import Box, Notice, Page, Provenance, Region
from reglet.quality.calibration import Calibration, assess
from reglet.recognition.decoding import Decoder
from reglet.recognition.recogniser import Cut, Recogniser
from reglet.recognition.strips import STRIP
from reglet.settings import OWN_ENGINE, Settings
from reglet.text.modern import modernise
from reglet.threads import Spread
from reglet.version import __version__

if TYPE_CHECKING:
    from reglet.engines.ensemble import Ensemble


def _decoder(settings: Settings) -> tuple[Callable[[str], Decoder], dict[str, Path]]:
    """With the file of the language model that guides it, by its task. The user's own prevails."""
    if not settings.corrector and settings.quality == "fast":
        return Decoder, {}
    from reglet.correction import read_corrector
    from reglet.recognition.beam import BeamDecoder, Guide

    if settings.corrector:
        path = Path(settings.corrector)
        return partial(BeamDecoder, guide=Guide.of_corrector(read_corrector(path))), {"corrector": path}
    path = shipped_model("ngrams")
    return partial(BeamDecoder, guide=Guide.of_ngrams(path)), {"ngrams": path}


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
        decoder, guides = _decoder(settings)
        hashes |= {task: sha256_of(path) for task, path in guides.items()}
        self.recogniser = Recogniser(voters, typography, decoder, alternatives=settings.alternatives)
        if not settings.lines:
            from reglet.page_reader import PageReader

            layout = read_model(Path(settings.layout_model or shipped_model("layout")), "layout")
            self.page_reader = PageReader(layout, self.recogniser, settings)
            hashes |= self.page_reader.hashes
        hashes["language"] = sha256_of(shipped_model("language"))
        self._provenance = Provenance("Reglet", __version__, hashes, settings.recorded())
        self._calibration = Calibration.of([model.card for model in voters])
        if OWN_ENGINE in (settings.engines[:1], settings.multi_column_engines[:1]):
            check_candidates(settings.languages)
        self._ensemble = None if settings.all_engines == OWN_ENGINE else self._start_engines()

    def _start_engines(self) -> "Ensemble":
        from reglet.engines.ensemble import Ensemble
        from reglet.preparation.enlarging import Enlarger
        from reglet.preparation.preparer import Preparer

        def preparer(engine: str) -> Preparer:
            enlarger = Enlarger(self.settings.upscale, engine, self.settings.max_megapixels)
            # Nobody has measured what Vision makes of an evenly lit page, so it gets the scan's greys.
            return Preparer(self.page_reader.finder, enlarger, normalise=engine == "tesseract")

        return Ensemble(self.settings, None if self.settings.lines else preparer)

    def read(
        self, picture: Image.Image | Scan, name: str = "page", threads: int = 1, layout: Page | None = None
    ) -> Page:
        """`layout` holds regions, or regions and lines, to keep."""
        scan = picture if isinstance(picture, Scan) else upright_scan(picture.copy())
        return self.read_all([scan], [name], threads, [layout])[0]

    def read_all(
        self,
        scans: Sequence[Scan],
        names: Sequence[str],
        threads: int = 1,
        layouts: Sequence[Page | None] = (),
    ) -> list[Page]:
        spread = Spread(threads)
        if any(layouts) and (self._ensemble or self.settings.lines or self.settings.single_region):
            advice = "Leave out --layout, or else --engine, --lines and --single-region."
            raise UsageError("only Reglet's own engine reads within given regions", advice=advice)
        if self._ensemble:
            readings = [
                self._ensemble(scan, partial(self._read_own, [scan], spread), self._provenance, spread)
                for scan in scans
            ]
        else:
            readings = [(page, True) for page in self._read_own(scans, spread, layouts)]
            identify_all([page for page, _ in readings], self.settings.languages)
        for (page, is_own), scan, name in zip(readings, scans, names, strict=True):
            page.name, page.dpi, page.provenance = name, scan.dpi, page.provenance or self._provenance
            page.notices[:0] = scan.notices
            if not any(line.text for region in page.regions for line in region.lines):
                page.notices.append(Notice("blank", "No text was found."))
            if self.settings.modern:
                modernise(page)
            assess(page, self._calibration if is_own else None)
        return [page for page, _ in readings]

    def _read_own(
        self, scans: Sequence[Scan], spread: Spread, layouts: Sequence[Page | None] = ()
    ) -> list[Page]:
        if self.settings.lines:
            pages = self._read_line_images(scans)
        else:
            pages = [
                self.page_reader(scan.grey, spread, layout and fit_to_size(layout, *scan.size))
                for scan, layout in zip_longest(scans, layouts)
            ]
        for page in pages if self.recogniser.right_to_left else ():
            for region in page.regions:
                region.reading_direction = "right-to-left"
        return pages

    def _read_line_images(self, scans: Sequence[Scan]) -> list[Page]:
        cuts = [Cut(*cut_line_image(scan.grey, STRIP), scan.size) for scan in scans]
        return [
            numbered_page(
                [Region("", Box(0, 0, cut.size[0] - 1, cut.size[1] - 1).corners, lines=[line])], cut.size
            )
            for cut, line in zip(cuts, self.recogniser.read(cuts), strict=True)
        ]
