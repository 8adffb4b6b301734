"""The table of readers: what a family adds to it, and what a simple input leaves unloaded."""

import re
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

from puzzlebench.models import Entry, Family, InputError, Model, Puzzle, read
from puzzlebench.models.core import registry
from puzzlebench.models.core.reader import Reader, Stream
from puzzlebench.models.families.sudoku.readers import readers
from puzzlebench.models.families.sudoku.readers.text import BARE_9X9
from puzzlebench.models.formats.inputs import entries_of, read_lazily
from puzzlebench.models.formats.long_list import entries_in
from puzzlebench.models.formats.readers import document_of

LINE = str(read("easy")[0].puzzle)
GRID = "\n".join(LINE[start : start + 9] for start in range(0, 81, 9))


@dataclass(frozen=True)
class Word(Puzzle):
    family = "word"
    letters: str

    def model(self):
        return Model([[0]])

    def fault(self, solution):
        return None


def read_word(text, origin):
    if found := re.fullmatch(r"word:([a-c/.]+)\s*", text):
        return [Entry(source=origin, puzzle=Word(found[1]))]
    return [Entry(source=origin, error="no word")]


WORD = Family(name="word", title="words", read=read_word, recognises=lambda h: h.startswith("word"))


@pytest.fixture
def install(monkeypatch):
    return lambda family: monkeypatch.setattr(registry, "_working_plugins", lambda: [family])


@pytest.mark.parametrize("letters", ["abc", "ab/ca", "a..b.c"])
def test_a_plug_in_can_be_typed_even_if_it_looks_like_a_path(install, letters):
    install(WORD)
    assert read(f"word:{letters}")[0].puzzle == Word(letters)


@pytest.mark.parametrize("name", ["words.txt", "words/list"])
def test_a_missing_file_is_not_taken_for_a_plug_ins_puzzle(install, name):
    install(WORD)
    with pytest.raises(InputError, match="no such file"):
        read(name)


def test_a_family_adds_a_format_and_its_stream_with_one_row(install, tmp_path):
    def lines(text, first):
        numbered = enumerate(text.split(), first)
        return (Entry(source=str(n), puzzle=Word(line[1:])) for n, line in numbered)

    row = Reader(
        lambda document: document.head.startswith("@"),
        lambda document: list(lines(document.text, 1)),
        stream=lambda start: Stream("word", lines, lambda line: True),
    )
    install(replace(WORD, readers=lambda: [row]))
    (path := tmp_path / "list").write_text("".join(f"@{n}\n" for n in range(20_000)))
    [part] = read_lazily([str(path)])
    expected = [Entry(source=str(n + 1), puzzle=Word(str(n))) for n in range(20_000)]
    assert not isinstance(part, list)
    assert list(entries_in([part])) == entries_of(part) == expected
    assert read("word:abc")[0].puzzle == Word("abc")


BARE = [LINE, f"# Book 1\r\n{LINE} No. 7\r\n\r\n{LINE}:1\r\n", GRID, GRID.replace(".", "0")]


@pytest.mark.parametrize("text", BARE)
def test_the_first_row_takes_only_what_the_last_would_get(text):
    document = document_of(text, "here", {})
    rows = list(readers())
    takers = [row.recognises for row in rows if row.recognises(document)]
    assert takers == [BARE_9X9.recognises, rows[-1].recognises]


def test_a_bare_grid_loads_no_other_family_or_reader(tmp_path):
    for number, text in enumerate(BARE):
        (tmp_path / str(number)).write_text(text)
    code = f"import sys, puzzlebench.models as m; m.read([{LINE!r}, '.']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    others = r"sliding|othello|colouring|importlib\.metadata|tables|workbook|readers\.json|xml"
    assert "readers.text" in loaded and re.findall(others, loaded) == []
