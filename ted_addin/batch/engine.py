"""One formula at a time through formualizer, on a scratch copy that holds values only."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import formualizer

from ted_addin.batch.addresses import LAST_ROW, Area, Position, column_letters
from ted_addin.batch.expression import Expression, Handed, Piece, Spill
from ted_addin.batch.values import Block, ExcelError, Value
from ted_addin.batch.workbook import Workbook
from ted_addin.batch.worksheet import Formula
from ted_addin.cells import Rows
from ted_addin.errors import TedError
from ted_addin.sheet.call import call
from ted_addin.sheet.catalog import FUNCTIONS

_KINDS = {
    "#NULL!": "Null",
    "#REF!": "Ref",
    "#NAME?": "Name",
    "#VALUE!": "Value",
    "#DIV/0!": "Div",
    "#N/A": "Na",
    "#NUM!": "Num",
}
# In a cell's stored value Excel itself writes its newer errors as #VALUE!.
_ERRORS = {kind: ExcelError(text) for text, kind in _KINDS.items()} | {"Calc": ExcelError("#VALUE!")}
_HANDED = "\ue000"  # marks the text that stands in for a range on its way to a TED function
_LONG_DECIMAL = re.compile(r"(?=[\d.]{17})\d+\.\d+")
_JOINING = {"&", "CONCAT(", "CONCATENATE(", "TEXTJOIN("}


class Unsupported(Exception):
    """Says why a formula cannot be calculated here."""


def _scratch(date_system: str = "1900") -> formualizer.Workbook:
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel, settings.date_system = False, date_system
    book = formualizer.Workbook(config=formualizer.WorkbookConfig(eval_config=settings, enable_changelog=False))
    book.set_temporal_egress("serial")
    book.add_sheet("Scratch")
    return book


@cache
def knows(function: str) -> bool:
    """Asked beforehand, since IFERROR would hide the #NAME? of a function that formualizer lacks."""
    book = _scratch()
    try:
        book.set_formula("Scratch", 1, 1, f"={function}()")
        result = book.evaluate_cell("Scratch", 1, 1)
    except (RuntimeError, formualizer.ExcelEvaluationError):
        return False
    return not (isinstance(result, dict) and result["kind"] in ("Name", "NImpl"))


def _inward(value: Any) -> Any:
    return {"type": "Error", "kind": _KINDS.get(value, "Value")} if type(value) is ExcelError else value


def _outward(value: Any) -> Any:
    if isinstance(value, list):
        return [_outward(item) for item in value]
    if isinstance(value, dict) and value.get("kind") in _ERRORS:
        return _ERRORS[value["kind"]]
    if value is None or type(value) in (float, str, bool, int):
        return float(value) if type(value) is int else value
    raise Unsupported("its formula is beyond the batch calculator")


class Engine:
    """Sees the workbook as it is now or, with `stored`, as the file held it."""

    def __init__(self, workbook: Workbook, stored: bool = False) -> None:
        self.ted_results: list[tuple[str, Rows]] = []  # the TED calls that the last formula made
        self._workbook, self._stored = workbook, stored
        self._book = _scratch("1904" if workbook.epoch.year == 1904 else "1900")
        self._aliases: dict[str, str] = {}
        self._waiting: dict[str, dict[int, list[int]]] = {}  # by sheet, the rows of each column not yet copied
        self._handed: list[Area | str | None] = []
        self._result: Any = None
        self._register("TED.KEEP", partial(setattr, self, "_result"))
        for name in FUNCTIONS:
            self._register(name, partial(self._call_ted, name))

    def _register(self, name: str, callback: Callable[..., Any]) -> None:
        self._book.register_function(name, callback, deterministic=False)

    def update(self, sheet: str, position: Position, value: Value) -> None:
        if sheet in self._aliases:
            self._book.set_value(self._aliases[sheet], *position, _inward(value))

    def _address(self, area: Area) -> str:
        """An area in the scratch copy, to which its columns are copied the first time."""
        sheet = self._workbook.sheet(area.sheet)
        if area.sheet not in self._aliases:
            self._aliases[area.sheet] = f"Sheet_{len(self._aliases)}"
            self._book.add_sheet(self._aliases[area.sheet])
            self._waiting[area.sheet] = {}
            for row, column in sorted({*sheet.values, *sheet.before}):
                self._waiting[area.sheet].setdefault(column, []).append(row)
        alias, waiting = self._aliases[area.sheet], self._waiting[area.sheet]
        read = sheet.stored if self._stored else sheet.values.get
        for column in [column for column in waiting if area.left <= column <= area.right]:
            for row in waiting.pop(column):
                self._book.set_value(alias, row, column, _inward(read((row, column))))
        if (area.top, area.bottom) == (1, LAST_ROW):
            return f"{alias}!{column_letters(area.left)}:{column_letters(area.right)}"
        return f"{alias}!{area.address}"

    def _spilled(self, spill: Spill) -> Area | str:
        return self._workbook.filled_from(spill.anchor, self._stored) or ExcelError("#REF!")

    def _text(self, piece: Piece) -> str:
        if isinstance(piece, Handed):
            self._handed.append(
                self._spilled(piece.source) if isinstance(piece.source, Spill) else piece.source
            )
            return f'"{_HANDED}{len(self._handed) - 1}"'
        piece = self._spilled(piece) if isinstance(piece, Spill) else piece
        return self._address(piece) if isinstance(piece, Area) else piece

    def _argument(self, given: Any) -> Any:
        if not (isinstance(given, str) and given.startswith(_HANDED)):
            return _outward(given)
        source = self._handed[int(given[1:])]
        return self._workbook.cells(self._workbook.used_part(source)) if isinstance(source, Area) else source

    def _call_ted(self, name: str, *given: Any) -> Any:
        try:
            rows = call(name, *map(self._argument, given))
        except (TedError, Unsupported) as error:
            rows = [[f"#TED! An argument of {name} cannot be read: {error}"]]
        self.ted_results.append((name, rows))
        return [["" if cell is None else cell for cell in row] for row in rows]  # as xlwings does

    def evaluate(self, formula: Formula, expression: Expression) -> Block:
        """A formula's whole result. Raises Unsupported."""
        self.ted_results, self._handed, self._result = [], [], Unsupported
        for sheet in sorted(expression.roams):
            self._address(Area(sheet, 1, 1, 1, self._workbook.sheet(sheet).last_column + 1))
        text = "".join(map(self._text, expression.pieces))
        if expression.area and not formula.array:
            text = f"@{text}"
        try:
            # The scratch cell has the formula's own row and column, which ROW() and @ depend on.
            self._book.set_formula("Scratch", *formula.area.corner, f"=TED.KEEP({text})")
            self._book.evaluate_cell("Scratch", *formula.area.corner)
            self._book.set_value("Scratch", *formula.area.corner, None)
        except (RuntimeError, formualizer.ExcelEvaluationError):
            self._result = Unsupported
        result = _outward(self._result)
        block = result if isinstance(result, list) else [[result]]
        if not block or not block[0]:
            return [[_ERRORS["Calc"]]]
        joins = not _JOINING.isdisjoint(expression.pieces) and not expression.calls_ted
        return [[_as_shown(value, joins) for value in row] for row in block]


def _as_shown(value: Value, joins: bool) -> Value:
    """A blank result is 0, and a number joined to text has Excel's 15 digits, not formualizer's 17."""
    if joins and type(value) is str:
        return _LONG_DECIMAL.sub(lambda match: f"{float(match[0]):.15g}", value)
    return 0.0 if value is None else value
