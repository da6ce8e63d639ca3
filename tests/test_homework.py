"""The problem sets, from the students' version to marks and feedback."""

import importlib.util
import json
import os
import re
import secrets
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from lecture_support import Distribution, Sample
from lecture_support.concepts import Or
from tests import browser as lab
from tests import hand_ins
from tests.helpers import ROOT

SETS = pytest.mark.parametrize("name", ["lecture9", "lecture14"])


def source(name):
    return nbformat.read(ROOT / "homework" / "source" / name / f"{name}.ipynb", 4)


def load_marking():
    spec = importlib.util.spec_from_file_location("marking", ROOT / "homework" / "marking.py")
    spec.loader.exec_module(marking := importlib.util.module_from_spec(spec))
    return marking


def failed_tests(name, seed, folder, old="", new="", only=""):
    """The source notebook's tests that fail, after an edit to its model answers."""
    marking = load_marking()
    marking.SEED = folder / "seed.txt"
    marking.SEED.write_text(str(seed), encoding="utf-8")
    names, failed = {}, set()
    assert any(old in cell.source for cell in source(name).cells)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "marking", marking)
        for cell in (cell for cell in source(name).cells if cell.cell_type == "code"):
            about = cell.metadata.get("nbgrader", {})
            if not about.get("grade"):
                exec(cell.source.replace(old, new), names)
            elif (key := about["grade_id"].partition("-")[2]).startswith(only):
                try:  # an edit must be caught by the hidden part alone
                    exec(cell.source.split("HIDDEN TESTS\n")[1] if old else cell.source, names)
                except (AssertionError, ValueError, StopIteration):
                    failed.add(key)
    return failed


def test_the_hostile_oracles_err_by_the_whole_tolerance_and_no_more():
    D, tau, truths = Distribution(Or([0]), 2), 0.01, np.linspace(0, 1, 1001)
    high, low, either, rounding = (
        oracle.ask(lambda x, y: np.tile(truths, (len(y), 1))) - truths
        for oracle in load_marking().stats_of(D, tau, np.random.default_rng(0))
    )
    assert high == pytest.approx(tau) and low == pytest.approx(-tau)
    assert abs(either) == pytest.approx(tau) and either.min() < 0 < either.max()
    assert abs(rounding).max() == pytest.approx(tau)
    assert (truths + rounding) % (2 * tau) == pytest.approx(tau)


def test_a_query_in_a_hidden_test_can_add_up_a_long_row():
    S = Sample(np.ones((2, 300)), [0, 1])
    assert load_marking().empirical(S).ask(lambda x, y: x @ S.x[0] == 300) == 1


@SETS
def test_code_carries_most_points_and_each_proof_has_a_scheme_that_adds_up(name):
    points = {"code": 0, "markdown": 0}
    for cell in source(name).cells:
        if worth := cell.metadata.get("nbgrader", {}).get("points"):
            points[cell.cell_type] += worth
            if cell.cell_type == "code":
                assert cell.source.startswith(f"# {worth} points") and "HIDDEN" in cell.source
            else:
                assert sum(map(int, re.findall(r"^\| (\d+) \|", cell.source, re.M))) == worth
    assert points == {"code": 60, "markdown": 40}


@SETS
@pytest.mark.sweep
@pytest.mark.parametrize("seed", [0, 2**70])
def test_the_model_answers_pass_under_any_seed(name, seed, tmp_path):
    assert not failed_tests(name, seed, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "old", "new", "lost"),
    [
        ("lecture9", "1 - (1 - one) ** k", "min(1, k * one)", "1a-test"),
        ("lecture9", "abs(counts / m - 0.5) > tau", "counts / m - 0.5 > tau", "1a-test"),
        ("lecture9", "(x - ones) @ covariance", "(x - ones)[:, :m] @ covariance[:m]", "2-strong"),
        ("lecture9", "(x - ones) @ covariance", "x[:, 0] - 0.5", "2-fair 2-strong"),
        ("lecture9", "Sample(S.x[~held], S.y[~held])", "S", "3a-test"),
        (
            "lecture9",
            "np.sum(f(S.x[held]) == S.y[held])",
            "np.mean(f(S.x[held]) == S.y[held]) * S.m / t",
            "3a-test",
        ),
        ("lecture9", "np.random.default_rng(seed).uniform(0.42, 0.58)", "0.513", "4a-test"),
        ("lecture9", "default_rng(seed).uniform", "default_rng(values[:99]).uniform", "4a-test"),
        ("lecture9", "uniform(0.42, 0.58)", "uniform(0.1, 0.9)", "4a-test"),
        ("lecture14", "flipped / oracle.ask(lambda x, y: ~x.any(axis=1))", "flipped", "1-test"),
        ("lecture14", "answers.argmin()", "(answers > 1e-12).argmin()", "2a-hostile 2a-noisy"),
        (
            "lecture14",
            " & ~holds(x)[:, order].any(axis=1)[:, None]",
            "",
            "2a-exact 2a-hostile 2a-noisy",
        ),
        ("lecture14", "np.split(sets, 2)", "np.split(sets, [1])", "3a-fewest"),
        ("lecture14", "1 / (4 * len(sets))", "1e-9", "3a-groups 3a-fewest"),
        ("lecture14", "** len(features)\n    #", "\n    #", "4a-exact 4a-hostile"),
    ],
)
def test_the_hidden_tests_take_the_right_points_off_a_slip(name, old, new, lost, tmp_path):
    assert failed_tests(name, 1, tmp_path, old, new, lost[0]) == set(lost.split())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    if not os.environ.get("CI"):
        pytest.importorskip("nbgrader", reason="run: python course.py homework --help")
    return hand_ins.new_course(tmp_path_factory.mktemp("class") / "my course", seconds=15)


def with_nbgrader(test):
    return pytest.mark.slow(pytest.mark.xdist_group("homework")(test))


@with_nbgrader
@SETS
def test_the_students_version_has_no_answers_and_no_hidden_tests(course, name):
    text = (course / "release" / name / f"{name}.ipynb").read_text(encoding="utf-8")
    assert "YOUR CODE HERE" in text and "YOUR ANSWER HERE" in text
    assert not re.search("marking|Marking|Model answer|SOLUTION|HIDDEN", text)


@with_nbgrader
def test_each_hand_in_gets_its_mark_or_is_named_and_none_stops_the_rest(course, tmp_path):
    handed = hand_ins.troubled_class(course)
    for file, content, _, _ in handed:
        hand_ins.write(tmp_path, file, content)
    hand_ins.write(tmp_path, "Zoë O'Neil/.ipynb_checkpoints/old.ipynb", handed[0][1])
    run = hand_ins.homework(course, "mark", "lecture14", tmp_path, "--seed", 7)
    assert run.returncode == 0 and "Not marked: 5 of 15" in run.stdout, run.stderr
    marks = hand_ins.marks(course, "lecture14")
    for file, content, code, words in handed:
        student = re.sub(r"[ '=]", "_", re.split(r"[/.]", file)[0])
        row, feedback = marks[student], course / "feedback" / student / "lecture14/lecture14.html"
        assert row["code"] == ("" if code is None else f"{code:.1f}"), row
        assert words in row["note"] and bool(words) == bool(row["note"]), row
        assert (tmp_path / file).read_bytes() == content
        assert feedback.exists() == (code is not None)
    assert [marks[s]["answers to mark"] for s in ("right", "partly", "blank")] == ["3", "1", "0"]
    restored = (course / "feedback/deleted/lecture14/lecture14.html").read_text(encoding="utf-8")
    assert "Model answer" not in restored and "holds_secret" not in restored


@with_nbgrader
@pytest.mark.browser
def test_a_proof_is_marked_in_the_browser_and_keeps_its_mark(course, browser, tmp_path):
    work = hand_ins.solved(course, "lecture9", ["1a", "1b", "2"])
    hand_ins.write(tmp_path, "in/sam.ipynb", json.dumps(work).encode())
    mark = ("mark", "lecture9", tmp_path / "in", "--seed", 3)
    assert hand_ins.homework(course, *mark).returncode == 0
    before, port = hand_ins.marks(course, "lecture9")["sam"], lab.free_port()
    assert (before["total"], before["answers to mark"]) == ("32.0", "1")

    config = {"ServerApp": {"port": port, "allow_root": True}, "LabApp": {"open_browser": False}}
    hand_ins.write(tmp_path, "jupyter_server_config.json", json.dumps(config).encode())
    token = secrets.token_hex(16)
    settings = {**os.environ, "JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "tools.homework", "review", "--course", course]
    server = subprocess.Popen(command, cwd=ROOT, env=settings, stderr=subprocess.DEVNULL)
    try:
        lab.wait_for(f"http://127.0.0.1:{port}/api", server)
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/?token={token}")
        for link in ("Manual Grading", "lecture9", "lecture9", "Submission #1"):
            page.get_by_role("link", name=link, exact=True).last.click()
            page.wait_for_load_state("networkidle")
        box = page.locator("input#lecture9-1b")
        box.click()
        with page.expect_response(lambda reply: reply.request.method == "PUT"):
            page.keyboard.type("9")
            page.keyboard.press("Tab")
        expect(box).to_have_value("9")
        page.close()
    finally:
        lab.stop(server)

    for again in (("report", "lecture9"), mark):
        assert hand_ins.homework(course, *again).returncode == 0
        after = hand_ins.marks(course, "lecture9")["sam"]
        assert after == {**before, "written": "9.0", "total": "41.0", "answers to mark": "0"}


@with_nbgrader
def test_a_slip_in_a_command_is_named(course, tmp_path):
    for arguments, words in (
        (("release", "lecture 9"), "Choose from lecture14, lecture9"),
        (("mark", "lecture9", tmp_path), "--seed"),
        (("mark", "lecture9", tmp_path, "--seed", "-1"), "whole number"),
        (("mark", "lecture9", tmp_path / "none", "--seed", 1), "is not one"),
        (("mark", "lecture9", course / "submitted", "--seed", 1), "outside"),
    ):
        run = hand_ins.homework(course, *arguments)
        assert run.returncode and words in run.stderr and "Traceback" not in run.stderr
