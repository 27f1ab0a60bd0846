"""How pages are read."""

from dataclasses import dataclass
from pathlib import Path

from reglet.errors import UsageError
from reglet.imaging.limits import MAX_MEGAPIXELS
from reglet.text.languages import language_tag
from reglet.traineddata import Traineddata

OWN_ENGINE = ("reglet",)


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
    #: Take each page for one block of text, read row by row.
    single_region: bool = False
    #: Read the two halves of a double page each by itself.
    split: bool = True
    #: "auto", "none", "bilinear", "potrace", "net", or the path of an ONNX upscaler.
    upscale: str = "auto"
    #: The languages that the pages may be in, by tag, code or English name. None named: any.
    languages: tuple[str, ...] = ()
    #: "reglet", "tesseract", "tesseract:TRAINEDDATA" or "vision", which sends pages to Google. Several vote.
    engines: tuple[str, ...] = OWN_ENGINE
    #: If any are named, these read the pages that `column_test` takes for multi-column.
    multi_column_engines: tuple[str, ...] = ()
    column_test: str = "rays"
    #: "paragraph" or "word": read again with the languages whose share by these labels exceeds the threshold.
    two_pass: str | None = None
    language_threshold: float = 0.0
    tessdata: Path | None = None
    vision_endpoint: str | None = None
    #: Give each doubtful character the others that it might be (`Word.alternatives`).
    alternatives: bool = False
    #: "fast", or "best": a language model settles doubtful letters.
    quality: str = "fast"

    def __post_init__(self) -> None:
        for name in ("languages", "engines", "multi_column_engines"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        object.__setattr__(self, "engines", self.engines or OWN_ENGINE)
        object.__setattr__(self, "languages", _tags(self.languages))
        for engine in self.all_engines:
            if not engine.startswith("tesseract:"):
                _check_choice("engine", engine, ("reglet", "tesseract", "tesseract:TRAINEDDATA", "vision"))
        _check_choice("quality", self.quality, ("fast", "best"))
        _check_choice("column test", self.column_test, ("rays", "clusters"))
        _check_choice("kind of label", self.two_pass or "word", ("paragraph", "word"))
        if not 0 <= self.language_threshold < 1:
            raise UsageError("the language threshold is a share", advice="Give one from 0 to below 1.")
        if self.two_pass and self.all_engines == OWN_ENGINE:
            advice = "Leave out --two-pass, or name another engine."
            raise UsageError("Reglet's own engine reads all languages in one pass", advice=advice)
        if self.lines and self.multi_column_engines:
            raise UsageError("single lines have no columns", advice="Leave out --multi-column-engine.")

    @property
    def all_engines(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.engines + self.multi_column_engines))

    @property
    def files(self) -> list[Path]:
        upscaler = self.upscale if Path(self.upscale).suffix else None
        own = (*self.models, self.layout_model, self.typography, self.corrector, upscaler)
        return [Path(file) for file in own if file] + self._traineddata()

    def _traineddata(self) -> list[Path]:
        engines = [engine for engine in self.all_engines if engine.startswith("tesseract")]
        if not engines:
            return []
        files = Traineddata(self.tessdata)
        return [files.path(name) for engine in engines for name in files.chosen(engine, self.languages)]

    def recorded(self) -> dict[str, str]:
        """What bears on the result, as output files state it. Models go by their hashes."""
        stated = {"lines": str(self.lines).lower(), "modern": str(self.modern).lower()}
        stated |= {} if self.quality == "fast" else {"quality": self.quality}
        stated |= {"single_region": "true"} if self.single_region else {}
        stated |= {} if self.split else {"split": "false"}
        stated |= {} if self.upscale == "auto" else {"upscale": Path(self.upscale).name}
        if self.languages:
            stated["languages"] = " ".join(self.languages)
        if self.all_engines != OWN_ENGINE:
            stated["engines"] = " ".join(self.engines)
        if self.multi_column_engines:
            stated["multi_column_engines"] = " ".join(self.multi_column_engines)
            stated["column_test"] = self.column_test
        if self.two_pass:
            stated |= {"two_pass": self.two_pass, "language_threshold": f"{self.language_threshold:g}"}
        return stated


def _check_choice(what: str, given: str, choices: tuple[str, ...]) -> None:
    if given not in choices:
        raise UsageError(f"there is no {what} {given!r}", advice=f"Give one of: {', '.join(choices)}.")


def _tags(languages: tuple[str, ...]) -> tuple[str, ...]:
    tags = []
    for language in filter(str.strip, ",".join(languages).replace("+", ",").split(",")):
        if not (tag := language_tag(language)):
            raise UsageError(f"{language!r} is no language", advice="Give codes such as de, la or grc.")
        tags.append(tag.partition("-")[0])
    return tuple(dict.fromkeys(tags))
