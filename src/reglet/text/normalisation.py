"""Named sets of differences that a comparison of two texts forgives."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from os import PathLike
from os.path import isfile
from pathlib import Path

import regex

from reglet.errors import InputError, UsageError
from reglet.text.settings_file import KnownKeys, check_keys, read_toml

_BUILT_IN = Path(__file__).with_name("profiles")
_PRIVATE_USE = regex.compile(r"\p{Co}")
# Only the general combining blocks: the vowel signs of other scripts are letters, not accents.
_DIACRITICS = regex.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]")
_BROKEN_WORD = regex.compile(r"(?<=[\p{L}\p{M}\p{Co}])[-⸗¬\u00ad\u2010]\n(?=[\p{L}\p{Co}])")
_SWITCHES = ("drop_private_use", "collapse_spaces", "lower_case", "fold_diacritics", "join_hyphenated")
_KEYS: KnownKeys = {
    **dict.fromkeys(_SWITCHES, bool),
    "verbatim": bool,
    "extends": str,
    "replace": dict,
    "tokeniser": ("unicode", "prima"),
    "unlisted_regions": ("append", "skip"),
}
_MAX_PASSES = 32


@dataclass(frozen=True)
class Profile:
    """Rules to apply to both texts. Without any, only the Unicode form is unified, to NFC."""

    name: str = "raw"
    replacements: Mapping[str, str] = field(default_factory=dict)
    drop_private_use: bool = False
    collapse_spaces: bool = False
    lower_case: bool = False
    fold_diacritics: bool = False
    join_hyphenated: bool = False
    #: How text is cut into words: "unicode" or "prima".
    tokeniser: str = "unicode"
    #: What to do with regions that a page's reading order omits: "append" or "skip".
    unlisted_regions: str = "append"
    #: Whether to take PAGE's region texts and ALTO's strings as they stand, stray spaces included.
    verbatim: bool = False

    def normalise(self, text: str) -> str:
        """Apply the rules until the text stops changing, so that a second call changes nothing."""
        text = _nfc(text)
        longest = _MAX_PASSES * len(text)
        for _ in range(_MAX_PASSES):
            previous, text = text, self._apply(text)
            if text == previous:
                return text
            if len(previous) > longest:
                break
        raise UsageError(f"the replacements of profile {self.name!r} undo or feed each other")

    def dropped_characters(self, text: str) -> list[str]:
        """The private-use characters that `normalise` deletes for want of a replacement."""
        if not self.drop_private_use:
            return []
        return [found for found in _PRIVATE_USE.findall(text) if found not in self.replacements]

    def _apply(self, text: str) -> str:
        if self.replacements:
            text = self._sources.sub(lambda match: self.replacements[match[0]], text)
        if self.drop_private_use:
            text = _PRIVATE_USE.sub("", text)
        if self.lower_case:
            text = text.lower()
        if self.fold_diacritics:
            text = fold_diacritics(text)
        if self.collapse_spaces:
            lines = (" ".join(line.split()) for line in text.split("\n"))
            text = "\n".join(filter(None, lines))
        if self.join_hyphenated:
            text = _BROKEN_WORD.sub("", text)
        return _nfc(text)

    @cached_property
    def _sources(self) -> regex.Pattern[str]:
        sources = sorted(self.replacements, key=len, reverse=True)
        longer = [regex.escape(source) for source in sources if len(source) > 1]
        single = "".join(regex.escape(source, special_only=False) for source in sources if len(source) == 1)
        return regex.compile("|".join([*longer, f"[{single}]"] if single else longer))


RAW = Profile()


def fold_diacritics(text: str) -> str:
    return text if text.isascii() else _nfc(_DIACRITICS.sub("", unicodedata.normalize("NFD", text)))


def profile_names() -> list[str]:
    return [RAW.name, *sorted(path.stem for path in _BUILT_IN.glob("*.toml"))]


def load_profile(source: str | PathLike[str]) -> Profile:
    """A built-in profile by its name, or a user's from a TOML file."""
    return _load(str(source), Path(), ())


@cache
def built_in_profile(name: str) -> Profile:
    return load_profile(name)


def _load(source: str, folder: Path, extended_by: tuple[Path, ...]) -> Profile:
    if source == RAW.name:
        return RAW
    path = _BUILT_IN / f"{source}.toml" if source in profile_names() else folder / source
    if not isfile(path):  # noqa: PTH113 (`Path.is_file` raises for too long a name)
        advice = f"Give a TOML file or one of: {', '.join(profile_names())}."
        raise UsageError(f"there is no profile {source!r}", extended_by[-1] if extended_by else None, advice)
    if path.resolve() in extended_by:
        raise InputError("extends itself", path, "Change its 'extends' line.")
    settings = read_toml(path)
    check_keys(settings, _KEYS, path)
    base = _load(settings.pop("extends", RAW.name), path.parent, (*extended_by, path.resolve()))
    replacements = {**base.replacements, **_checked_replacements(settings.pop("replace", {}), path)}
    name = path.stem if path.parent == _BUILT_IN else path.name
    return replace(base, name=name, replacements=replacements, **settings)


def _checked_replacements(table: Mapping[str, object], path: Path) -> dict[str, str]:
    replacements = {}
    for source, target in table.items():
        if not source or not isinstance(target, str):
            advice = 'Write each rule under [replace] as "from" = "to", and the other settings above it.'
            raise InputError(f"the replacement for {source!r} is not a pair of texts", path, advice)
        if source != target and source in target:
            advice = "Rules repeat until nothing changes, so a result cannot contain its source."
            raise InputError(f"{source!r} = {target!r} would never end", path, advice)
        replacements[_nfc(source)] = _nfc(target)
    return replacements


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
