"""Which characters a ground truth uses, before and after it is regularised."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from reglet.text.graphemes import graphemes
from reglet.text.scripts import SCRIPTS, script_of

_RARE = 2
# Letters of one of these scripts among so many more of another are probably look-alikes typed by mistake.
_STRAY_SHARE = 0.002
_REMARKS = {
    "Co": "private use",
    "Cc": "invisible",
    "Cf": "invisible",
    "Cn": "unassigned",
    "Zs": "unusual space",
}


@dataclass(frozen=True)
class Entry:
    character: str
    code_points: str
    name: str
    before: int
    after: int
    #: Why it deserves a look, if it does.
    remark: str
    #: The first file that has it.
    file: Path


@dataclass
class Alphabet:
    before: Counter[str] = field(default_factory=Counter)
    after: Counter[str] = field(default_factory=Counter)
    first_seen: dict[str, Path] = field(default_factory=dict)

    def add(self, file: Path, before: Iterable[str], after: Iterable[str]) -> None:
        for total, lines in ((self.before, before), (self.after, after)):
            counts = Counter(unit for line in lines for unit in graphemes(line))
            total.update(counts)
            for unit in counts:
                self.first_seen.setdefault(unit, file)

    def entries(self) -> list[Entry]:
        scripts: Counter[str] = Counter()
        for unit, count in self.after.items():
            scripts[script_of(unit)] += count
        strays = {name for name in SCRIPTS if scripts[name] < _STRAY_SHARE * scripts.total()}
        return [
            Entry(
                unit,
                " ".join(f"U+{ord(character):04X}" for character in unit),
                " + ".join(unicodedata.name(character, "no name") for character in unit).lower(),
                self.before[unit],
                self.after[unit],
                self._remark(unit, strays),
                file,
            )
            for unit, file in sorted(self.first_seen.items())
        ]

    def _remark(self, unit: str, stray_scripts: set[str]) -> str:
        if not self.after[unit] or unit == " ":
            return ""
        for character in unit:
            if remark := _REMARKS.get(unicodedata.category(character)):
                return "mark without a letter" if character == " " else remark
        if script_of(unit) in stray_scripts:
            return "other script"
        return "rare" if self.after[unit] <= _RARE else ""
