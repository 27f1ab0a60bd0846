"""A project's settings file, which also states the format version of the whole folder."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from reglet.errors import InputError, UsageError
from reglet.files import write_atomically
from reglet.page import TextStyle
from reglet.text.languages import language_tag
from reglet.text.settings_file import check_keys, read_text

FORMAT_VERSION = 1
MOST_STYLES = 9

KEYBOARD = """\
ſ=s ꝛ=r ß=z ʒ=3 æ=a œ=o ⸗=- ⁊=7 ꝯ=9 ꝰ=u ¶=P §
aͤ oͤ uͤ ů ä ö ü ę ë ÿ ç ñ
ā ē ī ō ū ã ẽ ĩ õ ũ m̃ q̃
ꝑ=p ꝓ ꝗ=q ꝙ ꝫ ꝝ ꝟ đ=d ł=l ħ=h ꝭ ẜ
◌ͤ=e ◌̃=~ ◌̄=_ ◌́=' ◌̀=` ◌̂=^ ◌̈=: ◌̊=0 ◌̾ ◌ᷓ
„ “ ” ‚ ‘ ’ « » — – · †"""


@dataclass(frozen=True)
class ProjectSettings:
    title: str = ""
    author: str = ""
    date: str = ""
    language: str = ""
    #: Files of the project's folder `models`. Without one, the shipped recogniser reads, ...
    model: str = ""
    #: ... no words get a style, and post-correction learns from the project's own corrections.
    typography: str = ""
    corrector: str = ""
    #: Rows of keys. "ſ=s" is the key ſ, for which one may also type a backslash and s.
    keyboard: str = KEYBOARD
    #: The first is that of ordinary text.
    styles: list[str] = field(
        default_factory=lambda: [
            "fraktur",
            "antiqua",
            "antiqua italic",
            "fraktur bold",
            "fraktur letter-spaced",
        ]
    )

    def __post_init__(self) -> None:
        if self.language and not language_tag(self.language):
            raise UsageError(
                f"there is no language {self.language!r}", advice="Give a code such as de or la."
            )
        names = [name for name in self.styles if isinstance(name, str) and name.isprintable()]
        styles = set(filter(any, map(TextStyle.named, names)))
        if not 0 < len(styles) == len(self.styles) <= MOST_STYLES:
            raise UsageError(f"a project has 1 to {MOST_STYLES} different styles", advice="Give each a name.")
        object.__setattr__(self, "styles", [str(TextStyle.named(name)) for name in names])


def read_settings(path: Path) -> ProjectSettings:
    try:
        stated = json.loads(read_text(path))
        version = int(stated.pop("format_version"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise InputError(f"is damaged ({error})", path, "Repair it, or restore it from a copy.") from error
    if version > FORMAT_VERSION:
        cause = f"has project format {version}, but this release knows only up to {FORMAT_VERSION}"
        raise InputError(cause, path, "Upgrade Reglet.")
    check_keys(
        stated, {own.name: list if own.name == "styles" else str for own in fields(ProjectSettings)}, path
    )
    return ProjectSettings(**stated)


def write_settings(path: Path, settings: ProjectSettings) -> None:
    stated = {"format_version": FORMAT_VERSION, **asdict(settings)}
    write_atomically(path, f"{json.dumps(stated, ensure_ascii=False, indent=2)}\n".encode(), durable=True)
