"""How pages are read."""

from dataclasses import dataclass
from pathlib import Path

from reglet.imaging.limits import MAX_MEGAPIXELS

#: Each step of reading runs on so many lines in turn, which keeps it in the CPU's cache.
LINES_AT_A_TIME = 48


@dataclass(frozen=True)
class Settings:
    #: Each picture is one line.
    lines: bool = False
    #: Write modern letter forms, and rejoin words that are broken over two lines.
    modern: bool = False
    #: Model files to use in place of the shipped ones. Several recognition models vote.
    models: tuple[Path, ...] = ()
    layout_model: Path | None = None
    #: A model that gives each word its text style.
    typography: Path | None = None
    #: A post-corrector, whose language model settles doubtful letters.
    corrector: Path | None = None
    max_megapixels: float = MAX_MEGAPIXELS

    @property
    def files(self) -> list[Path]:
        return [
            Path(file) for file in (*self.models, self.layout_model, self.typography, self.corrector) if file
        ]

    def recorded(self) -> dict[str, str]:
        """What bears on the result, as output files state it. Models go by their hashes."""
        return {"lines": str(self.lines).lower(), "modern": str(self.modern).lower()}
