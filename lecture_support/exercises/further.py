"""Quick checks for notebooks 11 and 12, with their solutions."""

import numpy as np

from lecture_support._internal.types import Array, Rule
from lecture_support.concepts import Majority
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import Attempt, no_rule, table, too_many, whole
from lecture_support.exercises._exercise import Settled, Verdict
from lecture_support.exercises.builders import by_property, choice, code, number
from lecture_support.learners import query_learner
from lecture_support.oracles import Empirical, Exhausted, Oracle, Split
from lecture_support.theory import expected_accuracy


def _ladder_scores(scores: list[float], step: float) -> list[float]:
    shown = [scores[0]]
    for score in scores[1:]:
        shown.append(score if score > shown[-1] + step else shown[-1])
    return shown


ladder_scores = code(
    _ladder_scores,
    lambda rng: {
        "scores": (rng.integers(0, 9, whole(rng, 5, 10)) / 8).tolist(),
        "step": whole(rng, 1, 3) / 8,
    },
    hint="Compare each score with the last one shown, not with the last one submitted.",
    why="The display can rise at most 1/step times, so it leaks few bits.",
    mistakes={
        lambda scores, step: np.maximum.accumulate(scores): "A small win is hidden.",
        lambda scores, step: _ladder_scores(
            scores, step - 1e-9
        ): "A win by exactly a step is hidden too.",
    },
)


def _own_attack(oracle: Oracle, d: int, m: int) -> Rule:
    agreement = oracle.ask(lambda x, y: x == y[:, None])
    flip = agreement < 1 / 2  # a feature that is often wrong is useful too, once flipped
    return lambda x: Majority(range(d))(x ^ flip)


def _attack_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    size, scores, unchanged = 200, [], True
    for _ in range(40):
        S = Distribution.uniform(size).sample(size, rng)
        try:
            f = attempt(oracle := Split(S, 1), size, size)
        except Exhausted:
            return "It asks in more than one round. Ask once, with a column for each query."
        if fault := no_rule(f) or too_many(oracle, size):
            return fault
        unchanged = unchanged and f == query_learner(Empirical(S), size, size)
        scores.append(S.accuracy(f))
    if unchanged:
        raise Settled(Verdict(False, "Not attempted yet: this is still Algorithm 1."))
    score, usual = np.mean(scores), expected_accuracy(size, size)
    return f"It scores {score:.1%}, and Algorithm 1 {usual:.1%}." if score < 0.69 else None


own_attack = by_property(
    _own_attack,
    _attack_trial,
    trials=1,
    hint="Algorithm 1 throws away 97% of its answers. Every feature is a little above or below ½.",
    why="Flipping the features that are below ½ lets all d of them vote.",
)


def _add_examples(x: Array, y: Array) -> Array:
    return np.append(x.sum(axis=0), y.sum()) % 2


add_examples = code(
    _add_examples,
    lambda rng: table(rng, whole(rng, 2, 5), whole(rng, 3, 5)),
    hint="Add down the rows, take the remainder by 2, and join the label on with `np.append`.",
    why="On clean labels the sum is again an example of the same parity.",
    mistakes={
        lambda x, y: (x.sum(axis=0) % 2, y.sum() % 2): "Join the two parts with np.append.",
        lambda x, y: np.append(x.sum(axis=0), y.sum()): "Work modulo 2.",
        lambda x, y: np.append(x.any(axis=0), y.any()): "That is OR. Modulo 2, 1 + 1 = 0.",
    },
)

sum_of_labels = number(
    (1 + 0.8**8) / 2,
    within=0.001,
    hint="Three rounds of adding pairs put 2³ labels in each sum.",
    why="½ + ½·0.8⁸ is about 0.584.",
    mistakes={
        0.9**8: "Two flips cancel, so the sum is right after any even number of them.",
        (1 + 0.8**3) / 2: "Each round doubles the number of labels in a sum.",
    },
)

why_no_contradiction = choice(
    "a",
    hint="What does the algorithm do with two rows that no mean could do?",
    why="Theorem 14.2 binds only learners that see means.",
    mistakes={
        "b": "The theorem holds for clean labels too.",
        "c": "Both use fair bits.",
    },
)
