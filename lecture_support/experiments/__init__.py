"""Many-trial runs: parameters and a seed in, numbers out. These are the fast paths."""

from lecture_support.experiments.attack import AttackRuns, attack_accuracies
from lecture_support.experiments.bout import Bout
from lecture_support.experiments.contest import arena
from lecture_support.experiments.counts import (
    ReplicatedRuns,
    replicated_learners,
    rounded_answers,
    rows_to_replicate,
)
from lecture_support.experiments.reuse import boosting_losses, holdout_experiment
from lecture_support.experiments.votes import many_round_vote, weighted_vote

__all__ = [
    "AttackRuns",
    "Bout",
    "ReplicatedRuns",
    "arena",
    "attack_accuracies",
    "boosting_losses",
    "holdout_experiment",
    "many_round_vote",
    "replicated_learners",
    "rounded_answers",
    "rows_to_replicate",
    "weighted_vote",
]
