"""The course's demonstrations. Each is a picture that `ui.live` joins to an experiment.

They are gathered from one file for each notebook, such as n07_sq_model.py.
"""

from lecture_support._internal.gathering import gathered as _gathered
from lecture_support.ui.demonstrations import Demonstration as _Demonstration

_figures = {name: figure for _, name, figure in _gathered(__name__, _Demonstration)}
__all__ = sorted(_figures)
globals().update(_figures)
