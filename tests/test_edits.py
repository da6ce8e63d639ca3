"""The edits that a curious student makes. The picture follows, or says that it does not."""

import re

import pytest

from lecture_support import figures
from tests import test_drawn
from tests.drawn import Drawn, words_on
from tests.driver import check_layout, code_cells, results_of, run_cells, screen
from tests.helpers import NOTEBOOKS

OR = "Or([0, 1, 2]), d, p=0.2"  # notebook 06's running example
# For each notebook and picture: a text in the cells, its replacement, and a pattern for the words
# that must then be on the picture, or in the message.
EDITS = {
    (0, "coins"): [
        ("p = 0.5", "p = 0.3", r"true mean, 0\.3"),
        ("size=500) / m", "size=500)", r"means should lie between 0 and 1, but it is \d\d to"),
        ("size=500", "size=20", "of 20 runs"),
    ],
    (1, "one_query"): [
        ("Fresh(D, m,", "Fresh(D, m // 10,", "or more†"),
        ("return x[:, 0] == y", "return x[:, 1] & y", r"true mean, 0\.25"),
        ("return x[:, 0] == y", "return (x[:, 0] + 2 * y) / 3", "binomial†"),
    ],
    (1, "many_queries"): [
        (
            "Empirical(S).ask(lambda x, y: x ==",
            "Empirical(S).ask(lambda x, y: x[:, :7] ==",
            "d = 7,",
        ),
        ("answers - 0.5", "answers", "Off the scale.*errors"),
    ],
    (2, "small_table"): [
        ("f=query_learner(Empirical(S), d, m)", "f=Majority(range(21))", "21 of 100.*Only 13 fit"),
        ("D.sample(m, rng), D", "D.sample(5 * m, rng), D", "room for 16 rows"),
        ("f=query_learner(Empirical(S), d, m)", "f=Majority([])", "f is a constant"),
    ],
    (2, "overfitting"): [
        ("Majority([0]), d, eta=eta", "Majority([1, 2, 3]), d, eta=0", "3 of them real"),
        ("S = D.sample(m, rng)", "S = D.sample(2 * m, rng)", "d/m = 20"),
        ("acc_S=S.accuracy(f)", "acc_S=S.accuracy", "acc_S must be one number.*Call it"),
    ],
    (2, "claim"): [
        ("run.acc_S - run.acc_D", "run.acc_D - 0.5", "only beyond this range.*36 †"),
        ("ds=ds,", "ds=ds[1:],", r"ds has shape \(10,\); gaps has shape \(11, 100\)"),
    ],
    (3, "one_feature"): [
        ("threshold=1 / 2 + 1 / np.sqrt(S.m)", "threshold=0.55", r"share of 0\.1.*†.*on 55 of"),
        ("threshold=1 /", "extra=1, threshold=1 /", "Returned, but not drawn: extra"),
    ],
    (3, "kept_features"): [
        ("trials=100, rng", "trials=30, sigma=0.1, rng", "Off the scale.*runs"),
        ("rng=rng).kept", "rng=rng)", "kept must be a list of numbers"),
    ],
    (3, "vote_margin"): [
        (
            "Empirical(S), d, m)\n    return dict(seen",
            "Empirical(D.sample(m, rng)), d, m)\n    return dict(seen",
            r"share 0\.(49|50)\d of.*0\.586 †",
        ),
        ("seen=who_is_right(f, S)", "seen=who_is_right(f, S)[:, :9]", "The 9 voters"),
    ],
    (3, "hoeffding_step"): [
        ("query_learner(Empirical(S), d, m).features]", ":301]", r"301 voters err on [3-6]\d.*†"),
        (".mean(axis=0))", ".sum(axis=0) + 2)", "errors should lie between"),
    ],
    (4, "noisy_answers"): [
        ("sigma = size / np.sqrt(m)", "sigma = size", r"off by (0\.[89]|1\.).*as bad as"),
        ("sigma = size / np.sqrt(m)", "sigma = 0", "Off the scale.*this run"),
    ],
    (4, "gap_against_k"): [
        ("geomspace(50, k, 6)", "geomspace(200, 2 * k, 3)", "from 200 to 2,000"),
        (
            "run.acc_S - run.acc_D for run in runs",
            "run.acc_D - 0.5 for run in runs",
            "Too few gaps",
        ),
    ],
    (4, "reuse_or_fresh"): [
        (
            "split=split)",
            "split=split, noisy=[misreport(Gaussian(Empirical(samples[0]), 0.1, rng), d, m)])",
            r"noisy [+-]0.*noisy \(sim",
        ),
        ("gaps=dict(reused=reused, split=split)", "gaps=reused", "dict of named series"),
    ],
    (4, "all_hypotheses"): [
        ("sets = cube(d).T", "sets = cube(d)[:16].T", r"worst of 16 rules.*bound 0\.180"),
        ("adaptive=S.accuracy(f) - 0.5", "adaptive=f", "adaptive must be one number"),
    ],
    (5, "two_samples"): [
        ("uniform(10)", "uniform(25)", "of 25 queries"),
        (
            "sample(m, rng)) for _ in range(2)]",
            "sample(m, rng)) for _ in range(3)]",
            "compares two runs",
        ),
    ],
    (5, "disagreement"): [
        ("first != second)\n", "first != second[::-1])\n", r"100\.0% of pairs.*9\.8% †"),
        (
            "rounded_answers(d, m, width, trials=300",
            "rounded_answers(2, m, width, trials=300",
            r"chance 2\.0% †",
        ),
    ],
    (5, "recipe"): [
        (
            "    return dict(used=(width",
            "    m = m // 100\n    return dict(used=(width",
            "m = 482\n",
        ),
        (
            "    return dict(used=(width",
            "    width = 0.05\n    return dict(used=(width",
            r"width is 0\.050.*error is 0\.0[23]",
        ),
    ],
    (5, "replicable_learner"): [
        ("f=f, g=g", "f=f.features, g=g", "f must be a rule"),
        ("Empirical(S2), width", "Empirical(S), width", r"the same vote.*0\.0% †"),
        ("acc_S=S.accuracy(f))", "acc_S=100 * S.accuracy(f))", "acc_S should lie between"),
    ],
    (5, "replicable_tail"): [
        ("10**7, 11)", "10**4, 3)", "differ only beyond"),
        ("same=[run.same for", "same=[run.same.mean() for", "same must be a table"),
    ],
    (5, "bill"): [
        ("    width = tau", "    width = 2 * tau", r"about \d\d,\d00 examples"),
        ("measured=rows_to", "m=rows_to", "It lacks measured"),
    ],
    (6, "bridge"): [
        ("fixed=fixed - 0.5", "fixed=fixed[:9] - 0.5", r"τ = 0\.122"),
        ("f = query_learner(oracle, d, m)", "f = Or([0])", "within τ.*its mean†"),
    ],
    (6, "two_noises"): [
        (
            OR,
            "Or([3, 4]), d, p=0.2",
            r"0\.000 under random flips, and 0\.1\d\d under chosen",
        ),
        ('"chosen flips": chosen', '"no flips": False', r"0\.000 under no flips"),
    ],
    (6, "one_flip"): [
        ("np.flatnonzero(y))[:flips]] = 0", "np.flatnonzero(1 - y))[:flips]] = 1", "out none"),
        (OR, "Or([5]), d, p=0.5", "struck out feature 5"),
    ],
    (6, "elimination"): [
        ("[D.sample(m, rng)", "[D.sample(10 * m, rng)", r"exact chance is 0\.8%"),
        (OR, "Or([0, 1]), d, p=0.2", r"finds Or\(\[0, 1\]\) in [2-5]\d of"),
        (OR, "(lambda x: x[:, 0] & x[:, 1]), d, p=0.2", "is no OR"),
    ],
    (6, "correction"): [
        (OR, "Or([4, 7]), d, p=0.3", r"after correction: Or\(\[4, 7\]\)"),
        ("epsilon=0.1", "epsilon=0.9", r"before: Or\(\[0, 1, 2\]\)"),
    ],
    (6, "or_recovery"): [
        (
            "learn_or(Denoised(Empirical(S), eta), d, epsilon)",
            "lambda x: D.concept(x)",
            "<lambda>, for",
        ),
        (OR, "Or([0, 1]), d, p=0.2", r"for the target Or\(\[0, 1\]\)"),
        ("Denoised(Empirical(S), eta)", "Empirical(S)", r"returns Or\(\[\]\).*learn_or†"),
    ],
    (7, "stat_oracle"): [
        (
            'oracles["sample"] = ',
            'oracles["exact"] = Exact(D)\n    oracles["sample"] = ',
            "exact 8",
        ),
        ("return x == y[:, None]", "return x[:, :3] & y[:, None]", "out of 3:.*chance†"),
    ],
    (7, "rare_condition"): [
        ("d, eta=0.2)\n    exact", "d, p=0.7, eta=0.2)\n    exact", r"At probability 0\.058"),
        ("towards=[1, 0]", "towards=[0, 0]", r"worst error is 0\.0688.*worst error†"),
    ],
    (7, "descent"): [
        (
            "exact=Exact(D), random",
            "exact=Exact(D), sample=Empirical(D.sample(50, rng)), random",
            "sample oracle",
        ),
        ("dict(D=D, paths", "dict(D=oracles, paths", "D must be a Distribution"),
    ],
    (8, "clean_noisy"): [
        ("Or([0, 1]), d=3", "Majority([0, 1, 4]), d=5", r"true mean 0\.3750\n16 of 32"),
        ('    oracles["Denoised"] =', '    oracles["guess"] =', r"guess 0\.\d"),
    ],
    (8, "assumed_noise"): [
        (
            "return 1 - abs(y - x.mean(axis=1))",
            "return x[:, 0]",
            r"mean of 0\.500.*bias is \+0\.000",
        ),
        ("range(d)), d, eta=eta", "range(d)), d, eta=0.3", r"bias is \+0\.000"),
    ],
    (8, "same_learners"): [
        (
            "    errors, paths = {}, {}",
            '    oracles["bold"] = Denoised(Fresh(noisy, m, rng), 0.3)\n    errors, paths = {}, {}',
            r"bold 0\..*bold \(sim",
        ),
        ("steps=100", "steps=150", "Off the scale"),
    ],
    (8, "unknown_noise"): [
        ("np.arange(10) / 20", "np.array([0.05, 0.3])", r"η′ = 0\.30"),
        (
            "Or([0, 1, 2]), d, p=0.2, eta=eta)\n    rates",
            "Or([1, 4]), d, p=0.2, eta=eta)\n    rates",
            r"keeps Or\(\[1, 4\]\)",
        ),
    ],
    (9, "parity_table"): [
        ("x[:, 0] & x[:, 1] & x[:, 2]", "x[:, :3].sum(axis=1) >= 2", "rules out 4 of"),
        ("(inputs) == y", "(inputs)", "rules out 0 of.*add up to 0,"),
    ],
    (9, "coefficients"): [
        ("named_strategies()[query](1)", "bent_rule(1, pairs=1)", "rules out 4 of"),
        ("(1 - 2 * eta) * spectrum", "2 * spectrum", "pass Parseval's bound"),
    ],
    (9, "survivors"): [
        ("play(s, d, tau", "play(s, d + 2, tau", "Left of 2,048.*possible†"),
        (
            "(), bent=",
            "(), pair=lambda t: bent_rule(t, 1), bent=",
            r"pair 416.*pair \(sim",
        ),
        ("eta, 24)", "eta, 40)", "Off the scale"),
    ],
    (9, "your_queries"): [
        ("eta, 6)", "eta, 40)", "Your 40 queries"),
        ("(figures.your_queries)", "(figures.your_queries, tau=0.03)", "Off the scale: the best"),
        (
            "(x[:, [t % d, (t + 1) % d, (t + 2) % d]].sum(axis=1) >= 2) == y",
            "x == y[:, None]",
            r"Your 60 queries rule out 0\.2 ",
        ),
        (
            "(x[:, [t % d, (t + 1) % d, (t + 2) % d]].sum(axis=1) >= 2) == y",
            "x[:, 0]",
            "never finish",
        ),
    ],
    (10, "four_classes"): [
        (
            '["parities", "conjunctions", "ORs", "singletons"]',
            '["ORs", "parities"]',
            "^SQ dimension: ORs 6, parities 32\n",
        ),
        (
            "    matrices = {",
            '    classes["votes"] = [Majority([i]) for i in range(d)]\n    matrices = {',
            "votes 5",
        ),
    ],
    (10, "vote_correlation"): [
        ("Majority(range(n))", "Majority([0])", r"correlates 0\.1.*the vote†"),
        ("49, 99]", "49]", "each of 49"),
    ],
    (10, "hard_and_easy"): [
        ('("parities", easy)', '("ORs", easy)', r"½: ORs \d"),
        ("np.sqrt(gamma / 2)", "0.05", "no bound"),
    ],
    (11, "feature_selection"): [
        ("-Empirical(S).ask", "-Empirical(train).ask", r"best test score is [45]\d|is 6[0-5]"),
        ("99, 199)", "99, 999)", "Off the scale"),
    ],
    (11, "thresholdout"): [
        ("uniform(300).sample(2 * m", "uniform(900).sample(2 * m", "of 900 answers"),
        ('threshold, sigma, noise="gaussian"', "threshold, sigma", r"exact mean is 30\.7 †"),
    ],
    (11, "defences"): [
        (
            '"Split": lambda',
            '"Ladder": lambda S, rng: Ladder(S), "Split": lambda',
            "Ladder [+-]0",
        ),
        (
            '"Empirical": lambda S, rng: Empirical(S)',
            '"four": lambda S, rng: Split(S, 4)',
            "Fooled by: four",
        ),
    ],
    (11, "ladder"): [
        (
            '"plain": plain >= 0.5,',
            '"plain": plain >= 0.5, "picky": plain >= 0.51,',
            r"picky 0\.4.*picky \(sim",
        ),
        ("for _ in range(5)]", "for _ in range(2)]", "range of 2 runs"),
    ],
    (11, "reusable_holdout"): [
        ("(figures.reusable_holdout)", "(figures.reusable_holdout, d=30)", "ks is empty"),
        (
            "plain=lambda sigma: Empirical(holdout)",
            "noisy=lambda sigma: Gaussian(Empirical(holdout), sigma, rng)",
            "noisy reports",
        ),
        ("Thresholdout=guarded", "Thresholdout=guarded, again=guarded", "has 2 panels"),
    ],
    (12, "adding_rows"): [
        ("Parity(range(0, d, 2))\n    S", "Parity([1])\n    S", r"secret set is \[1\]"),
        ("(np.arange(m) < flips)", "1", "7 at the start"),
    ],
    (12, "gaussian_elimination"): [
        ("solve(d, m, 0, rng)", "solve(d, m, 0.3, rng)", r"Right in [01] of.*77\.0% †"),
        ("tau=0.1, outcomes", "tau=0.05, outcomes", r"10,486 queries.*τ = 0\.05"),
    ],
    (12, "noisy_elimination"): [
        ('return "too few"', 'return "stuck"', r"0 too few.*\d stuck"),
        ('return "right" if found == secret else "wrong"', "return found", "must be a word"),
    ],
    (12, "noisy_sums"): [
        ("(16, m)", "(4, m)", "A sum of 4 labels"),
        ("< eta", "< eta / 2", "ⁿ†"),
    ],
    (12, "bkw_growth"): [
        (
            "parity_examples(d, eta, blocks=blocks)",
            "parity_examples(d, eta, blocks=blocks) + 7",
            "4,687 noisy",
        ),
        ("range(8, d + 1, 4)", "range(8, 25, 4)", "At d = 24"),
    ],
    (12, "landscape"): [
        ("tau=0.1)", "tau=0.01)", "4.4 × 10⁸ queries"),
        ("epsilon=0.1", "epsilon=0.01", "3.7 × 10⁸ noisy"),
    ],
    (13, "real_columns"): [
        ('"XORs": 3', '"five": 5', r"five \d+% and 50%"),
        ('"XORs": 3', '"XORs": 3, "more": 5', "has 2 panels"),
    ],
    (13, "cross_validation"): [
        ("[3, 10, 30, 100], []", "[5, 20], []", "With 20 columns"),
        ('"pipeline": inside, ', "", r"before \d+%, new rows"),
    ],
    (13, "tuning"): [
        ("k, runs = 40", "k, runs = 5", "After 5 trees"),
        ('        "Ladder": Ladder(holdout, step=unit),\n', "", r"plain \d+%, Thresholdout"),
    ],
    (13, "noisy_learners"): [
        (
            '"15 neighbours": lambda S: KNeighborsClassifier(15)',
            '"3": lambda S: KNeighborsClassifier(3)',
            r", 3 \d+%",
        ),
        ("np.linspace(0, eta, 6)", "[0.1, 0.2]", "At η = 0.2:"),
    ],
    (13, "two_noise_rates"): [
        ('"one rate": Denoised(noisy, overall)', '"none": noisy', "none says.*mean†"),
        ("[0, 0.15, 0.3, 0.45]", "[0.1, 0.2]", "At η₁ = 0.2:"),
    ],
    (14, "transcripts"): [
        ("ds * np.log(2)", "ds * np.log(4)", r"at most 0\.83"),
        ('"Ladder": [S.acc', '"mine": [S.acc', r"mine [+-]0\.\d\d\n"),
    ],
    (14, "guess_and_check"): [
        ('"poor guesser": 50', '"huge": 20_000', r"huge (all )?[\d,]{3}"),
        ("k, rooms, errors = 2000", "k, rooms, errors = 20", "good guesser all 20,"),
    ],
    (14, "one_row"): [
        (
            "np.zeros((m, 1)), [*others, label]",
            "np.zeros((m + 1, 1)), [*others, label, label]",
            r"by 0\.0198",
        ),
        ("4 ** np.arange(7)", "4 ** np.arange(3)", "after 16"),
    ],
    (14, "noise_at_work"): [
        (
            "    S = Distribution.uniform(k - 1)",
            "    m //= 2\n    S = Distribution.uniform(k - 1)",
            "m = 4,754",
        ),
        ("gaussian_recipe(k, tau, delta)\n", "gaussian_recipe(k, 0.01, delta)\n", "too large"),
    ],
    (14, "how_many_rows"): [
        (
            "[hoeffding_rows(n, tau, delta) for",
            "[hoeffding_rows(n, tau / 2, delta) for",
            "fixed 2,120",
        ),
        ('"fresh rows": [', '"split": [', "split 530,000.*beats plain means"),
    ],
    (14, "attacks_and_defences"): [
        ("Split(S, parts=2)", "Split(S, parts=1)", "split exhausted"),
        ('"weighted": weighted_vote', '"mine": query_learner', r"mine \(sim"),
    ],
}


def edited(number, name, old="", new="", also=("", "")):
    """The one picture, made after an edit to its own cell or to a cell that it leans on."""
    cells = [
        cell + "\n"
        for cell in code_cells(NOTEBOOKS[number])
        if f"def {name}(" in cell or not re.match(r"@live\(|show_source|.*\.check\(", cell, re.S)
    ]
    assert any(old in cell for cell in cells)
    with screen():
        return run_cells([cell.replace(old, new).replace(*also) for cell in cells])[name]


def test_every_demonstration_is_edited():
    assert len(EDITS) == len(figures.__all__) and all(len(edits) >= 2 for edits in EDITS.values())


@pytest.mark.sweep
@pytest.mark.parametrize(("number", "name"), EDITS)
def test_the_picture_follows_an_edit_or_says_why_not(number, name):
    for old, new, pattern in EDITS[number, name]:
        try:
            picture = edited(number, name, old, new)
        except (TypeError, ValueError) as error:
            words = str(error)
        else:
            words = words_on(picture)
            if picture._canvas.lettering.top < 60:
                check_layout(picture)
        assert re.search(pattern, words, re.DOTALL), new


@pytest.mark.parametrize("name", ["elimination", "correction", "or_recovery"])
def test_with_another_target_every_exact_value_in_06_is_that_targets(name):
    picture = edited(6, name, OR, "Or([0, 1]), d, p=0.3", ("0.1", "0.2"))
    drawn, settings = Drawn(picture), picture.settings
    getattr(test_drawn, name)(drawn, results_of(picture, settings, 0), **settings)
    assert not drawn.unread_claims()


def test_a_new_query_reaches_the_menu():
    picture = edited(8, "clean_noisy", '    "x0 alone"', '    "y": lambda x, y: y,\n    "x0 alone"')
    with screen():
        picture.move(query="y")
    assert "true mean 0.7500\n8 of 8" in picture._canvas.headline


@pytest.mark.parametrize(
    ("number", "name", "helper", "later"),
    [
        (6, "elimination", "running_example", "running_example = None"),
        (9, "coefficients", "as_number", "as_number = 7"),
        (7, "descent", "trace_descent", "del trace_descent"),
        (7, "descent", "trace_descent", "def trace_descent(*_): return 1 / 0"),
    ],
)
def test_a_changed_helper_is_left_alone_and_the_message_names_its_cell(number, name, helper, later):
    picture = edited(number, name)
    names, before = picture._experiment.__globals__, picture._png
    first = names[helper]
    exec(f"{later}\nd = 3", names)  # no picture reads this d
    students = dict(names)
    with screen(), pytest.raises((TypeError, NameError, ZeroDivisionError)):
        picture.move()
    assert f"run the cell that first defined {helper} again" in picture._controls.message.value
    assert names == students
    names[helper] = first
    with screen():
        picture.move()
    assert picture._png == before and not picture._controls.message.value


def test_a_failed_run_is_not_repeated_with_older_values():
    cells = [
        "from lecture_support.ui import live\nrate, seen = 0.5, []",
        "@live(n=[1, 2])\ndef line(ax, n):\n    seen.append(rate)\n    ax.plot([0, n * rate])",
        "rate = None",
    ]
    with screen():
        picture = run_cells(cells)["line"]
        with pytest.raises(TypeError):
            picture.move(n=2)
    assert picture._experiment.__globals__["seen"] == [0.5, None]
