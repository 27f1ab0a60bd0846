"""Scenario profiles: how much each error and each type of region matters to one use of the pages."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from reglet.errors import InputError, UsageError
from reglet.evaluation.layout.counts import ErrorClass, ErrorType, RegionType
from reglet.formats.labels import PAGE_REGIONS, TEXT_ROLES
from reglet.page import RegionKind
from reglet.text.settings_file import read_toml

SCENARIOS = ("keyword-search", "phrase-search", "content-structure", "print-on-demand", "image-retrieval")
WEIGHTS_NOTE = (
    "The weights of the five shipped scenarios are Reglet's own. Europeana Newspapers ranked the errors "
    "in words only, so these scores cannot be compared with that project's."
)
_MAX_WEIGHT = 10
_ERROR_NAMES = (
    "miss",
    "partial_miss",
    "merge",
    "allowable_merge",
    "split",
    "allowable_split",
    "false_detection",
    "wrong_type",
    "wrong_text_subtype",
    "wrong_picture_type",
)
_SUBTYPES = [name.lower() for name in (*TEXT_ROLES, *(sub for _, sub in PAGE_REGIONS.values())) if name]
_WITHIN_KIND = {RegionKind.TEXT: "wrong_text_subtype", RegionKind.PICTURE: "wrong_picture_type"}


@dataclass(frozen=True, slots=True)
class Rule:
    """Another weight for one error, where the types fit. A type fits all its subtypes."""

    error: str
    weight: float
    region: RegionType | None = None
    other: RegionType | None = None

    def fits(self, error: ErrorClass) -> bool:
        return all(
            wanted is None or (actual is not None and wanted in actual.lineage())
            for wanted, actual in ((self.region, error.type), (self.other, error.other))
        )


@dataclass(frozen=True, slots=True)
class Profile:
    """Every weight that is not given is 1."""

    name: str
    title: str
    errors: dict[str, float] = field(default_factory=dict)
    regions: dict[RegionType, float] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
    reading_order: float = 1

    def region_weight(self, region: RegionType) -> float:
        return next((self.regions[type_] for type_ in region.lineage() if type_ in self.regions), 1)

    def weight(self, error: ErrorClass) -> float:
        name = _error_name(error)
        ruled = (rule.weight for rule in reversed(self.rules) if rule.error == name and rule.fits(error))
        return next(ruled, self.errors.get(name, 1)) * self.region_weight(error.type)


EQUAL_WEIGHTS = Profile("equal-weights", "All weights 1")


def _error_name(error: ErrorClass) -> str:
    if error.error is not ErrorType.MISCLASSIFICATION:
        return f"allowable_{error.error}" if error.allowable else error.error.value
    if error.other and error.other.kind is error.type.kind:
        return _WITHIN_KIND.get(error.type.kind, "wrong_type")
    return "wrong_type"


def scenario_path(name: str) -> Path:
    """The file of a shipped scenario, to be copied and edited."""
    if name not in SCENARIOS:
        advice = f"Give the path of a profile file, or one of {', '.join(SCENARIOS)}."
        raise UsageError(f"there is no scenario called {name!r}", advice=advice)
    return Path(__file__).with_name("scenarios") / f"{name}.toml"


def load_profiles(sources: Iterable[str | PathLike[str]] = SCENARIOS) -> list[Profile]:
    """Load several profiles. Reports key them by name, so two may not share one."""
    profiles: dict[str, Profile] = {}
    for source in sources:
        profile = load_profile(source)
        if profiles.setdefault(profile.name, profile) != profile:
            raise UsageError(
                f"another profile is already called {profile.name!r}", source, "Rename the file."
            )
    return list(profiles.values())


def load_profile(source: str | PathLike[str]) -> Profile:
    """Load a shipped scenario by its name, or a TOML file by its path."""
    path = Path(source)
    if isinstance(source, str) and source == path.stem and (source in SCENARIOS or not path.is_file()):
        path = scenario_path(source)
    advice = f"The files in {scenario_path(SCENARIOS[0]).parent} show the form."
    try:
        return _parse(path.stem, read_toml(path))
    except ValueError as error:
        raise InputError(str(error), path, advice) from error


def _parse(name: str, document: dict[str, Any]) -> Profile:
    _table(document, "the top level", ("title", "errors", "regions", "rules"))
    if not document.keys() - {"title"}:
        raise ValueError("sets no weights")
    title = document.get("title") or name
    if not isinstance(title, str):
        raise ValueError("title must be text in quotes")
    errors = {
        key: _weight(value, f"errors.{key}")
        for key, value in _table(
            document.get("errors", {}), "[errors]", (*_ERROR_NAMES, "reading_order")
        ).items()
    }
    regions: dict[RegionType, float] = {}
    for key, value in _table(document.get("regions", {}), "[regions]").items():
        if (type_ := _region_type(key, "[regions]")) in regions:
            raise ValueError(f"[regions] gives {key!r} twice, in two spellings")
        regions[type_] = _weight(value, f"regions.{key}")
    entries = document.get("rules", [])
    if not isinstance(entries, list):
        raise ValueError("each rule must start with [[rules]], in double brackets")
    rules = tuple(_rule(entry, f"rule {number}") for number, entry in enumerate(entries, 1))
    reading_order = errors.pop("reading_order", 1)
    return Profile(name, title, errors, regions, rules, reading_order)


def _rule(entry: object, place: str) -> Rule:
    table = _table(entry, place, ("error", "weight", "region", "other"))
    if missing := sorted({"error", "weight"} - table.keys()):
        raise ValueError(f"{place} lacks {' and '.join(missing)}")
    error = _known(str(table["error"]), _ERROR_NAMES, place)
    region, other = (
        _region_type(str(table[key]), place) if key in table else None for key in ("region", "other")
    )
    if other and "merge" not in error and not error.startswith("wrong"):
        raise ValueError(f"{place} gives 'other', which only merges and wrong types have")
    return Rule(error, _weight(table["weight"], f"the weight of {place}"), region, other)


def _table(value: object, place: str, keys: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{place} must be a table of names and values")
    for key in value if keys else ():
        _known(key, keys, place)
    return value


def _known(name: str, names: Collection[str], place: str) -> str:
    if name not in names:
        close = difflib.get_close_matches(name.lower(), names, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"expected one of {', '.join(names)}"
        raise ValueError(f"{place} has the unknown name {name!r} ({hint})")
    return name


def _weight(value: object, place: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _MAX_WEIGHT:
        raise ValueError(f"{place} must be a number from 0 to {_MAX_WEIGHT}, not {value!r}")
    return float(value)


def _region_type(name: str, place: str) -> RegionType:
    kind, *finer = name.split(":")
    type_ = RegionType.named(RegionKind(_known(kind.strip(), [k.value for k in RegionKind], place)), *finer)
    # Projects have subtypes of their own, such as "heading2", so only a slip of a letter or so is refused.
    subtype = (type_.subtype or "").partition(":")[0]
    if subtype[-1:].isalpha() and difflib.get_close_matches(subtype, _SUBTYPES, cutoff=0.9):
        _known(subtype, _SUBTYPES, place)
    return type_
