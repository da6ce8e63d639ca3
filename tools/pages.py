"""A notebook that has been run, as Markdown for Sphinx: for the web, or for paper."""

import ast
import base64
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, v4
from PIL import Image

from lecture_support.ui.controls import NO_SLIDERS
from lecture_support.ui.picture import WIDGET_VIEW
from tools import running

Edition = Literal["web", "student", "instructor"]
View = dict[str, str]

LIVE_ONLY = "live-only"  # a cell's tag, or a span's class: it makes sense only with a kernel
GALLERY = Path(__file__).with_name("gallery.py")  # it runs in the notebook's kernel
CHECK = re.compile(r"^(print\()?[\w.]+\.check\(.*\n?|^[\w.]+\.help\(\)|^answer = \.\.\.$", re.M)
PRINTED = {"student": {"start", "named"}, "instructor": {"start", "named", "move", "ticked"}}


def run(path: Path) -> NotebookNode:
    """Run it, drop what is only for a live reader, and give each picture's output its `views`."""
    notebook = running.read(path)
    cells, last = notebook.cells, v4.new_code_cell()
    load = f"_gallery = __import__('runpy').run_path({str(GALLERY)!r})"
    notebook.cells = [v4.new_code_cell(f"{load}; _gallery['collect']()"), *cells, last]
    shown = [cell for cell in cells if LIVE_ONLY not in cell.metadata.get("tags", [])]
    for cell in (cell for cell in shown if cell.cell_type == "markdown"):
        cell.source = re.sub(
            rf' ?<span class="{LIVE_ONLY}">.*?</span>', "", cell.source, flags=re.S
        )

    def ask_for_views(cell: NotebookNode, cell_index: int) -> None:
        if cell is last:
            last.source = f"_gallery['report']({_texts(shown)!r})"

    running.execute(notebook, path, on_cell_start=ask_for_views)
    views = last.outputs[-1].data["application/json"]
    for cell in (cell for cell in shown if cell.cell_type == "code"):
        outputs, cell.outputs = iter(cell.outputs), []
        for output in outputs:
            if _picture(output):
                output = v4.new_output("display_data", metadata={"views": views[_picture(output)]})
                next(outputs)  # the picture's saved copy
            cell.outputs.append(output)
    notebook.cells = shown
    print(f"Ran {path.name}", flush=True)
    return notebook


def _picture(output: NotebookNode) -> str:
    """The id of its widget, if the output holds a live picture's controls."""
    data = output.get("data", {})
    return data[WIDGET_VIEW]["model_id"] if data.get("text/plain") == NO_SLIDERS else ""


def _texts(cells: list[NotebookNode]) -> dict[str, str]:
    """For each picture, the text from there to the next cell that has one."""
    texts: dict[str, str] = {}
    latest: list[str] = []
    for cell in cells:
        latest = [*filter(None, map(_picture, cell.get("outputs", [])))] or latest
        for key in latest:
            texts[key] = texts.get(key, "") + f"{cell.source}\n\n" * (cell.cell_type == "markdown")
    return texts


@dataclass
class Page:
    notebook: NotebookNode
    name: str
    edition: Edition
    pictures: dict[str, bytes] = field(default_factory=dict)  # by their path from the page
    _groups: int = 0
    _task: str = ""  # the number of the latest exercise
    _hints: list[str] = field(default_factory=list)  # a student's copy has them at the end

    def markdown(self) -> str:
        text = "\n\n".join(self._blocks())
        if self._hints:
            text += '\n\n<div class="new-page"></div>\n\n## Hints\n\n' + "\n\n".join(self._hints)
        if not re.match(r"\s*# ", text):
            text = "# " + re.sub(r"(\W|_)", r"\\\1", self.name).replace("\\ ", " ") + f"\n\n{text}"
        return text

    def _blocks(self) -> Iterator[str]:
        cells = list(self.notebook.cells)
        while cells:
            cell = cells.pop(0)
            if cell.cell_type == "code":
                yield from self._code(cell)
            elif cell.cell_type == "markdown" and cell.source.startswith("**Answer.**"):
                parts = [self._prose(cell).removeprefix("**Answer.**").lstrip()]
                while cells and _is_fragment(cells[0]):
                    parts.append(self._prose(cells.pop(0)))
                fold = ['<details class="answer"><summary>Answer</summary>', *parts, "</details>"]
                yield self._folds("\n\n".join(fold))
            elif cell.cell_type == "markdown":
                yield self._folds(self._prose(cell))
                if self.edition == "student" and "**Predict:**" in cell.source:
                    yield '<div class="room">Your prediction:</div>'

    def _prose(self, cell: NotebookNode) -> str:
        text = cell.source
        for name, bundle in cell.get("attachments", {}).items():
            kind, content = next(iter(bundle.items()))
            for written in (name, quote(name)):
                text = text.replace(f"attachment:{written}", f"data:{kind};base64,{content}")
        return text

    def _folds(self, text: str) -> str:
        if self.edition == "student":
            self._task = [self._task, *re.findall(r"^\*\*(\d+\.)", text, re.M)][-1]
            for name, hint in re.findall(
                r"<summary>(Hint.*?)</summary>(.*?)</details>", text, re.S
            ):
                self._hints.append(f"**{f'{self._task} {name}'.strip()}.** {hint.strip()}")
            return re.sub(r"<details\b.*?</details>", "", text, flags=re.S)
        return text if self.edition == "web" else re.sub(r"<details\b", "<details open", text)

    def _code(self, cell: NotebookNode) -> Iterator[str]:
        source, outputs = cell.source, cell.outputs
        if exercise := bool(re.search(r"\.check\(.*\.help\(\)", source, re.S)):
            source = CHECK.sub("", source)
            outputs = [output for output in outputs if output.output_type != "stream"]
        if source.strip() and not _only_imports(source) and not source.startswith("show_source("):
            yield _fenced(source.strip(), "python")
        if exercise and self.edition == "student":
            yield '<div class="room">Your answer:</div>'
        yield from map(self._output, outputs)

    def _output(self, output: NotebookNode) -> str:
        data = output.get("data", {})
        if views := output.get("metadata", {}).get("views"):
            return self._switch(views) if self.edition == "web" else self._printed(views)
        if "image/png" in data:
            alt = output.metadata.get("image/png", {}).get(
                "alt", "A picture drawn by the cell above"
            )
            return f'<div class="plot">{self._image(data["image/png"], alt)}</div>'
        if WIDGET_VIEW in data:
            return "*A widget, which works only in the live notebook.*"
        if text := data.get("text/markdown") or data.get("text/latex"):
            return self._folds(text)
        if html := data.get("image/svg+xml") or data.get("text/html"):
            return _fenced(f'<div class="output">{html}</div>', "{raw} html")
        if output.output_type == "error":
            return _fenced(f"{output.ename}: {output.evalue}", "text")
        return _fenced(output.get("text", data.get("text/plain", "")).rstrip(), "text")

    def _image(self, encoded: str, alt: str) -> str:
        png = base64.b64decode(encoded)
        path = f"pictures/{hashlib.sha256(png).hexdigest()[:16]}.png"
        self.pictures[path], (width, height) = png, Image.open(io.BytesIO(png)).size
        size = f'width="{width}" height="{height}"'
        lazy = ' loading="lazy"' * (self.edition == "web")
        return f'<img src="{path}" alt="{_text(alt)}" {size}{lazy}>'

    def _figure(self, view: View, names: str) -> str:
        caption = f"<figcaption><b>{_text(names)}:</b> {_text(view['settings'])}</figcaption>"
        image = self._image(view["png"], view["alt"])
        return f'<figure><div class="plot">{image}</div>{caption}</figure>'

    def _switch(self, views: list[View]) -> str:
        """Radio buttons, each followed by its picture. book.css shows the chosen one."""
        self._groups += 1
        group, parts = f"picture-{self._groups}", []
        for n, view in enumerate(views):
            radio = f'<input type="radio" name="{group}" id="{group}-{n}"{" checked" * (n == 0)}>'
            label = f'<label for="{group}-{n}">{_text(view["name"])}</label>'
            parts += [radio, label, self._figure(view, view["name"])]
        enlarge = '<label class="enlarge"><input type="checkbox"> Enlarge</label>'
        return f'<div class="views">{"".join(parts)}{enlarge}</div>'

    def _printed(self, views: list[View]) -> str:
        alike: dict[str, list[View]] = {}
        for view in (view for view in views if view["kind"] in PRINTED[self.edition]):
            alike.setdefault(view["png"], []).append(view)
        figures = [self._figure(g[0], ", and ".join(v["name"] for v in g)) for g in alike.values()]
        return "".join(figures)


def _text(words: str) -> str:
    """As text in one line of HTML, since a blank line would hand the rest back to Markdown."""
    return escape(words).replace("\n", " ")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _is_fragment(cell: NotebookNode) -> bool:
    kind = cell.metadata.get("slideshow", {}).get("slide_type")
    return cell.cell_type == "markdown" and kind == "fragment"


def _only_imports(source: str) -> bool:
    def imports(node: ast.stmt) -> bool:
        inside = isinstance(node, ast.Try) and all(map(imports, node.body))
        return inside or isinstance(node, ast.Import | ast.ImportFrom)

    statements = ast.parse(TransformerManager().transform_cell(source)).body
    return bool(statements) and all(map(imports, statements))
