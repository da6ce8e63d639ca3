"""Outputs that are text."""

import inspect
import re
import textwrap
from importlib.util import find_spec
from typing import Any

from IPython.display import display

from lecture_support import Distribution, learners, oracles
from lecture_support.ui.canvas import Canvas


def show_source(*things: Any) -> None:
    """Display the code of functions or classes, so that what is read is what runs."""
    source = "\n\n".join(map(_algorithm, things))
    display({"text/markdown": f"````python\n{source}````", "text/plain": source}, raw=True)


def _algorithm(thing: Any) -> str:
    """Without the one-line decorators that check its input or take a batch apart."""
    source = textwrap.dedent(inspect.getsource(thing))
    return re.sub(r"^ *@(checking|in_turn)\(.*\)\n", "", source, flags=re.MULTILINE)


def check_setup() -> None:
    """Try each part that the course needs, and say what to do about one that is missing."""
    S = Distribution.uniform(50).sample(20, 0)
    S.accuracy(learners.query_learner(oracles.Empirical(S), S.d, S.m))
    print("The oracles and learners run.")
    Canvas().draw(lambda axes: axes[0].plot([0, 1]))
    print("Pictures can be drawn.")
    if find_spec("jupyterlab_widgets") is None:
        print("Sliders cannot be shown. Run  %pip install ipywidgets  and restart JupyterLab.")
    else:
        print("The slider extension is installed.")
