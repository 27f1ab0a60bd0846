"""Everything that an evaluation found, for programs."""

import json
from collections.abc import Mapping
from typing import Any

from reglet.evaluation.counts import Counts
from reglet.evaluation.results import Estimates, Evaluation, Family, PageScore, Workflow
from reglet.evaluation.settings import VARIANTS, Settings
from reglet.version import __version__


def to_json(evaluation: Evaluation) -> str:
    """Rates are fractions. One without a value is null, never Infinity."""
    settings = evaluation.settings
    document = {
        "cer": evaluation.cer,
        "wer": evaluation.wer,
        "version": __version__,
        "settings": {
            "headline": settings.headline,
            "profile": settings.profile.name,
            "quick": settings.quick,
            "flexible": settings.flexible,
            "uses": {
                name: vars(use) | {"weights": use.weights._asdict()} for name, use in settings.uses.items()
            },
            "scenarios": [scenario.name for scenario in settings.scenarios],
        },
        "notices": evaluation.notices,
        "failures": [{"name": name, "error": str(error)} for name, error in evaluation.failures],
        "comparisons": [
            vars(comparison) | {"differences": _estimates(comparison.differences)}
            for comparison in evaluation.comparisons
        ],
        "workflows": [_workflow(workflow, evaluation) for workflow in evaluation.workflows],
    }
    return json.dumps(document, allow_nan=False)


def _workflow(workflow: Workflow, evaluation: Evaluation) -> dict[str, Any]:
    settings = evaluation.settings
    return {
        "name": workflow.name,
        **{rate: workflow.measures[f"{settings.headline}.{rate}"].value for rate in ("cer", "wer")},
        "missing": workflow.missing,
        "unpaired": list(map(str, workflow.unpaired)),
        "measures": _estimates(workflow.measures),
        "searchable_pages": workflow.searchable._asdict(),
        "counts": _text_counts(workflow.counts),
        "layout": _layout(workflow, settings),
        "groups": [vars(group) | {"measures": _estimates(group.measures)} for group in workflow.groups],
        "confusions": {
            variant: [
                {"truth": truth, "result": found, "count": n} for (truth, found), n in counts.most_common()
            ]
            for variant, counts in workflow.confusions.items()
        },
        "pages": [_page(page, evaluation) for page in workflow.pages],
    }


def _page(page: PageScore, evaluation: Evaluation) -> dict[str, Any]:
    rates = page.rates()
    return {
        "name": page.name,
        **{rate: rates[f"{evaluation.settings.headline}.{rate}"] for rate in ("cer", "wer")},
        "truth": str(page.truth),
        "result": page.result and str(page.result),
        "scan": page.scan and str(page.scan),
        "metadata": evaluation.metadata[page.name],
        "illegible_zones": page.illegible_zones,
        "illegible_share": page.illegible_share,
        "notices": page.notices,
        "measures": rates,
        "counts": _text_counts(page.counts),
    }


def _estimates(estimates: Estimates) -> dict[str, Any]:
    return {name: estimate._asdict() for name, estimate in estimates.items()}


def _text_counts(families: Mapping[Family, Counts]) -> dict[str, Any]:
    return {
        ".".join(family): vars(counts)
        for family, counts in families.items()
        if family.scope.startswith(VARIANTS)
    }


def _layout(workflow: Workflow, settings: Settings) -> dict[str, Any] | None:
    if workflow.layout is None:
        return None
    from reglet.evaluation.layout import layout_json

    return layout_json(workflow.layout, settings.scenarios)
