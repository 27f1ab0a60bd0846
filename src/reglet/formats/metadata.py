"""Notices and settings as plain strings, for ALTO and hOCR, which have no structure for them."""

import json
import re
from collections.abc import Sequence

from reglet.page import Notice, Provenance

_STORED = re.compile(r"notice (\S+)(?: \[(.*?)\])?: (.*)", re.DOTALL)


def notice_as_text(notice: Notice) -> str:
    element = f" [{notice.element_id}]" if notice.element_id else ""
    return f"notice {notice.code}{element}: {notice.message}"


def notices_from_text(texts: Sequence[str]) -> list[Notice]:
    matches = (_STORED.fullmatch(text) for text in texts)
    return [Notice(match[1], match[3], match[2], stored=True) for match in matches if match]


def settings_as_json(provenance: Provenance) -> str:
    return json.dumps({"models": provenance.models, "settings": provenance.settings}, ensure_ascii=False)


def settings_from_json(text: str) -> tuple[dict[str, str], dict[str, str]]:
    """The model hashes and the settings. Other producers write free text."""
    try:
        stored = json.loads(text)
        models, settings = (
            {str(k): str(v) for k, v in stored[part].items()} for part in ("models", "settings")
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}, {}
    return models, settings
