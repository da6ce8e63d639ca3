"""One result of the arena."""

# Annotations are not postponed here, or Shift+Tab would show each one as a ForwardRef.
from typing import NamedTuple


class Bout(NamedTuple):
    """One attack on one defence, and an honest analyst on another copy of it. See notebook 14.

    Parameters
    ----------
    attack, defence : str
        Their names.
    gap : float
        The defence's report of the accuracy of the attack's rule, less its true accuracy. Where
        that has no exact value, 20,000 new rows estimate it. NaN if either side stopped or failed.
    queries, rounds : int
        How many were answered, with the last question. Both are 0 if either side failed.
    exhausted : bool
        Whether the defence stopped, by raising `Exhausted`.
    honest : float
        The true accuracy of the one feature that looks best through the defence. A real feature
        is cut at its mean, and may point either way. NaN if the defence stopped or failed.
    loss : float
        What the defence costs the honest analyst: their accuracy with plain means, less `honest`.

    Examples
    --------
    >>> plain = {"plain": lambda S, rng: Empirical(S)}
    >>> (bout,) = arena({"vote": query_learner}, plain, Distribution(Or([0]), 5), m=100, rng=0)
    >>> bout.honest, bout.loss
    (1.0, 0.0)
    """

    attack: str
    defence: str
    gap: float
    queries: int
    rounds: int
    exhausted: bool
    honest: float
    loss: float
