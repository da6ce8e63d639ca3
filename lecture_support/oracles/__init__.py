"""Oracles answer queries. Each file opens on its algorithm. In the lectures' order:

oracle            what every oracle has, and how to write your own
empirical         Lecture 9: the mean on one reused sample
gaussian          Lecture 9: noisy answers
resampling        Lecture 9: new data for each round
replicable        Lecture 9: replicable queries
stat              Lecture 14: STAT(τ)
clean_noisy       Lecture 14: the proof of Theorem 14.1
denoised          Lecture 14: Theorem 14.1, for any query
adversary         Lecture 14: Theorems 14.2 and 14.3
thresholdout, ladder, guess_and_check      beyond the lectures
"""

from lecture_support.oracles.adversary import ClassAdversary, ParityAdversary
from lecture_support.oracles.clean_noisy import CleanNoisy
from lecture_support.oracles.denoised import Denoised
from lecture_support.oracles.empirical import Empirical
from lecture_support.oracles.gaussian import Gaussian
from lecture_support.oracles.guess_and_check import GuessAndCheck
from lecture_support.oracles.ladder import Ladder
from lecture_support.oracles.oracle import Exhausted, Oracle
from lecture_support.oracles.replicable import Replicable
from lecture_support.oracles.resampling import Fresh, Split
from lecture_support.oracles.stat import Exact, Stat, WorstStat
from lecture_support.oracles.thresholdout import Thresholdout

__all__ = [
    "ClassAdversary",
    "CleanNoisy",
    "Denoised",
    "Empirical",
    "Exact",
    "Exhausted",
    "Fresh",
    "Gaussian",
    "GuessAndCheck",
    "Ladder",
    "Oracle",
    "ParityAdversary",
    "Replicable",
    "Split",
    "Stat",
    "Thresholdout",
    "WorstStat",
]
