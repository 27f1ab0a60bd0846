"""The names, directions and ranges of the figures."""

from math import inf

TEXT_LABELS = {
    "cer": "Character error rate",
    "character_accuracy": "Character accuracy (Rice)",
    "accuracy_rate": "Accuracy rate (Drobac)",
    "flexible_accuracy": "Flexible character accuracy",
    "wer": "Word error rate",
    "word_accuracy": "Word accuracy",
    "bag_index_success": "Bag of Words, by index",
    "bag_index_miss": "Distinct words missed",
    "bag_index_false_detection": "Distinct words falsely found",
    "bag_count_success": "Bag of Words, by count",
    "bag_count_miss": "Occurrences missed",
    "bag_count_false_detection": "Occurrences falsely found",
    "bag_precision": "Word precision",
    "bag_recall": "Word recall",
    "bag_f_measure": "Word F-measure",
}
LAYOUT_ERROR_LABELS = {
    "merge": "Merge",
    "split": "Split",
    "miss": "Miss",
    "partial_miss": "Partial miss",
    "misclassification": "Misclassification",
    "false_detection": "False detection",
}
_OPEN_ERRORS = {"cer", "wer", *LAYOUT_ERROR_LABELS}
_BOUNDS = {
    **dict.fromkeys(_OPEN_ERRORS, (0.0, inf)),
    **dict.fromkeys(("character_accuracy", "word_accuracy"), (-inf, 1.0)),
    "e1": (-inf, inf),
}


def bounds(rate: str) -> tuple[float, float]:
    return _BOUNDS.get(rate, (0.0, 1.0))


def lower_is_better(measure: str) -> bool:
    rate = measure.rpartition(".")[2]
    return rate in _OPEN_ERRORS or rate.endswith(("_miss", "_false_detection"))
