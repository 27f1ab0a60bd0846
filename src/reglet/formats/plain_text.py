"""Plain text: one printed line per line, in UTF-8."""

from unicodedata import normalize

from reglet.page import Line, OrderGroup, Page, Region


def read_text(text: str) -> Page:
    # Files that were joined with `cat` or `copy` carry byte-order marks in the middle too.
    rows = (row.strip() for row in normalize("NFC", text.replace("\ufeff", "")).splitlines())
    lines = [Line(f"ln{number}", (), row) for number, row in enumerate(rows, 1) if row]
    if not lines:
        return Page("", 0, 0)
    return Page("", 0, 0, regions=[Region("rg1", (), lines=lines)], order=OrderGroup(["rg1"]))


def write_text(page: Page) -> bytes:
    text = page.text
    return f"{text}\n".encode(errors="replace") if text else b""
