"""The course's exercises. Each has `.check(answer)`, and `.help()` for hints and a solution."""

# ruff: noqa: F401
import inspect
import sys

from lecture_support.exercises._exercise import Exercise as _Exercise
from lecture_support.exercises.n00_start_here import halve_the_spread, share_of_heads
from lecture_support.exercises.n01_statistical_queries import (
    find_median,
    rows_needed,
    write_a_query,
)
from lecture_support.exercises.n02_overfitting import (
    read_the_sample,
    select_features,
    which_query_lies,
)
from lecture_support.exercises.n03_why_it_overfits import keep_chance, voters_needed, worst_table
from lecture_support.exercises.n04_price_of_adaptivity import (
    honest_report,
    noise_as_defence,
    own_defence,
)
from lecture_support.exercises.n05_replicable_queries import (
    replicable_best,
    round_to_grid,
    triple_the_queries,
)
from lecture_support.exercises.n06_label_noise import learn_conditions, survival_chance, undo_noise
from lecture_support.exercises.n07_sq_model import covariance, learn_vote, not_a_query
from lecture_support.exercises.n08_sq_tolerates_noise import (
    corrected_values,
    noisy_tolerance,
    two_rates,
)
from lecture_support.exercises.n09_parity import bent_query, biased_parity, parity_floor
from lecture_support.exercises.n10_sq_dimension import correlation, many_votes, singletons_are_easy
from lecture_support.exercises.n11_reusing_a_holdout import beat_rounding, ladder_scores, own_attack
from lecture_support.exercises.n12_beyond_sq import (
    add_examples,
    light_noise,
    sum_of_labels,
    why_no_contradiction,
)
from lecture_support.exercises.n13_real_data import find_the_rates, noisy_neighbour, voters_worth
from lecture_support.exercises.n14_defences_with_a_proof import evidence, hundredfold, own_guesser

__all__ = []
for _file, _module in inspect.getmembers(sys.modules[__name__], inspect.ismodule):
    for _name, _value in vars(_module).items():
        if isinstance(_value, _Exercise):
            __all__.append(_name)
            _value._document(_name, notebook=_file[1:3])  # "n07_sq_model" gives "07"
