"""A student's own table: as people save one, with the columns that leak."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from lecture_support import tables
from lecture_support.tables import read_table
from tests import browser as lab

M = 200


def patients(seed=0):
    """Noise, sorted by its label, of which 40% are ones."""
    rng = np.random.default_rng(seed)
    columns = {
        "größe": rng.normal(170, 9, M).round(1),
        "visits": rng.poisson(4, M),
        "town": rng.choice(["Málaga", "São Paulo", "Zürich, Nord"], M),
        "smokes": rng.random(M) < 0.3,
    }
    return pd.DataFrame({**columns, "ill": np.where(np.arange(M) < 80, "yes", "no")})


def csv(frame=None, **options):
    return (patients() if frame is None else frame).to_csv(**{"index": False, **options})


def read(content, label="ill", **options):
    return read_table(
        io.BytesIO(content if isinstance(content, bytes) else content.encode()), label, **options
    )


def same(one, other):
    return np.array_equal(one.sample.x, other.sample.x) and np.array_equal(
        one.sample.y, other.sample.y
    )


FORMS = {
    **{f"separator {sep!r}": csv(sep=sep) for sep in ";\t|"},
    **{name: csv().encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{f"lines {end!r}": csv(lineterminator=end) for end in ("\r\n", "\r")},
    "title": f"Ill\nExported, by hand,,,\n\n{csv()}",
    "title with semicolons": f"Patients, 2024;;;;\n;;;;\n{csv(sep=';')}",
    "empty rows": csv().replace("no\n", "no\n,,,,\n\n", 9),
    "empty columns": "".join(f",{line},,\n" for line in csv().splitlines()),
    "trailing comma": csv().replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
    "spaces": csv(sep=";").replace(";", " ; "),
    "upper case": csv()
    .replace("ill", "ILL")
    .replace("no\n", "No\n", 30)
    .replace("Málaga", "MÁLAGA", 5)
    .replace("True", "tRUE"),
    "quotes": csv(quoting=1),
    "a saved index": csv(index=True),
    "a footer": f"{csv()}\nSource: made up\n",
    "joined files": csv(patients()[:50]) + csv(patients()[50:]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_same_sample_as_the_data_frame(form):
    assert same(read(FORMS[form]), read_table(patients(), "ill"))


def test_a_path_and_a_file_of_text_do_too_and_options_reach_pandas(tmp_path):
    (path := tmp_path / "a.csv").write_text(csv(), encoding="utf-8")
    for table in (
        read_table(path, " Ill"),
        read_table(str(path), "ill"),
        read_table(io.StringIO(csv()), "ill"),
        read(csv(sep=";", decimal=","), decimal=","),
        read(csv(header=False), names=list(patients())),
        read(csv(header=False), 4, header=None),
    ):
        assert same(table, read(csv()))
    assert read(csv()).sample.x[:, 0] == pytest.approx(patients()["größe"].rank(pct=True))
    assert read(csv().encode("cp1252"), "town", positive="são paulo", drop="größe").sample.d == 3


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", " - ", "Null", "None"])
def test_a_blank_is_filled_without_the_labels(mark):
    frame = patients().astype({"visits": object})
    frame.loc[3, "visits"] = mark
    table, flipped = read(csv(frame)), read(csv(frame.assign(ill=frame.ill[::-1].to_numpy())))
    frame.loc[3, "visits"] = patients().visits.drop(3).median()
    assert same(table, read(csv(frame))) and np.array_equal(table.sample.x, flipped.sample.x)
    assert "Blanks filled with the median: visits (1)" in str(table)


@pytest.mark.parametrize("seed", range(5))
def test_what_names_a_row_is_left_out_unless_kept_and_measurements_stay(seed):
    rng = np.random.default_rng(seed)
    leaks = {
        "Unnamed: 0": np.arange(M),
        "entry": np.arange(M) % 100,
        "record": np.cumsum(rng.integers(1, 90, M)),
        "code": rng.permutation(M) + 1000,
        "phone": rng.integers(5_550_000_000, 5_559_999_999, M),
        "PatientId": rng.integers(80, size=M),
        "day": pd.date_range("2020-01-01", periods=M),
        "name": [f"person {n}" for n in range(M)],
        "remark": [f"came in with a cough and left after {n % 30} days" for n in range(M)],
    }
    real = {
        "salary": rng.integers(20_000, 90_000, M),
        "age": rng.integers(18, 90, M),
        "paid": rng.integers(0, 500, M),
        "born": pd.Timestamp("1950") + pd.to_timedelta(rng.integers(20_000, size=M), "D"),
        "country": [f"land {n}" for n in rng.permutation(M) % 42],
    }
    content = csv(patients(seed).assign(**leaks, **real))
    assert same(table := read(content), read_table(patients(seed).assign(**real), "ill"))
    assert table.sample.d == 6 + 4 + 42 and "Warning" not in str(table)
    assert all(name in str(table).partition("Words")[0] for name in leaks)
    kept = read(content, keep="RECORD", drop=["age", "paid"])
    assert kept.sample.d == 51 and "known only later: record" in str(kept)


def test_repeated_rows_and_a_column_that_gives_the_label_away_are_named():
    frame = patients().assign(
        ward=lambda f: np.where(f.ill == "yes", "B", None), w=np.sqrt(np.arange(M) * 77 % M)
    )
    account = str(read_table(pd.concat([frame, frame[:7]]), "ill", drop="visits"))
    assert "Repeats: 7." in account and "known only later: ward." in account


@pytest.mark.parametrize(
    ("yes", "no"), [(1, 0), (1.0, 0.0), (True, False), (1, -1), ("Yes", "no"), ("T", "F")]
)
def test_a_label_of_yes_and_no_keeps_its_meaning(yes, no):
    frame = patients().assign(ill=[yes] * 80 + [no] * 120)
    for table in (read(csv(frame)), read_table(frame, "ill"), read(csv(frame), positive=yes)):
        assert table.sample.y.sum() == 80 and "Rows with 1: 80. Rows with 0: 120." in str(table)
    assert read(csv(frame), positive=[no]).sample.y.sum() == 120


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (csv(sep=";", decimal=","), {}, r"'größe' has '171,1' in row 1.*decimal="),
        (csv(header=False), {}, "no header: line 1 has '171.1'.*names="),
        (csv().replace(",4,", ",four,", 1), {}, r"'visits' has 'four' in row \d.*na_values"),
        (csv().replace('"', ""), {}, "equally many cells. Put quotes"),
        (csv().replace('"', "", 2), {}, r"Row \d has more cells than the header"),
        (csv(patients()[:0]), {}, "no rows"),
        (csv(), {"positive": "maybe"}, "No row has the label 'maybe'"),
        (csv(), {"label": "well"}, "No column is called 'well'. They are: größe, visits"),
        (csv(), {"label": "größe"}, "different values"),
        (csv(patients()[:80]), {}, "same label"),
        (csv(patients()[["ill"]], index=True), {}, "No column is left.*saved index"),
        (b"PK\x03\x04\x00\x00" * 9, {}, "Save it as CSV"),
        ("", {}, "No comma"),
    ],
    ids=lambda value: f"{value!s:.12}",
)
def test_an_ambiguous_table_gets_one_message(content, options, words):
    with pytest.raises(ValueError, match=words) as refusal:
        read(content, **options)
    assert len(refusal.value._render_traceback_()) == 1


def test_a_file_over_the_limit_is_refused_before_it_is_read():
    class Huge(io.BytesIO):
        def seek(self, *_):
            return tables._file.MAX_BYTES + 1

        def read(self, *_):
            pytest.fail("it was read")

    with pytest.raises(ValueError, match="200 MB"):
        read_table(Huge(), "ill")


def upload(cell, content):
    with cell.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload a CSV file").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})


def upload_and_use(cell):
    """Also in the live site's tests. The label is not the column that the menu starts on."""
    frame = patients().rename(columns={"town": "<b>$a$ town"}).iloc[:, [4, 0, 2, 3]]
    words, menus = cell.get_by_role("alert"), cell.get_by_role("combobox")
    for content, said in ((csv(header=False), "no header"), (csv(frame, sep=";"), "is smokes")):
        upload(cell, content.encode("cp1252"))
        expect(words).to_contain_text(said)
    menus.first.select_option("ill")
    expect(words).to_contain_text("1 means 'yes'. Rows with 1: 80.")
    menus.last.select_option("no")
    expect(words).to_contain_text("1 means 'no'. Rows with 1: 120.")
    expect(words).to_contain_text("<b>$a$ town (3 values)")
    cell.get_by_role("button", name="Use this table").click()
    expect(words).to_contain_text("now show this table", timeout=3 * lab.PATIENCE)


@pytest.mark.browser
def test_a_table_is_uploaded_and_its_label_chosen_by_clicks(browser, server):
    first = "from lecture_support.ui import upload_table\ngot = []\nupload_table(got.append)"
    with lab.notebook_page(
        browser, server, server.write("a.ipynb", first, "got[0].y.sum()")
    ) as page:
        page.keyboard.press("Shift+Enter")
        upload_and_use(cell := page.locator(".jp-CodeCell").first)
        upload(cell, (csv() + csv(header=False) * 2000).encode())  # over Jupyter's usual 10 MB
        expect(cell.get_by_role("alert")).to_contain_text("Read 400,200 rows")
        page.locator(".jp-CodeCell .cm-content").nth(1).click()
        page.keyboard.press("Control+Enter")
        expect(page.locator(".jp-CodeCell").nth(1)).to_contain_text("(120)")


@pytest.mark.parametrize("scale", [1, 1e-300, 1e300])
def test_ranks_are_those_of_pandas_even_where_only_the_last_bits_differ(scale):
    rng = np.random.default_rng(0)
    frame = patients().assign(
        close=scale * (1 + rng.integers(9, size=M) * 2.0**-52),
        signed=scale * rng.choice([-2.5, -1, -0.0, 0.0, 0.5, 3], M),
    )
    ranks = read_table(frame, "ill").sample.x[:, -2:]
    assert ranks == pytest.approx(frame[["close", "signed"]].rank(pct=True).to_numpy())


def test_the_account_keeps_like_lines_together_and_counts_in_plain_words():
    frame = patients().assign(clinic="north", late=lambda table: table["visits"].mask(table.smokes))
    frame.loc[3, "town"] = None
    lines = str(read_table(frame, "ill")).splitlines()
    assert [line.split()[0] for line in lines[1:4]] == ["Blanks", "Blanks", "Words"]
    assert lines[3].endswith("clinic (1 value).")


def test_a_label_that_is_blank_in_every_row_is_named():
    with pytest.raises(ValueError, match="'ill' is blank in every row"):
        read(csv(patients().assign(ill="?")))
