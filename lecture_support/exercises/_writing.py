"""Values and solutions, written as a student would write them."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

import lecture_support
from lecture_support import concepts, fourier, learners, oracles

PUBLIC = (lecture_support, concepts, fourier, learners, oracles)


def runnable(solution: Callable[..., Any]) -> str:
    """Its source, with its imports and without its annotations, so that it can be pasted."""
    source = textwrap.dedent(inspect.getsource(solution)).rstrip()
    source = re.sub(r"def _?(\w+\(.*\)[^#]*?:)(?=  #|$)", _plain_def, source, flags=re.MULTILINE)
    imports = set()
    for name in set(re.findall(r"(?<![.\w])\w+", source)) & solution.__globals__.keys():
        thing = solution.__globals__[name]
        if inspect.ismodule(thing):
            alias = "" if name == thing.__name__ else f" as {name}"
            imports.add(f"import {thing.__name__}{alias}")
        imports |= {f"from {m.__name__} import {name}" for m in PUBLIC if name in m.__all__}
    lines = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*lines, "", source]).lstrip()


def _plain_def(line: re.Match[str]) -> str:
    """A `def` line without its annotations."""
    function: Any = ast.parse(f"def {line[1]} ...").body[0]
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


def brief(value: Any) -> str:
    """The value, or a description if that would be too long."""
    if isinstance(value, np.ndarray) and value.ndim > 1 and value.size > 24:
        return f"a {' × '.join(map(str, value.shape))} table"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = ", ".join(map(brief, value[:16]))
        if len(value) > 16:
            items += ", ..."
        return f"[{items}]" if isinstance(value, list) else f"({items},)"
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, oracles.Oracle):
        return "an oracle"
    return "a function" if inspect.isfunction(value) else f"{value!r:.120}"
