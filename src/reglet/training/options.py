"""What a user may choose about a training."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reglet.errors import UsageError

#: Called with the share of the work that is done, and the latest error on held-out lines.
Progress = Callable[[float, float | None], None]


@dataclass(frozen=True)
class Options:
    #: The model to go on from. None is the shipped one.
    base: Path | None = None
    from_scratch: bool = False
    #: So many networks, each checked on another part of the lines, which then vote.
    folds: int = 1
    #: The most passes over the lines. None chooses by their number.
    epochs: float | None = None
    augment: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.base and self.from_scratch:
            raise UsageError("training cannot start both from a model and from scratch", advice="Choose one.")
        if self.folds < 1 or (self.epochs is not None and not self.epochs > 0):
            raise UsageError("folds and epochs must be above 0")
