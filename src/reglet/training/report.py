"""What a training did."""

from dataclasses import dataclass, field
from pathlib import Path

from reglet.model_file import ModelFile
from reglet.training.collecting import Remark
from reglet.version import __version__


@dataclass
class TrainingReport:
    model: Path
    #: How many lines (pages, for layout) are in use, and on how many `before` and `after` are measured.
    used: int
    held_out: int
    #: The error of the model that training started from, if any, and of the new one.
    before: float | None
    after: float
    #: What the error is: "CER", "coWER" or "line error".
    measure: str = "CER"
    added_characters: str = ""
    left_out: list[Remark] = field(default_factory=list)
    #: Lines that were used, but that the new model reads quite differently.
    suspects: list[Remark] = field(default_factory=list)
    lines_seen: int = 0
    resumed: bool = False

    @property
    def is_better(self) -> bool:
        return self.before is None or self.after < self.before

    def for_card(self, base: ModelFile | None, seed: int) -> dict[str, object]:
        """What a model's card says of its training. It holds no text and no path, as models are shared."""
        training = {
            "used": self.used,
            "held_out": self.held_out,
            "seed": seed,
            "lines_seen": self.lines_seen,
            "measure": self.measure,
        }
        training |= {"before": self.before, "after": self.after, "base_sha256": base and base.sha256}
        return {"made_by": f"Reglet {__version__}", "training": training}
