"""The report that goes to the vendor: one HTML file without scripts, fit to print."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path

from reglet.auditing.output import wording
from reglet.auditing.output.drawing import drawn_page
from reglet.auditing.output.wording import percent
from reglet.auditing.results import Audit, PageResult, Verdict
from reglet.evaluation.output.markup import Element, document, table, tag
from reglet.evaluation.output.target import HTML_SUFFIXES, write_output
from reglet.text.wording import counted
from reglet.version import __version__

STYLE = Path(__file__).with_name("audit.css")
_VERDICTS = {Verdict.ACCEPT: "Accepted", Verdict.REJECT: "Rejected", Verdict.INCONCLUSIVE: "Inconclusive"}
_KINDS = {"error": ("span.worse", "Fault"), "warning": ("span", "Note"), "failure": ("span", "Not audited")}
_METHOD = (
    "Word accuracy is the number of right words, divided by the delivered words and those that the delivery "
    "lacks. Capitals and diacritics count. Letter forms, such as the long s, and reading order do not.",
    "No ground truth was used. Each word's chance of being right is estimated from word lists, from letter "
    "statistics and, where there is a scan, from an independent second reading whose own errors are allowed "
    "for. The delivery's confidence values cannot raise the overall figure.",
    "The interval covers the estimator's own error and that of any sampling. A delivery is accepted if the "
    "whole interval reaches the target. It is rejected if the whole interval is below it, "
    "or if files are faulty.",
)


def write_html(
    audit: Audit,
    path: str | PathLike[str],
    details: int = 50,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Every estimated page is listed. The `details` with most missed text are drawn on their scans."""
    sections = {
        "Files": _problems(audit),
        "Missed and illegible text": _drawings(audit, details, progress),
        "Pages": _pages(audit),
        "Articles": _articles(audit),
        "Uses": _uses(audit),
        "Method": (tag("p", paragraph) for paragraph in _METHOD),
    }
    parts = {title: content for title, section in sections.items() if (content := list(section))}
    title = f"OCR audit: {audit.findings.delivery.name}"
    main = tag(
        "main",
        tag("h1", title),
        tag("p.note", wording.extent(audit)),
        *_overview(audit),
        *(tag("section", tag("h2", name), *own, id=name.split()[0]) for name, own in parts.items()),
        tag(
            "footer.note", f"Made by Reglet {__version__}. Digest of the text: {audit.findings.digest[:16]}."
        ),
    )
    links = tag("nav", *(tag("a", name, href=f"#{name.split()[0]}") for name in parts))
    write_output((), path, HTML_SUFFIXES, document(title, tag("body", links, main), STYLE))


def _overview(audit: Audit) -> Iterator[Element]:
    has_verdict = audit.target is not None or audit.verdict is Verdict.REJECT
    heading = _VERDICTS[audit.verdict] if has_verdict else "No verdict"
    yield tag(f"p.verdict.{audit.verdict}", tag("strong", heading), audit.reason)
    cards = [
        (f"Estimated {wording.measure(audit)}", percent(audit.word_accuracy), wording.span(audit.interval))
    ]
    if check := audit.human_check:
        share = percent(check.right / check.words if check.words else None)
        cards.insert(
            0, (f"{check.words:,} words checked by a person (decisive)", share, wording.span(check.interval))
        )
    among = f"among {counted(len(audit.pages), 'page')}"
    cards += [(label, f"{count:,}", among) for label, count in wording.counts(audit).items()]
    yield tag(
        "div.cards", *(tag("div", tag("span", a), tag("strong", b), tag("small", c)) for a, b, c in cards)
    )


def _problems(audit: Audit) -> Iterator[Element]:
    if not audit.problems:
        yield tag("p", "No fault was found in the files.")
        return
    rows = ((problem.file, tag(*_KINDS[problem.severity]), problem.message) for problem in audit.problems)
    yield tag("div.prose", table(["File", "", "Finding"], rows))


def _drawings(audit: Audit, details: int, progress: Callable[[int, int], None] | None) -> Iterator[Element]:
    marked = [
        page for page in audit.pages if page.findings.scan and (page.missed_lines or page.findings.illegible)
    ]
    marked.sort(key=lambda page: -sum(len(missed.text) for missed in page.findings.missed))
    if marked:
        some = f" These are the worst {details:,} of {len(marked):,} pages." * (len(marked) > details)
        yield tag(
            "p.note",
            "Red boxes show printed text that the delivery lacks, quoted as a machine reads it. "
            f"Dashed boxes show zones that appear illegible.{some}",
        )
    for done, page in enumerate(marked[:details], 1):
        yield drawn_page(page)
        if progress:
            progress(done, min(details, len(marked)))


def _pages(audit: Audit) -> Iterator[Element]:
    yield tag("p.note", "Ranked by the number of words that reading the page again would put right.")
    header = ["Page", "Words", "Accuracy", "Missed lines", "Missed words", "Gain in words", "Flags"]
    yield table(header, map(_page_row, sorted(audit.pages, key=lambda page: -page.reread_gain)))


def _page_row(page: PageResult) -> list[Element | str]:
    flags = {
        "no usable file": page.findings.is_broken,
        "not for indexing": page.below_indexing,
        "poor for search": page.below_search,
        "illegible zone": page.findings.illegible,
    }
    is_compared = page.findings.basis == "second reading"
    missed = [
        f"{count:,}" if is_compared else percent(None) for count in (page.missed_lines, page.missed_words)
    ]
    raised = tag("span.flags", ", ".join(flag for flag, holds in flags.items() if holds))
    return [
        page.name,
        f"{page.words:,}",
        percent(page.word_accuracy),
        *missed,
        f"{page.reread_gain:,}",
        raised,
    ]


def _articles(audit: Audit) -> Iterator[Element]:
    if articles := sorted(audit.articles, key=lambda article: article.word_accuracy or 0):
        rows = (
            (
                tag("span", a.label, " ", tag("small", a.id)),
                ", ".join(a.pages),
                f"{a.words:,}",
                percent(a.word_accuracy),
            )
            for a in articles
        )
        yield table(["Article", "Pages", "Words", "Accuracy"], rows)


def _uses(audit: Audit) -> Iterator[Element]:
    yield tag(
        "p.note",
        "What counts depends on what the text is for. After the Bibliothèque nationale de France: indexing "
        "ignores diacritics, numbers and stop words, and an illegible zone fails a page of an e-book.",
    )
    yield tag(
        "div.short", table(["Use", "Accuracy"], ((name, percent(rate)) for name, rate in audit.uses.items()))
    )
