"""Fitting one recogniser to a user's lines: augmented lines first, then the real ones alone."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from reglet.training.optimiser import Optimiser
from reglet.training.recogniser_net import RecogniserNet
from reglet.training.recogniser_training import Learner, batches, error_rate, read_sample
from reglet.training.samples import LineSample
from reglet.training.schedule import EarlyStopping, Plan

#: A round ends with a check. The last ones are the second step.
AUGMENTED_ROUNDS, ROUNDS = 12, 13


class Fitting:
    """Each round draws from its own seed, so a training that was stopped ends as if it had not been."""

    def __init__(self, network: RecogniserNet, alphabet: str, plan: Plan, seed: int) -> None:
        self.network, self._alphabet, self._plan, self._seed = network, alphabet, plan, seed
        optimiser = Optimiser(network, plan.muon_rate, plan.adam_rate, plan.head_boost)
        self._learner = Learner(network, alphabet, optimiser, keep_statistics=plan.keep_statistics)
        self._stopping = EarlyStopping()
        self._best = copy.deepcopy(network.state_dict())
        self.round = 0
        self.lines_seen = 0

    def run_round(
        self, training: Sequence[LineSample], checking: Sequence[LineSample], advance: Callable[[float], None]
    ) -> float:
        """Train for a round, telling `advance` the share of all rounds that is done. Returns the error."""
        plan, is_first_step = self._plan, self.round < AUGMENTED_ROUNDS
        quota, seen = max(1, plan.lines // AUGMENTED_ROUNDS), 0
        rng = random.Random(f"{self._seed} {self.round}")
        for batch in batches(training, rng, plan.columns, augment=plan.augment and is_first_step):
            seen += len(batch[1])
            done = (self.round + min(1, seen / quota)) / ROUNDS
            self._learner.learn(batch, done, plan.columns)
            advance(done)
            if seen >= quota:
                break
        self.lines_seen += seen
        self.round += 1
        error = error_rate([read_sample(self.network, self._alphabet, line) for line in checking], checking)
        self._judge(error, sum(len(line.text) for line in checking))
        return error

    def _judge(self, error: float, characters: int) -> None:
        self._stopping.improves(error)
        # A few lines cannot tell close networks apart, and then the longer trained is the better bet.
        least = self._stopping.least_error
        is_worse = error > least + 2 * (max(least * characters, 1)) ** 0.5 / characters
        if not is_worse:
            self._best = copy.deepcopy(self.network.state_dict())
        if self._stopping.is_due and self.round < AUGMENTED_ROUNDS and (is_worse or not error):
            self.round = AUGMENTED_ROUNDS
        if self.round >= AUGMENTED_ROUNDS:
            self.network.load_state_dict(self._best)

    def state_dict(self) -> dict[str, Any]:
        if self.round == ROUNDS:
            return {"counts": (self.round, self.lines_seen), "network": self._best}
        return {
            "counts": (self.round, self.lines_seen),
            "network": self.network.state_dict(),
            "best": self._best,
            "optimiser": self._learner.optimiser.state_dict(),
            "usual_loss": self._learner.usual_loss,
            "stopping": asdict(self._stopping),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.round, self.lines_seen = state["counts"]
        self.network.load_state_dict(state["network"])
        if self.round < ROUNDS:
            self._best, self._learner.usual_loss = state["best"], state["usual_loss"]
            self._learner.optimiser.load_state_dict(state["optimiser"])
            self._stopping = EarlyStopping(**state["stopping"])
