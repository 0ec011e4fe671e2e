"""Calls from a spreadsheet's export, with one row a turn or one row a call. Columns that we do not know are facts."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from haize_voice.files.call_logs.json_records import parse_json
from haize_voice.files.call_logs.keys import CALL_KEYS, TURN_KEYS, TURN_LIST_KEYS, Record, plain_key
from haize_voice.files.call_logs.mapping import mapped_columns
from haize_voice.files.call_logs.order import ORDER_KEYS, TIME_KEYS
from haize_voice.files.call_logs.turns import read_turn, speaker_sides
from haize_voice.files.call_logs.values import split_names
from haize_voice.files.text_file import MAX_TEXT_BYTES
from haize_voice.model.errors import InputError
from haize_voice.model.facts import canonical_fact
from haize_voice.model.settings import TranscriptFormat

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
_REMARK_COLUMNS = (
    "note",
    "notes",
    "comment",
    "comments",
    "remarks",
    "timestamp",
    "time",
    "date",
    "confidence",
    "index",
)
_TURN_COLUMNS = {name for names in TURN_KEYS.values() for name in names} | {*TIME_KEYS, "end_time"}
_TOOL_COLUMN = re.compile(r"(?:tool|function)s?(?:_(?:name|called|used|args|arguments|input|params))?")
_CALL_COLUMNS = {name for names in (*CALL_KEYS.values(), TURN_LIST_KEYS) for name in names}
_MAPPED_TOOL_COLUMNS = ("tool_name", "tool_arguments")


class NoHeaderError(InputError):
    """The text may not be a table at all."""


@dataclass(frozen=True)
class _Row:
    line: int
    cells: dict[str, str]
    """By plain column name. Empty cells are left out."""

    def first(self, columns: tuple[str, ...]) -> str:
        return next((self.cells[column] for column in columns if column in self.cells), "")


class TranscriptTable:
    def __init__(self, text: str, path: Path, form: TranscriptFormat) -> None:
        self._path, self._form = path, form
        self._renamed = mapped_columns(form.fields)
        usual_limit = csv.field_size_limit(MAX_TEXT_BYTES)  # One cell may hold a whole call.
        try:
            self._columns, self._rows = self._read(text)
        finally:
            csv.field_size_limit(usual_limit)
        self._row_is_turn = _has_turn_columns(self._columns)
        # In an export of turns, `id` may number the rows while `call_id` names the call.
        id_columns = ("id",) * bool(form.fields.id) + (*CALL_KEYS["id"][1:], "id")
        self._id_column = next((name for name in id_columns if name in self._columns), "")

    def records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each call in the shape of a JSON record, with the line that it starts on."""
        for rows in self._rows_by_call() if self._row_is_turn else ([row] for row in self._rows):
            record: dict[str, Any] = {"id": rows[0].cells.get(self._id_column), "facts": self._facts(rows)}
            if self._row_is_turn:
                record["turns"] = self._turns(self._in_order(rows))
            else:
                record |= {name: rows[0].cells.get(name, "") for name in TURN_LIST_KEYS if name in self._columns}
            if {*TURN_KEYS["tool_calls"], "tool_name"} & set(self._columns):
                record["tool_calls"] = [] if self._row_is_turn else rows[0].first(TURN_KEYS["tool_calls"]) or []
            if set(CALL_KEYS["violations"]) & set(self._columns):
                labels = (name for row in rows for name in split_names(row.first(CALL_KEYS["violations"])))
                record["violations"] = list(dict.fromkeys(labels))
            yield rows[0].line, record

    def _read(self, text: str) -> tuple[list[str], list[_Row]]:
        delimiter, header_line, columns = self._find_header(text)
        if repeated := next((name for name in columns if name and columns.count(name) > 1), None):
            raise InputError(f"the column {repeated!r} appears twice", self._path, header_line)
        mapped = self._renamed.values() if _has_turn_columns(columns) and self._form.fields.tool_name else ()
        if stray := next((name for name in columns if _TOOL_COLUMN.fullmatch(name) and name not in mapped), None):
            problem = (
                f"tool calls are not read from {stray!r}; give them as JSON in a `tool_calls` column, or name "
                "`tool_name` and `tool_arguments` under `transcripts.fields` in haize-voice.yaml"
            )
            raise InputError(problem, self._path, header_line)
        body = text.split("\n", header_line)[header_line:]
        rows = []
        for line, cells in self._split("".join(body), delimiter, header_line):
            if any(cells[len(columns) :]):
                problem = f"this row has more cells than the header; put text that has {delimiter!r} in double quotes"
                raise InputError(problem, self._path, line)
            named = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
            if named and not all(self._column_names([cell]) == [name] for name, cell in named.items()):
                rows.append(_Row(line, named))
        return columns, rows

    def _find_header(self, text: str) -> tuple[str, int, list[str]]:
        """The delimiter is whichever makes a header of some line, which also steps over titles."""
        for number, line in enumerate(islice(io.StringIO(text), _MAX_TITLE_ROWS), 1):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
                columns = self._column_names(cells)
                is_title = sum(map(bool, columns)) == 1 and cells[0] not in (*TURN_LIST_KEYS, *self._renamed)
                if _has_turn_columns(columns) or (set(columns) & set(TURN_LIST_KEYS) and not is_title):
                    return delimiter, number, columns
        raise NoHeaderError(
            "found no header row; name the columns id, speaker and text (one row a turn), "
            "or id and transcript (one row a call), or map them under `transcripts.fields` in haize-voice.yaml",
            self._path,
        )

    def _column_names(self, cells: list[str]) -> list[str]:
        """A mapped column takes the place of one that already has our name."""
        names = [_column_name(cell) for cell in cells]
        taken = {self._renamed[name] for name in names if name in self._renamed}
        return [self._renamed.get(name, "" if name in taken else name) for name in names]

    def _split(self, body: str, delimiter: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = lines_before + 1
        try:
            for cells in reader:
                yield line, [_cell_text(cell) for cell in cells]
                line = lines_before + reader.line_num + 1
        except csv.Error as error:
            problem = f'a quoted cell is not closed, goes on after its quote, or has one not written as "" ({error})'
            raise InputError(problem, self._path, line) from None

    def _rows_by_call(self) -> list[list[_Row]]:
        """A row without an id goes on with the call above it, as merged cells do."""
        calls: dict[str, list[_Row]] = {}
        current = ""
        for row in self._rows:
            call_id = row.cells.get(self._id_column, current)
            if call_id != current and call_id in calls and not row.first(ORDER_KEYS):
                problem = f"duplicate id {call_id!r}, first used on line {calls[call_id][0].line}"
                raise InputError(
                    f"{problem}; keep a call's rows together, or add a `turn` column", self._path, row.line
                )
            calls.setdefault(call_id, []).append(row)
            current = call_id
        return list(calls.values())

    def _in_order(self, rows: list[_Row]) -> list[_Row]:
        numbers = [re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", row.first(ORDER_KEYS)) for row in rows]
        if not all(numbers):
            return rows
        places = [int(number[1]) for number in numbers if number]
        # Some exports number exchanges, so that a question and its answer share a number.
        first_lines: dict[tuple[int, str], int] = {}
        for place, row in zip(places, rows, strict=True):
            first_line = first_lines.setdefault((place, row.first(TURN_KEYS["speaker"])), row.line)
            if first_line != row.line:
                raise InputError(f"this call already has a turn {place}, on line {first_line}", self._path, row.line)
        return [row for _, row in sorted(zip(places, rows, strict=True), key=lambda pair: pair[0])]

    def _turns(self, rows: list[_Row]) -> list[Record]:
        turns = [_turn(row) for row in rows]
        sides = speaker_sides(turns, self._form)
        for row, turn in zip(rows, turns, strict=True):
            try:
                read_turn(turn, sides)
            except ValueError as error:
                raise InputError(str(error), self._path, row.line) from None
        return turns

    def _facts(self, rows: list[_Row]) -> dict[str, str]:
        facts: dict[str, str] = {}
        for row in rows:
            for name, value in self._facts_in(row).items():
                if facts.setdefault(name, value) != value:
                    problem = (
                        f"the fact {name!r} is {value!r} here but {facts[name]!r} earlier in the same call; "
                        "correct it, or remove the column if it is not a fact"
                    )
                    raise InputError(problem, self._path, row.line)
        return facts

    def _facts_in(self, row: _Row) -> dict[str, str]:
        taken = {
            *_CALL_COLUMNS,
            *_REMARK_COLUMNS,
            *_MAPPED_TOOL_COLUMNS,
            *TURN_KEYS["tool_calls"],
            *((*_TURN_COLUMNS, *ORDER_KEYS) if self._row_is_turn else ()),
        }
        written = {re.sub(r"^facts?_", "", name): cell for name, cell in row.cells.items() if name not in taken}
        try:
            as_json = parse_json(row.cells.get("facts", "{}"))
            if not isinstance(as_json, dict):
                raise ValueError("the facts column holds a JSON object")
            return {
                name: canonical_fact(name, value) for name, value in (as_json | written).items() if value is not None
            }
        except ValueError as error:
            raise InputError(str(error), self._path, row.line) from None


def _turn(row: _Row) -> Record:
    turn: Record = {name: cell for name, cell in row.cells.items() if name in _TURN_COLUMNS}
    # A row with neither a speaker nor words stands for a call that nobody answered.
    turn["text"] = row.first(TURN_KEYS["text"]) or ("" if row.first(TURN_KEYS["speaker"]) else None)
    if "tool_name" in row.cells:
        turn["tool_calls"] = [{"name": row.cells["tool_name"], "arguments": row.cells.get("tool_arguments")}]
    return turn


def _has_turn_columns(columns: list[str]) -> bool:
    return all(set(TURN_KEYS[key]) & set(columns) for key in ("speaker", "text"))


def _cell_text(cell: str) -> str:
    """Spreadsheets are given ="0042" to make them keep leading zeros."""
    return re.sub(r'^="(.*)"$', r"\1", cell.strip())


def _column_name(cell: str) -> str:
    name = plain_key(cell[:200])
    return "" if name.startswith("unnamed_") else name
