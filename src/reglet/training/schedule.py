"""How long and how hard to train, and when to stop."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

_MANY_LINES = 1_000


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
    #: How much faster the last layer learns, where new characters start from nothing.
    head_boost: float = 1.0


class Start(Enum):
    SCRATCH = auto()
    #: A model that already reads most of the lines' letters, and one that must learn another script or task.
    FAMILIAR = auto()
    FOREIGN = auto()


def plan_training(count: int, start: Start, *, augment: bool = True, epochs: float | None = None) -> Plan:
    if start is Start.SCRATCH:
        lines = min(max(30 * count, 6_000), 2_000_000)
        plan = Plan(lines, min(14_000, max(3_000, 3 * count)), 0.02, 0.0025, False, augment)
    else:
        # More lines bear more change, and need fewer passes.
        growth = math.sqrt(max(count, 15) / 60)
        lines, columns = max(round(2_400 * growth), 4 * count), min(14_000, max(3_000, round(2_000 * growth)))
        plan = Plan(lines, columns, 0.008, 0.001, True, augment)
        if count < _MANY_LINES:
            # On small batches Muon takes a third of the time, and gains nothing.
            rate = 0.0002 * max(1, growth) if start is Start.FAMILIAR else 0.001
            plan = replace(plan, muon_rate=0.0, adam_rate=rate, head_boost=0.002 / rate)
    return replace(plan, lines=round(epochs * count)) if epochs else plan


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
