"""Corrector files: a ZIP of JSON, text and arrays of floats. Nothing in one is executed or unpickled."""

import json
import math
import sys
import zipfile
from array import array
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_args

from reglet.archive import opened_archive, write_archive
from reglet.correction.corrector import Corrector, Knowledge, Trial
from reglet.correction.language_model import LanguageModel
from reglet.correction.lexicon import Dictionary, Lexicon
from reglet.correction.likeness import Material
from reglet.correction.rules import WIDTHS, Rules, Table
from reglet.correction.settings import Method, Settings
from reglet.version import __version__

_TASK = "correction"
# Training text has all its white space made plain, so no n-gram holds a tab.
_BETWEEN_GRAMS = "\t"

Figures = TypeVar("Figures", Settings, Trial, Material)


def write_corrector(path: str | PathLike[str], corrector: Corrector) -> None:
    rules, language, lexicon = (getattr(corrector.knowledge, part.name) for part in fields(Knowledge))
    card = {
        "task": _TASK,
        "made_by": f"Reglet {__version__}",
        "training_lines": corrector.training_lines,
        "helps": corrector.trial.helps,
        "settings": asdict(corrector.settings),
        "trial": asdict(corrector.trial),
        "material": asdict(corrector.material),
        "dictionaries": len(lexicon.dictionaries),
    }
    members = {
        "rules.json": json.dumps(
            [list(table.items()) for table in rules.tables], ensure_ascii=False
        ).encode(),
        "words.txt": "\n".join(sorted(lexicon.words)).encode(),
        **language_members(language),
    }
    for number, dictionary in enumerate(lexicon.dictionaries):
        members |= {
            f"dictionary-{number}.aff": dictionary.affixes,
            f"dictionary-{number}.dic": dictionary.stems,
        }
    write_archive(Path(path), card, members, compress=True)


def read_corrector(path: str | PathLike[str]) -> Corrector:
    with opened_archive(Path(path), _TASK) as (card, archive):
        return _corrector(card, archive)


def language_members(language: LanguageModel) -> dict[str, bytes]:
    members = {}
    for name, costs in (("costs", language.costs), ("backoffs", language.backoffs)):
        members[f"{name}.txt"] = _BETWEEN_GRAMS.join(costs).encode()
        members[f"{name}.float32"] = _little_endian(array("f", costs.values())).tobytes()
    return members


def stored_language(archive: zipfile.ZipFile) -> LanguageModel:
    return LanguageModel(_costs(archive, "costs"), _costs(archive, "backoffs"))


def _corrector(card: dict[str, Any], archive: zipfile.ZipFile) -> Corrector:
    language = stored_language(archive)
    rules = Rules([_table(rows) for rows in json.loads(archive.read("rules.json"))])
    settings = _figures(Settings, card["settings"])
    if "" not in language.costs or len(rules.tables) != len(WIDTHS):
        raise ValueError("a table is missing")
    if settings.method not in get_args(Method) or settings.threshold < 1:
        raise ValueError("its settings are unknown")
    dictionaries = [
        Dictionary(archive.read(f"dictionary-{number}.aff"), archive.read(f"dictionary-{number}.dic"))
        for number in range(card["dictionaries"])
    ]
    knowledge = Knowledge(rules, language, Lexicon(archive.read("words.txt").decode().split(), dictionaries))
    trial, material = _figures(Trial, card["trial"]), _figures(Material, card["material"])
    return Corrector(knowledge, settings, trial, material, int(card["training_lines"]))


def _figures(kind: type[Figures], values: dict[str, Any]) -> Figures:
    if not all(name == "method" or math.isfinite(value) for name, value in values.items()):
        raise ValueError("a figure is not finite")
    if kind is Trial and any(value < 0 for name, value in values.items() if name != "correction_rate"):
        raise ValueError("a count is negative")
    return kind(**values)


def _table(rows: list[tuple[list[str], dict[str, int]]]) -> Table:
    if any(min(labels.values()) < 1 for _, labels in rows):
        raise ValueError("a rule was never seen")
    return {tuple(context): labels for context, labels in rows}


def _costs(archive: zipfile.ZipFile, name: str) -> dict[str, float]:
    values = _little_endian(array("f", archive.read(f"{name}.float32")))
    if not math.isfinite(sum(values)):
        raise ValueError("a cost is not finite")
    return dict(zip(archive.read(f"{name}.txt").decode().split(_BETWEEN_GRAMS), values, strict=True))


def _little_endian(values: "array[float]") -> "array[float]":
    if sys.byteorder == "big":
        values.byteswap()
    return values
