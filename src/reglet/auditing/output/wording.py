"""An audit's findings in words, for the terminal and the report alike."""

from collections.abc import Iterator

from reglet.auditing.results import INDEXING_THRESHOLD, SEARCH_THRESHOLD, Audit, Verdict
from reglet.evaluation.intervals import Interval
from reglet.evaluation.output.wording import NO_FIGURE
from reglet.text.wording import counted, printable

_LISTED_PAGES, _LISTED_PROBLEMS = 5, 20


def percent(value: float | None) -> str:
    return NO_FIGURE if value is None else f"{value:.1%}"


def span(interval: Interval) -> str:
    return f"95% interval {percent(interval.low)} to {percent(interval.high)}"


def extent(audit: Audit) -> str:
    total, count = audit.findings.page_count, len(audit.pages)
    compared = sum(page.findings.basis == "second reading" for page in audit.pages)
    pages = counted(total, "page") + (
        f", of which a random {count:,} were estimated" if count < total else ""
    )
    if compared == count:
        return f"{pages}, compared with the scans."
    if compared:
        return f"{pages}: {compared:,} against their scans, the others from their text alone."
    return f"{pages}, from the text alone. Without scans, skipped text cannot be seen."


def measure(audit: Audit) -> str:
    return "word accuracy" + ("" if audit.use_name == "words" else f" for {audit.use_name}")


def next_step(audit: Audit) -> str:
    if audit.verdict is not Verdict.INCONCLUSIVE or audit.target is None:
        return ""
    if audit.human_check:
        return "A new sheet with more words would narrow it."
    return "A person's check of word images (--sheet) can settle it."


def counts(audit: Audit) -> dict[str, int]:
    pages = audit.pages
    can_see_missed = any(page.findings.basis == "second reading" for page in pages)
    return {
        **({"Missed lines": sum(page.missed_lines for page in pages)} if can_see_missed else {}),
        f"Pages under {INDEXING_THRESHOLD:.0%} (not worth indexing)": sum(
            page.below_indexing for page in pages
        ),
        f"Pages under {SEARCH_THRESHOLD:.0%} (poor for search)": sum(page.below_search for page in pages),
        "Illegible zones": sum(len(page.findings.illegible) for page in pages),
    }


def summary(audit: Audit) -> str:
    return "\n".join(map(printable, _summary_lines(audit)))


def _summary_lines(audit: Audit) -> Iterator[str]:
    yield f"{audit.findings.delivery.name}: {extent(audit)}"
    yield f"Estimated {measure(audit)}: {percent(audit.word_accuracy)} ({span(audit.interval)})"
    if check := audit.human_check:
        yield f"Checked by a person: {check.right:,} of {check.words:,} words right ({span(check.interval)})"
    yield from (f"{label}: {count:,}" for label, count in counts(audit).items())
    if articles := [article for article in audit.articles if article.word_accuracy is not None]:
        worst = min(articles, key=lambda article: article.word_accuracy or 0)
        lowest = f"{worst.label or worst.id} ({percent(worst.word_accuracy)})"
        yield f"Articles: {len(articles):,}; lowest: {lowest}"
    if ranked := audit.by_reread_gain()[:_LISTED_PAGES]:
        yield "Rereading would gain most on:"
        for page in ranked:
            yield f"  {page.name}: {counted(page.reread_gain, 'word')} (now {percent(page.word_accuracy)})"
    for problem in audit.problems[:_LISTED_PROBLEMS]:
        yield f"{problem.severity}: {problem.file}: {problem.message}"
    if len(audit.problems) > _LISTED_PROBLEMS:
        yield f"And {len(audit.problems) - _LISTED_PROBLEMS:,} more, which --json and --html list."
    if audit.target is None and audit.verdict is Verdict.INCONCLUSIVE:
        yield "For a verdict, give the contract's rate with --target."
    else:
        yield f"Verdict: {audit.verdict}. {audit.reason} {next_step(audit)}".strip()
