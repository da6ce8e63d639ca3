"""Set and mark the problem sets. nbgrader does the marking; this gathers files and reports."""

import argparse
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook

from lecture_support._internal.files import write_whole

MINUTES = 15  # for one hand-in
COLUMNS = ["student", "code", "written", "total", "out of", "answers to mark", "note"]


class Unmarkable(Exception):
    """Says why, for the report."""


def nbgrader(course: Path, *arguments: str, timeout: float | None = None) -> None:
    command = [sys.executable, "-m", "nbgrader", *arguments]
    with (course / "nbgrader.log").open("ab") as log:
        subprocess.run(command, cwd=course, stdout=log, stderr=log, check=True, timeout=timeout)


def release(course: Path, name: str) -> None:
    nbgrader(course, "generate_assignment", name, "--force")
    print(f"Give students {course / 'release' / name / name}.ipynb")


def hand_ins(folder: Path) -> dict[str, list[Path]]:
    """Each student's files: NAME.ipynb, or whatever is in a folder NAME."""
    found: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.glob("[!.]*")):
        student = re.sub(r"^\W|[^\w.-]", "_", entry.name if entry.is_dir() else entry.stem)
        inside = (path for path in entry.rglob("*.*") if path.is_file())
        files = [path for path in inside if not re.search(r"(^|/)\.", _below(entry, path))]
        found[student] += files if entry.is_dir() else [entry]
    return found


def _below(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix()


def _by_id(notebook: Any) -> dict[str, Any]:
    named = ((cell.metadata.get("nbgrader", {}).get("grade_id"), cell) for cell in notebook.cells)
    return {key: cell for key, cell in named if key}


def the_notebook(files: list[Path], blank: Any, name: str) -> Any:
    """The one file, under whatever name, that is a copy of this problem set."""
    copies, broken = {}, []
    for path in (path for path in files if ".ipynb" in path.name.lower()):
        try:
            notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
            if _by_id(notebook).keys() & _by_id(blank):
                copies[path] = notebook
        except Exception:  # a damaged file can fail in any way
            broken.append(path.name)
    if broken:
        raise Unmarkable(f"cannot read {', '.join(broken)}")
    if len(copies) > 1:
        raise Unmarkable(f"several copies, so keep one of {', '.join(p.name for p in copies)}")
    if not copies:
        raise Unmarkable(f"no copy of {name} among {[path.name for path in files]}")
    return copies.popitem()[1]


def autograde(course: Path, name: str, student: str, files: list[Path]) -> str:
    """Mark one hand-in, and give back what the instructor should know of it."""
    file = f"{name}.ipynb"
    staged, marked, feedback = (
        course / step / student / name for step in ("submitted", "autograded", "feedback")
    )
    for earlier in (staged, marked, feedback):
        shutil.rmtree(earlier, ignore_errors=True)
    blank = nbformat.read(course / "release" / name / file, 4)
    notebook = the_notebook(files, blank, file)
    # Deleted tests go back, at the end. nbgrader's own add_missing_cells fails on several at once.
    gone = {key: cell for key, cell in _by_id(blank).items() if key not in _by_id(notebook)}
    notebook.cells += [cell for cell in gone.values() if cell.metadata.nbgrader.grade]
    staged.mkdir(parents=True)
    write_whole(staged / file, json.dumps(notebook).encode())
    try:
        nbgrader(course, "autograde", name, f"--student={student}", timeout=60 * MINUTES)
    except subprocess.TimeoutExpired:
        raise Unmarkable(f"still running after {MINUTES} minutes") from None
    except subprocess.CalledProcessError:
        raise Unmarkable("nbgrader could not run it: see nbgrader.log") from None
    late = [
        cell.metadata.get("nbgrader", {}).get("grade_id", "a cell of their own")
        for cell in nbformat.read(marked / file, 4).cells
        if any(output.get("ename") == "CellTimeoutError" for output in cell.get("outputs", []))
    ]
    notes = {"ran out of time in": late, "had deleted": gone}
    return "; ".join(f"{say} {', '.join(cells)}" for say, cells in notes.items() if cells)


def _notes_file(course: Path, name: str) -> Path:
    return course / "marks" / f"{name}-notes.json"


def mark(course: Path, name: str, folder: Path, seed: int) -> None:
    if not (course / "release" / name).exists():
        sys.exit(f"First run: python course.py homework release {name}")
    if folder.resolve().is_relative_to(course) or not (students := hand_ins(folder)):
        sys.exit(f"Give a folder of hand-ins, outside {course}. {folder} is not one.")
    write_whole(course / "seed.txt", b"%d\n" % seed)
    kept = _notes_file(course, name)
    kept.parent.mkdir(exist_ok=True)
    notes = json.loads(kept.read_bytes()) if kept.exists() else {}
    for number, (student, files) in enumerate(students.items(), 1):
        try:
            notes[student] = autograde(course, name, student, files)
        except Unmarkable as reason:
            notes[student] = f"NOT MARKED: {reason}"
        write_whole(kept, json.dumps(notes).encode())
        print(f"{number}/{len(students)} {student}: {notes[student] or 'marked'}", flush=True)
    report(course, name)


def report(course: Path, name: str) -> None:
    if not (kept := _notes_file(course, name)).exists():
        sys.exit(
            f"Nothing is marked yet. Run: python course.py homework mark {name} FOLDER --seed N"
        )
    notes, table = json.loads(kept.read_bytes()), io.StringIO()
    writer = csv.writer(table)
    writer.writerow(COLUMNS)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for student, note in sorted(notes.items()):
            marks: list[Any] = [""] * 5
            if not note.startswith("NOT MARKED"):
                work = book.find_submission(name, student)
                grades = work.notebooks[0].grades
                waiting = sum(g.needs_manual_grade and g.manual_score is None for g in grades)
                marks = [work.code_score, work.written_score, work.score, work.max_score, waiting]
            writer.writerow([student, *marks, note])
    write_whole(course / "marks" / f"{name}.csv", table.getvalue().encode("utf-8-sig"))
    unmarked = sum(note.startswith("NOT MARKED") for note in notes.values())
    print(f"Marks are in {course / 'marks' / name}.csv. Not marked: {unmarked} of {len(notes)}.")
    if unmarked < len(notes):
        nbgrader(course, "generate_feedback", name, "--force")
        print(f"Feedback is in {course / 'feedback'}.")


def review(course: Path) -> None:
    command = [sys.executable, "-m", "jupyterlab", "--LabApp.default_url=/formgrader"]
    subprocess.run(command, cwd=course)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number, 0 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python course.py homework", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for action, purpose in (
        (release, "write the students' version"),
        (mark, "run the tests on a folder of hand-ins, and report"),
        (review, "open Formgrader, to mark the written answers"),
        (report, "write the CSV and the feedback again"),
    ):
        command = commands.add_parser(action.__name__, help=purpose)
        command.set_defaults(action=action)
        default = Path(__file__).parents[1] / "homework"
        command.add_argument("--course", type=Path, default=default, help="a copy of homework/")
        if action is not review:
            command.add_argument("name", metavar="SET", help="lecture9 or lecture14")
        if action is mark:
            command.add_argument("folder", type=Path, metavar="FOLDER")
            command.add_argument("--seed", type=_seed, required=True, help="fixes the hidden cases")
    given = vars(parser.parse_args())
    course = given["course"] = given["course"].resolve()
    if not (sets := sorted(path.name for path in course.glob("source/*/"))):
        parser.error(f"{course} has no problem sets. Give a copy of the folder homework.")
    if given.get("name", sets[0]) not in sets:
        parser.error(f"there is no set {given['name']}. Choose from {', '.join(sets)}.")
    # nbgrader starts its database tool by name, and nobody has activated .venv.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    try:
        given.pop("action")(**given)
    except subprocess.CalledProcessError:
        sys.exit(f"nbgrader failed. See the end of {course / 'nbgrader.log'}.")
    except KeyboardInterrupt:
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
