"""The course's exercises. Each has `.check(answer)`, and `.help()` for hints and a solution.

They are gathered from one file for each notebook, such as n07_sq_model.py.
"""

from importlib import import_module
from pkgutil import iter_modules

from lecture_support.exercises._exercise import Exercise as _Exercise

__all__ = []
for _file in iter_modules(__path__):
    for _name, _value in vars(import_module(f"{__name__}.{_file.name}")).items():
        if isinstance(_value, _Exercise):
            __all__.append(_name)
            globals()[_name] = _value
            _value._document(_name, notebook=_file.name[1:3])  # "n07_sq_model" gives "07"
