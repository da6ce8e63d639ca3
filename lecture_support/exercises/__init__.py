"""The course's exercises. Each has `.check(answer)`, and `.help()` for hints and a solution.

They are gathered from one file for each notebook, such as n07_sq_model.py.
"""

from lecture_support._internal.gathering import gathered as _gathered
from lecture_support.exercises._exercise import Exercise as _Exercise

__all__ = []
for _notebook, _name, _found in _gathered(__name__, _Exercise):
    __all__.append(_name)
    globals()[_name] = _found
    _found._document(_name, _notebook)
