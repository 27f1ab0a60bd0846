"""The shipped models' cards."""

import tomllib
from pathlib import Path

from recipes.sources import sources
from reglet.version import __version__


def shipped_card(task: str, /, **measured: object) -> dict[str, object]:
    # Composed pages are made of the sources' lines, so layout rests on those too.
    used = sources("lines", "pages", "text", *(["regions"] if task not in ("upscaling", "ngrams") else []))
    credits = (
        f"github.com/{source.repository}: {source.credit}; licence: {source.licence}" for source in used
    )
    stated = tomllib.loads(Path(__file__).with_name("cards.toml").read_text("utf-8"))[task]
    return {"made_by": f"Reglet {__version__}", **stated, **measured, "sources": list(dict.fromkeys(credits))}
