"""From findings to figures, an interval and a verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import hypot, sqrt

from reglet.auditing import results
from reglet.auditing.confidences import weigh_confidences
from reglet.auditing.findings import Findings
from reglet.auditing.results import ArticleResult, Audit, HumanCheck, PageResult, Verdict
from reglet.auditing.scoring import PageScorer, Tally, pooled
from reglet.evaluation.bnf import Use
from reglet.evaluation.intervals import Interval, Z, ratio_interval
from reglet.text.wording import counted


def decide(
    findings: Findings, uses: Mapping[str, Use], use_name: str, target: float | None, check: HumanCheck | None
) -> Audit:
    use, scorers = uses[use_name], [PageScorer(page) for page in findings.pages]
    judged = [scorer for scorer in scorers if scorer.page.basis != "nothing"]
    # The figures of the whole are fixed before the vendor's confidences are looked at.
    tallies = {name: [scorer.tally(each) for scorer in judged] for name, each in uses.items()}
    accuracies = {name: pooled(own).accuracy for name, own in tallies.items()}
    interval = _interval(findings, judged, tallies[use_name])
    if unjudged := [scorer for scorer in scorers if scorer.page.basis == "nothing"]:
        # Their words may be all right or all wrong. A page that failed is taken to be as long as the others.
        known = pooled(tallies[use_name]).words
        unknown = sum(scorer.tally(use).words or known / max(len(judged), 1) for scorer in unjudged)
        share = unknown / (known + unknown) if unknown else 1
        interval = Interval((1 - share) * interval.low, (1 - share) * interval.high + share)
    weigh_confidences(scorers, findings.constants)
    verdict, reason = _verdict(findings, check.interval if check else interval, target)
    return Audit(
        verdict,
        reason,
        target,
        use_name,
        use,
        accuracies[use_name],
        interval,
        accuracies,
        check,
        [_page_result(scorer, use, findings.constants.usual_accuracy) for scorer in scorers],
        _article_results(findings, judged, use),
        findings,
    )


def _interval(findings: Findings, scorers: Sequence[PageScorer], tallies: Sequence[Tally]) -> Interval:
    """The estimator's own error, and that of taking a sample of the pages."""
    whole, constants = pooled(tallies), findings.constants
    if whole.accuracy is None:
        return Interval(0, 1)
    own_error = 0.0
    pages = sum(tally.words > 0 for tally in tallies)
    for basis, margin in (
        ("text", constants.margin_without_scans),
        ("second reading", constants.margin_with_scans),
    ):
        part = pooled(
            tally for scorer, tally in zip(scorers, tallies, strict=True) if scorer.page.basis == basis
        )
        if part.words:
            own_error += Z * margin.of(part.doubt / part.words, pages) * part.words / whole.words
    sampling_error = 0.0
    if unseen := 1 - len(findings.pages) / findings.page_count:
        low, high = ratio_interval([(tally.right, tally.words) for tally in tallies]) or (-1, 1)
        # Student's t in place of the normal quantile. A few long pages among short ones count as few.
        effective_pages = whole.words**2 / sum(tally.words**2 for tally in tallies)
        sampling_error = (high - low) / 2 * sqrt(unseen) * (1 + 1.25 / max(effective_pages - 1, 0.25))
    reach = hypot(own_error, sampling_error)
    return Interval(whole.accuracy - reach, whole.accuracy + reach).clipped(0, 1)


def _verdict(findings: Findings, interval: Interval, target: float | None) -> tuple[Verdict, str]:
    severities = [problem.severity for problem in findings.problems]
    faults = f"The files have {counted(severities.count('error'), 'fault')}." * ("error" in severities)
    if target is not None and interval.high < target:
        return Verdict.REJECT, f"The word accuracy is below the target of {100 * target:g}%. {faults}".strip()
    if faults:
        return Verdict.REJECT, faults
    if target is None:
        return Verdict.INCONCLUSIVE, "No target was given."
    if "failure" in severities:
        return Verdict.INCONCLUSIVE, "Some files could not be audited."
    if interval.low >= target:
        return Verdict.ACCEPT, f"The word accuracy meets the target of {100 * target:g}%."
    return Verdict.INCONCLUSIVE, f"The target of {100 * target:g}% lies within the interval."


def _page_result(scorer: PageScorer, use: Use, usual_accuracy: float) -> PageResult:
    page, counts, plain = scorer.page, scorer.tally(use), scorer.tally()
    if page.basis == "nothing":
        return PageResult(page.name, None, None, round(counts.delivered), 0, 0, False, False, 0, page)
    accuracy = counts.accuracy
    if page.is_broken and accuracy is None:
        accuracy = 0.0
    elif accuracy is None and page.basis == "second reading":
        accuracy = 1.0  # Nothing is printed, and nothing was delivered.
    reachable = usual_accuracy * plain.words if page.own_right is None else page.own_right
    return PageResult(
        page.name,
        accuracy,
        counts.precision,
        round(counts.delivered),
        round(counts.lacking),
        len(page.missed),
        plain.accuracy is not None and plain.accuracy < results.INDEXING_THRESHOLD,
        plain.f_measure is not None and plain.f_measure < results.SEARCH_THRESHOLD,
        max(0, round(reachable - plain.right)),
        page,
    )


def _article_results(findings: Findings, scorers: Sequence[PageScorer], use: Use) -> list[ArticleResult]:
    parts: defaultdict[str, dict[str, Tally]] = defaultdict(dict)
    for scorer in scorers:
        for article in {article for line in scorer.page.lines for article in line.articles}:
            parts[article][scorer.page.name] = scorer.tally(use, article)
    wholes = {article: pooled(own.values()) for article, own in parts.items()}
    return [
        ArticleResult(name, label, list(parts[name]), round(wholes[name].delivered), wholes[name].accuracy)
        for name, label in findings.articles
        if name in wholes
    ]
