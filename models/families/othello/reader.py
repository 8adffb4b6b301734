"""Recognises and reads Othello positions and transcripts."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from ...core.entry import Entry, InputError
from ...core.wording import plural
from ...formats.comments import with_variant_warnings
from ...formats.mixed import claimant
from ...formats.text import LINE_END, plain
from . import ggf
from .position import MARKS, OthelloPosition
from .puzzles import OthelloEndgame, OthelloReconstruction
from .rules import PASS, moves_in, words_in

_MARK = f"[{re.escape(''.join(MARKS))}]"
_COMMENT = re.compile(r"(?:^|\s)(?:[#%]|//).*")
_FIELD_MARKS = str.maketrans(dict.fromkeys('",\t|', " ") | dict.fromkeys("–—\u2212", "-"))

_BOARD = re.compile(rf"{_MARK}{{20}}|(?:{_MARK}{{8}}[ /]+){{3}}|(?:{_MARK} +){{20}}")
_ROW = re.compile(rf"(?:[1-8][ :;]*)?((?:{_MARK}[ ;]*){{5,12}})[1-8]?")
_FRAME = re.compile(r"(?i)[ ;]*a[ ;]*b[ ;]*c[ ;]*d[ ;]*e[ ;]*f[ ;]*g[ ;]*h|[-+= ]*[+=][-+= ]*")
_SIDE = re.compile(
    r"(?i)(?:(?:side(?: to move)?|to move|to play|turn)[ :=;]*)?"
    rf"(black|white|(?![-._]){_MARK})(?: to (?:move|play)\.?)?"
)
_POSITION = re.compile(rf"(?:{_MARK}[ /]*){{63}}{_MARK} +(?![-._]){_MARK}(?= |$)")
"""The squares and the side to move. A score may follow, and then a name."""
_NAME_FIRST = re.compile(rf"^(?!{_MARK}{{8}})(\w.{{0,40}}?):? +(?={_MARK}{{64}} )")
_SQUARE = re.compile(r"(?i)[a-h][1-8]")
_TRANSCRIPT = re.compile(r"(?i)(?:(?:\d+[.)] *|\d+ +)?(?:[a-h][1-8]|pass)[ ;]*)+")
_JSON_MOVES = re.compile(r'"moves"\s*:\s*("[^"]*|\[[^]]*)')
_SAMPLE, _SAMPLE_LINES = 4096, 16
_ASKS_TO_RECONSTRUCT = re.compile(r"(?im)^\W?[#%] *ask: *reconstruct\W*$")
_SCORE = r"(?i)\b([a-h][1-8]|pass|pa|ps) *: *([-+]?\d{1,3})\b"
_BARE_SCORE = re.compile(r"(?i)(?:score\b[ :=]*)?([-+]?\d{1,3})")
_SCORE_THEN_NAME = re.compile(r"^([-+]?\d{1,2}) +(?=[^\W\d])")
_MAY_CHANGE_THE_GAME = "start", "board", "position", "variant", "rules", "komi"
_CONTINUES = re.compile(r"(?:[2-9]|\d\d)[.)]")


def _tidy(line: str) -> str:
    """The line without its comment, or what a spreadsheet puts between fields."""
    return _COMMENT.sub("", plain(line)).translate(_FIELD_MARKS).strip().strip("; ")


def _with_short_side(line: str) -> str:
    """The line with "Black to move" shortened to "B", and so on."""
    return re.sub(r"(?i) (?:(b)lack|(w)hite)\b.*| to (?:move|play).*", r" \1\2", line)


def recognises(head: str) -> bool:
    """Whether the text has a board of X and O or a legal opening, which no Sudoku has."""
    if ggf.START.search(head, 0, _SAMPLE) or re.match(r'\{.*"family": ?"othello', head[:_SAMPLE]):
        return True
    lines = [line for line in LINE_END.split(head[: 4 * _SAMPLE]) if _tidy(line[:9])]
    lines = [_tidy(line[:400]) for line in lines[:_SAMPLE_LINES]]
    if moves := _JSON_MOVES.search(head, 0, _SAMPLE):
        return _opens_a_game(_tidy(moves[1][:80].lstrip("[")), 2)
    rows = [row[1] for line in lines if (row := _ROW.fullmatch(line))]
    if len(rows) >= 4 and _has_both_colours("".join(rows)):
        return True
    if any(_is_board(line) or (_SQUARE.search(line) and _opens_a_game(line, 4)) for line in lines):
        return True
    # A short or faulty game must have the text to itself: a1,a2,a3… also heads a table of cells.
    others = [line for line in lines if not _TRANSCRIPT.fullmatch(line)]
    if len(others) == len(lines) or any(re.search(r"[\d._-]", line) for line in others):
        return False
    return any(_opens_a_game(line, 1) or len(_SQUARE.findall(line)) >= 3 for line in lines)


def claims(line: str) -> bool:
    """Whether the line is a whole board, a game in GGF, or a game that opens legally."""
    if ggf.START.match(line):
        return line.endswith(";)")
    if re.match(rf"{_MARK}{{64}}", line):
        return _is_board(_tidy(line[:400]))
    return bool(re.match("(?i)(?:[a-h][1-8]){4}", line)) and _opens_a_game(line, 4)


def _is_board(line: str) -> bool:
    line = _NAME_FIRST.sub("", line)
    line = position[0] if (position := _POSITION.match(line)) else line
    line = re.sub(r" [-+]?[0-9]+(?: [^\W\d].*)?$| reconstruct$", "", line)
    marks = re.sub(r"[ /]", "", _with_short_side(line).partition(";")[0])
    if not 24 <= len(marks) <= 80 or not set(marks) <= MARKS.keys():
        return False
    # After a wipe-out there is one colour, and then the form must be exact.
    return _has_both_colours(marks) or bool(re.match(r"[-XO]{64} +[XO] *(;|$)", line))


def _has_both_colours(marks: str) -> bool:
    return {"black", "white"} <= {MARKS.get(mark) for mark in set(marks)}


def _opens_a_game(line: str, length: int) -> bool:
    words = words_in(line[:60])[:length]
    try:
        return len(words) == length and bool(OthelloPosition.start().replay(words))
    except ValueError:
        return False


class _Item(NamedTuple):
    """The text of one puzzle."""

    line: int
    form: Literal["board", "rows", "transcript", "json", "ggf", "side", "words"]
    text: str


def read(text: str, origin: str, reconstruct: bool | None) -> list[Entry]:
    reconstruct = reconstruct or bool(_ASKS_TO_RECONSTRUCT.search(text))
    items, entries = list(_items(text)), list[Entry]()
    for index, item in enumerate(items):
        heads_a_board = [each.form for each in items[index + 1 : index + 2]] == ["rows"]
        if item.form == "words" and (not entries or heads_a_board) and _is_title(item.text):
            continue  # a title
        source = f"{origin}:{item.line}"
        try:
            entries.append(_entry(item, source, reconstruct))
        except ValueError as error:
            entries.append(Entry(source=source, error=str(error), text=item.text))
    if not entries:
        raise InputError(f"{origin}: it holds no Othello position or transcript")
    return with_variant_warnings(text, origin, entries)


def _is_title(text: str) -> bool:
    """Whether it is words, and not a damaged puzzle or one of another family."""
    has_cells = re.search(r"[0-9._*-]{12}|(?:[0-9]+\W+){6}", text) or claimant(text)
    return bool(re.search(r"[^\W\d_]{2}", text)) and not has_cells


def _items(text: str) -> Iterator[_Item]:
    if records := _json_document(text):
        yield from records
        return
    text = LINE_END.sub("\n", text)
    games, number, at = list[_Item](), 1, 0
    for game in ggf.GAME.finditer(text):
        number, at = number + text.count("\n", at, game.start()), game.start()
        games.append(_Item(number, "ggf", game[0]))
    # A server's archive has the number of games before each line's first.
    rest = re.sub(r"(?m)^[12] +(?=\(;)", "", text) if games else text
    rest = ggf.GAME.sub(lambda game: "\n" * game[0].count("\n"), rest)
    lines = sorted([*_lines(rest), *games], key=lambda item: item.line)
    index = 0
    while index < len(lines):
        first, end = lines[index], index + 1
        if first.form in ("rows", "side"):
            end = _end_of_board(lines, index)
            yield _Item(first.line, "rows", "\n".join(each.text for each in lines[index:end]))
        elif first.form == "transcript":
            while end < len(lines) and _continues(lines[end].text):
                end += 1
            yield first._replace(text=" ".join(each.text for each in lines[index:end]))
        else:
            yield first
        index = end


def _continues(line: str) -> bool:
    """A numbered game may run over several lines; but the lines of a list are numbered too."""
    numbers = len(re.findall(r"\d[.)]", line))
    return bool(_CONTINUES.match(line)) and len(_SQUARE.findall(line)) <= 2 * numbers


def _end_of_board(lines: list[_Item], start: int) -> int:
    """The index after a drawn board. Its side to move stands before or after its rows."""
    end = first_row = start + (lines[start].form == "side")
    while end < len(lines) and lines[end].form == "rows" and end - first_row < 8:
        end += 1
        if _SIDE.fullmatch(_split_row(lines[end - 1].text)[1]):
            return end
    return end + (first_row == start and end < len(lines) and lines[end].form == "side")


def _split_row(line: str) -> tuple[str, str]:
    """The row's squares, and any side to move beside them."""
    if (beside := re.fullmatch(r"(\S{8}) +(\S+)", line)) and _SIDE.fullmatch(beside[2]):
        return beside[1], beside[2]
    row = _ROW.fullmatch(line)
    return re.sub("[ ;]", "", row[1] if row else line), ""


def _lines(text: str) -> Iterator[_Item]:
    for number, raw in enumerate(LINE_END.split(text), 1):
        if raw.lstrip().startswith("{"):
            yield _Item(number, "json", raw)
        elif not (line := _tidy(raw)) or _FRAME.fullmatch(line):
            continue
        elif _BOARD.search(line):
            yield _Item(number, "board", line)
        elif _SIDE.fullmatch(line):
            yield _Item(number, "side", line)
        elif _ROW.fullmatch(line) or re.fullmatch(r"(?=.*[-XO]{2})[-A-Z.?]{8}", line):
            yield _Item(number, "rows", line)
        else:
            is_game = (
                _SQUARE.fullmatch("".join(words_in(line)[:1])) or len(_SQUARE.findall(line)) > 1
            )
            yield _Item(number, "transcript" if is_game else "words", line)


def _json_document(text: str) -> list[_Item]:
    """The games of a text that is one JSON value, numbered from 1."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return []
    if isinstance(value, dict):
        return [_Item(text[: text.index("{")].count("\n") + 1, "json", json.dumps(value))]
    records = value if isinstance(value, list) else []
    return [_Item(number, "json", json.dumps(each)) for number, each in enumerate(records, 1)]


def _entry(item: _Item, source: str, reconstruct: bool) -> Entry:
    name, warning, score, games = "", "", None, ()
    if item.form == "json":
        item, name, asks, warning = _recorded(item)
        reconstruct = reconstruct or asks
    if item.form in ("words", "side"):
        raise ValueError("the line is neither a board nor a game; start a comment with #")
    if item.form == "board":
        text, asks = re.subn(r"(?i)\breconstruct\b", "", item.text)
        if named := _NAME_FIRST.match(text):
            name, text = named[1], text[named.end() :]
        board, score, unused = _board_and_score(text)
        position, reconstruct = OthelloPosition.parse(board), reconstruct or bool(asks)
        if re.search("[0-9]", unused) and not re.fullmatch(r"[^\W\d].*", unused):
            warning = f"{unused[:30]!r} is not a score such as +10 or a1:+10, so it is not checked"
        else:
            name = f"{name} {unused}".strip()
    elif item.form == "rows":
        position = _drawn(item.text.split("\n"))
    elif item.form == "ggf":
        start, position, moves, name, warning = ggf.parse_game(item.text)
        games = (moves,) if start == OthelloPosition.start() else ()
    else:
        position = OthelloPosition.start().replay(words_in(item.text))
        games = (tuple(move for move in moves_in(item.text) if move != PASS),)
    entry = Entry(source=source, name=name, warning=warning)
    if reconstruct:
        return replace(entry, puzzle=OthelloReconstruction(position), known_solutions=games)
    return replace(entry, puzzle=OthelloEndgame(position), known_cost=score)


def _board_and_score(line: str) -> tuple[str, int | None, str]:
    """The board with its side to move, the best of the scores after it, and any other text."""
    scores = [int(score) for _, score in re.findall(_SCORE, line)]
    board, *fields = map(str.strip, re.sub(_SCORE, ";", line).replace("/", " ").split(";"))
    if fields and _SIDE.fullmatch(fields[0]):
        board += f" {fields.pop(0)}"
    if side := re.search(
        r"(?i)(?: (?:black|white)(?: to (?:move|play))?| to (?:move|play))\b", board
    ):
        board, fields = board[: side.end()], [board[side.end() :].strip(" .:"), *fields]
    elif end := re.match(r".*?(?= [-+]?[0-9]+(?: |$))", board):
        board, fields = end[0], [board[end.end() :].strip(), *fields]
    fields = [part for field in fields for part in _SCORE_THEN_NAME.split(field, maxsplit=1)]
    bare_scores = [found for field in fields if (found := _BARE_SCORE.fullmatch(field))]
    scores += [int(found[1]) for found in bare_scores]
    if any(abs(score) > 64 for score in scores):
        raise ValueError("a score must be from -64 to +64")
    unused = "; ".join(field for field in fields if field and not _BARE_SCORE.fullmatch(field))
    return _with_short_side(board), max(scores, default=None), unused


def _drawn(lines: list[str]) -> OthelloPosition:
    sides = [side[1] for line in lines if (side := _SIDE.fullmatch(line))]
    rows = [_split_row(line) for line in lines if not _SIDE.fullmatch(line)]
    if len(rows) != 8:
        raise ValueError(f"the board has {plural(len(rows), 'row')}, not 8")
    for number, (row, _) in enumerate(rows, 1):
        if len(row) != 8:
            raise ValueError(f"row {number} has {len(row)} squares, not 8")
    side = (sides[0] if sides else rows[-1][1])[:1]
    return OthelloPosition.parse("".join(row for row, _ in rows) + f" {side}")


def _recorded(item: _Item) -> tuple[_Item, str, bool, str]:
    """A JSON object's game or board, its name, whether it is to be reconstructed, and a warning."""
    try:
        record = json.loads(item.text.strip().rstrip(","))
    except (ValueError, RecursionError):
        raise ValueError("the line is not valid JSON") from None
    record = record if isinstance(record, dict) else {}
    moves, name = record.get("moves"), str(record.get("name") or "")
    asks = record.get("family") == OthelloReconstruction.family
    if isinstance(moves, list) and all(isinstance(move, str) for move in moves):
        moves = " ".join(moves)
    if moves is None and isinstance(board := record.get("puzzle"), str):
        score = "" if record.get("score") is None else f"; {record['score']}"
        return item._replace(form="board", text=board + score), name, asks, ""
    if not isinstance(moves, str):
        raise ValueError('it needs a key "moves" with a transcript, such as "f5d6c3"')
    unused = next((key for key in _MAY_CHANGE_THE_GAME if record.get(key)), "")
    warning = unused and f"{unused!r} is not used: the moves are played from the usual start"
    return item._replace(form="transcript", text=moves), name, asks, warning
