import csv
import io
import json
import re
import shlex
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from puzzlebench.bench import compare, load_run, report, save_plots
from puzzlebench.bench.reports.render import ENDINGS, TABLES
from puzzlebench.models import AllDifferent, Entry, Model, read
from puzzlebench.solvers import External, get_solver
from support import ROOT, Scripted, always_impossible, json_lines, made_up_run, program

NAMES = ["<script>", "=1+1", "50%_&", r"$\x{$ [a](b)|*c* `d` ~^#", '_"é,;=2 数\x1b--', "[x]"]
SHOWN = [name.replace("\x1b", "\\x1b") for name in NAMES]
pytestmark = pytest.mark.usefixtures("patient_rating")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append((self.lasttag, data))


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Each name as a solver, a wrong solver, a puzzle, a suite and an invalid row."""
    solvers = [get_solver("dlx") for _ in NAMES]
    for solver, name in zip(solvers, NAMES, strict=True):
        object.__setattr__(solver, "name", name)
    solvers += [External(f"{name} too", f"cat # {name}") for name in NAMES]
    grids = [read("4x4")[0], *read("6x6")[:5]]
    entries = [
        Entry(source=name, name=name, suite=name, puzzle=entry.puzzle)
        for name, entry in zip(NAMES, grids, strict=True)
    ]
    entries += [Entry(source=name, error=name) for name in NAMES]
    run = load_run(compare(entries, solvers, out=tmp_path_factory.mktemp("run")).folder)
    # Measured times would decide which cautions there are, and how wide each table is.
    for number, record in enumerate(run.records):
        seconds = (10 + number % 7) / 1e5
        stats = {"startup_s": 0.001, "batch": 1} if "startup_s" in record.stats else record.stats
        times = {"build_s": seconds, "solve_s": seconds, "cpu_s": 2 * seconds, "peak_mb": 20.0}
        run.records[number] = replace(record, stats=stats, **times)
    return run


def test_names_stay_text_in_html_which_needs_no_network(awkward):
    page = Page(report(awkward, "html"))
    for name in SHOWN:
        assert ("td", name) in page.texts and ("text", name) in page.texts
    assert [tag for tag, _ in page.tags].count("script") == 1
    links = [v for _, each in page.tags for k, v in each.items() if k.endswith(("href", "src"))]
    ids = [each["id"] for _, each in page.tags if "id" in each]
    assert len(ids) == len(set(ids)) and {link.removeprefix("#") for link in links} <= set(ids)
    assert "default-src 'none'" in report(awkward, "html")


def test_names_stay_text_in_markdown(awkward):
    page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(report(awkward, "md")))
    assert {("td", name) for name in SHOWN} <= set(page.texts)
    plain = "h1 h2 p strong ul li table thead tbody tr th td"
    assert {tag for tag, _ in page.tags} == set(plain.split())


@pytest.mark.parametrize("table", [None, *TABLES[:-2]])  # the last two need costs
def test_names_stay_text_in_csv(awkward, table):
    text = report(awkward, "csv", table=table)
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {"<script>", "'=1+1", "50%_&"} <= {
        r[k] for r in rows for k in ("solver", "against", "suite") if k in r
    }
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        texts = [cell for cell in cells if not re.fullmatch(r"-[\d.e-]+", cell)]
        assert not [cell for cell in texts if cell.startswith(tuple("=+-@"))]
    if not table:
        assert [float(row["solve_s"]) for row in rows] == [r.solve_s for r in awkward.records]


def test_names_stay_text_in_json_and_on_a_terminal(awkward):
    assert {row["solver"] for row in json.loads(report(awkward, "json"))["ranking"]} > set(NAMES)
    assert "\x1b" not in report(awkward) and all(name in report(awkward) for name in SHOWN)


@pytest.mark.slow
def test_the_latex_compiles_and_shows_the_names(awkward, tmp_path):
    tables = "\n\n".join(report(awkward, "latex", table=table) for table in TABLES[:1])
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}{tables}\end{{document}}")
    (tmp_path / "report.tex").write_text(report(awkward, "latex"), encoding="ascii")
    for name in "paper", "report":
        words = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", name]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stdout[-2000:]
    assert b"Overfull" not in done.stdout and b"Rerun" not in done.stdout
    words = [program("pdftotext"), "-layout", "report.pdf", "-"]
    printed = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout
    assert all(name in printed for name in [*NAMES[:4], NAMES[5]])


@pytest.mark.slow
def test_plots_are_saved_as_svg_and_pdf(tmp_path):
    solvers = "deduction=deduction:techniques=basic,dlx"
    run = compare([*read("4x4")[:3], *read("hard")[:2]], solvers, task="unique")
    paths = save_plots(run, tmp_path)
    names = ["cactus", "profile", "scatter-1-2", "build-solve", "growth", "rating"]
    assert [path.name for path in paths] == [
        f"{n}.{kind}" for n in names for kind in ("svg", "pdf")
    ]
    assert all(path.read_bytes().startswith(b"%PDF") for path in paths[1::2])
    scatter = set(ElementTree.parse(paths[4]).getroot().itertext())
    assert {"dlx", "deduction", "stuck"} <= scatter and "timeout" not in scatter


def test_a_scatter_plot_never_shows_stuck_as_a_time_out(tmp_path):
    save_plots(made_up_run({"a": [1.0, "stuck"], "b": [2.0, "timeout"]}), tmp_path)
    texts = set(ElementTree.parse(tmp_path / "scatter-1-2.svg").getroot().itertext())
    assert "neither" in texts and "timeout" not in texts


@pytest.mark.parametrize(
    ("suite", "task", "command", "marked"),
    [
        ("6x6", "solve", "cat", True),
        ("16x16", "solve", r"sed 's/\b0\b/1/g'", True),
        ("easy", "solve", "sed 's/.*/none/'", False),
        ("4x4", "unique", "sed 's/.*/0/'", False),
    ],
)
def test_a_wrong_answer_is_drawn_and_its_command_reproduces_it(cli, suite, task, command, marked):
    entry = read(suite)[0]
    run = compare(entry, External("it's mine", command), task=task, rate=0)
    page = Page(report(run, "html"))
    assert any(each.get("stroke") == "#a33a00" for _, each in page.tags) == marked
    bold = [tag for tag, each in page.tags if each.get("font-weight") == "bold"]
    givens = [tag for tag, each in page.tags if tag == "text" and each.get("fill") == "#000000"]
    assert len(givens) == sum(map(bool, entry.puzzle.givens))
    assert bold == givens or command == "cat"  # which enters nothing to tell them from
    [line] = [text for tag, text in page.texts if tag == "pre" and text.strip()]
    status, out, _ = cli(*shlex.split(line)[1:], "--json", "--rate", 0)
    assert status == 1 and json_lines(out)[0]["records"][-1]["judgement"] == "wrong"


@pytest.mark.slow
@pytest.mark.parametrize(
    "run",
    [
        lambda: made_up_run({"a": ["timeout"], "b": ["unavailable"]}),
        lambda: made_up_run({"a": [0.0], "b": [0.0]}),
        lambda: made_up_run({"a": [1.0, "stuck"], "b": ["error", 1.0]}, limit=None),
        lambda: compare("1" * 80, "dlx"),
        lambda: compare(
            Model([[1, 2]] * 2, [AllDifferent([0, 1])]), ["dlx", Scripted("s", always_impossible)]
        ),
        lambda: load_run(ROOT / "tests/bench/format-1"),
        lambda: load_run(ROOT / "results/reference"),
    ],
)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # of other tests' garbage
def test_every_format_takes_an_odd_run(run):
    run = run()
    for name in ENDINGS:
        assert not re.search(r"\b(nan|NaN|inf)\b", report(run, name)), name
    assert json.loads(report(run, "json"))["ok"] == run.ok


@pytest.mark.slow
def test_a_long_run_with_many_wrong_answers_makes_a_small_page():
    times = {"a": [1 + n % 997 / 100 for n in range(20_000)], "b": ["wrong"] * 20_000}
    times["c"] = [1 + n % 991 / 200 for n in range(20_000)]
    html = report(made_up_run(times, limit=99), "html")
    assert len(html.encode()) < 3_000_000 and "more are not drawn" in html


def test_the_commands_read_the_folder_alone(cli, tmp_path):
    (tmp_path / "book.txt").write_text("1" + "." * 15)
    _, printed, _ = cli("compare", "book.txt", "--solver", "dlx,sat", "--full", "--out", "run")
    (tmp_path / "book.txt").unlink()
    assert cli("report", "run") == (0, printed, "")
    assert cli("report", "run", "--out", "out/a.md")[:2] == (0, "")
    assert (tmp_path / "out/a.md").read_text() == cli("report", "run", "--format", "md")[1]
    assert cli("report", "run", "--out", "run/run.json")[0] == 2
    assert cli("diff", "run", "run")[0] == 0

    shutil.copytree(tmp_path / "run", tmp_path / "new")
    records = tmp_path / "new/records.jsonl"
    records.write_text(records.read_text().replace('"correct"', '"wrong"', 1))
    status, out, _ = cli("diff", "run", "new")
    assert status == 1 and "answer: dlx on book.txt:1: was correct, is now wrong" in out
    assert json_lines(cli("diff", "run", "new", "--json")[1])[0]["regression"]
