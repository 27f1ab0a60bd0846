"""How long and how hard to train, and when to stop."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    #: The most lines to see in the first step.
    lines: int
    #: Strip columns in a batch.
    columns: int
    muon_rate: float
    adam_rate: float
    keep_statistics: bool
    augment: bool = True


def plan_training(count: int, *, pretrained: bool, augment: bool = True, epochs: float | None = None) -> Plan:
    if not pretrained:
        lines = min(max(30 * count, 6_000), 2_000_000)
        columns = min(14_000, max(3_000, 3 * count))
        return Plan(round(epochs * count) if epochs else lines, columns, 0.02, 0.0025, False, augment)
    # More lines bear more change, and need fewer passes.
    growth = math.sqrt(max(count, 15) / 60)
    lines = max(round(2_400 * growth), 4 * count)
    columns = min(14_000, max(3_000, round(2_000 * growth)))
    # On small batches Muon takes a third of the time, and gains nothing.
    muon_rate = 0.008 if count >= 1_000 else 0.0
    return Plan(round(epochs * count) if epochs else lines, columns, muon_rate, 0.001, True, augment)


@dataclass
class EarlyStopping:
    """Stops after some checks in a row without strict improvement."""

    patience: int = 5
    least_error: float = math.inf
    waited: int = 0

    def improves(self, error: float) -> bool:
        is_better = error < self.least_error
        self.least_error, self.waited = (error, 0) if is_better else (self.least_error, self.waited + 1)
        return is_better

    @property
    def is_due(self) -> bool:
        return self.waited >= self.patience
