"""Telling stains, ornaments and the facing page's edge from text."""

from reglet.page import Line, Notice, Page


def set_noise_aside(page: Page) -> None:
    """Empty the lines that hold no text. Each keeps its place, and a notice keeps what was read."""
    for region in page.regions:
        for line in region.lines:
            if not line.text:
                page.notices.append(Notice("unread-line", "A line was found, but no text in it.", line.id))
            elif _is_noise(line, is_alone=len(region.lines) < 3):
                message = f"A line is probably no text and was left empty. It read: {line.text}"
                page.notices.append(Notice("noise-line", message, line.id))
                line.text, line.words = "", []


def _is_noise(line: Line, *, is_alone: bool) -> bool:
    return is_alone and (line.confidence or 0) < 0.55
