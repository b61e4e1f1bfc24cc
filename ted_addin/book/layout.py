"""The defined names through which the buttons find their way, wherever a planner has moved the cells."""

from ted_addin import cells
from ted_addin.book.interface import Book
from ted_addin.cells import Rows, column_letters
from ted_addin.errors import TedError

FORMAT_VERSION = 1
FORMAT = "TED_Format"

DATA, SCENARIOS, SETTINGS = INPUTS = ("TED_Data", "TED_Scenarios", "TED_Settings")

# Options that shape one formula's table. Settings does not list them, and the buttons pass over them.
PER_FORMULA = ("table", "target", "quantity", "mode", "scenario", "by", "history", "step", "interval", "unit")

# A native formula over the inputs, so that stale results are marked even where the add-in is absent.
CHECKSUM = "TED_Checksum"

HEADLINE = "TED_Headline"
COEFFICIENTS = "TED_Coefficients"
METRICS = "TED_Metrics"
CO2_METRICS = "TED_CO2_Metrics"
FITTED = "TED_Fitted"
CONVERGENCE = "TED_Convergence"
CONVERGENCE_NOTE = "TED_Convergence_Note"
BACKTEST = "TED_Refit_Backtest"
REFIT_STAMP = "TED_Refit_Stamp"
REFIT_CHECKSUM = "TED_Refit_Checksum"

OPTIMIZERS = "TED_Compare_Optimizers"
LEARNERS = "TED_Compare_Learners"
BACKTESTS = "TED_Compare_Backtest"
COMPARE_STAMP = "TED_Compare_Stamp"
COMPARE_CHECKSUM = "TED_Compare_Checksum"


def place(book: Book, name: str) -> tuple[str, int, int, int, int]:
    found = book.locate(name)
    if found is None:
        raise TedError(
            f"The workbook has lost the range named {name}. Undo the deletion of its sheet or cells, "
            "or copy your inputs into a new workbook from 'ted new'."
        )
    return found


def trimmed(rows: Rows) -> Rows:
    """Without the blank rows below and the blank columns to the right."""
    filled = [row for row, values in enumerate(rows, 1) if values.count(None) < len(values)]
    rows = rows[: max(filled, default=0)]
    columns = enumerate(zip(*rows, strict=True), 1)
    width = max((column for column, values in columns if values.count(None) < len(values)), default=0)
    return [row[:width] for row in rows]


def read(book: Book, name: str) -> Rows:
    """The filled part of a named range."""
    return trimmed(book.read(*place(book, name)))


def read_input(book: Book, name: str) -> Rows:
    """An input table. What is typed below it, or beside Data, would be ignored, so it is refused."""
    sheet, top, left, bottom, right = place(book, name)
    last_row, last_column = book.extent(sheet) or (0, 0)
    beyond = [(bottom + 1, left, last_row, right)]
    if name == DATA:  # Scenarios and Settings may have notes beside them
        beyond.append((top, right + 1, last_row, last_column))
    for area in beyond:
        if area[0] > area[2] or area[1] > area[3]:
            continue
        for row, values in enumerate(book.read(sheet, *area), area[0]):
            for column, value in enumerate(values, area[1]):
                if not cells.is_blank(value):
                    raise TedError(
                        f"{sheet}!{column_letters(column)}{row} lies outside {name}, which ends at "
                        f"{column_letters(right)}{bottom}, so it would be ignored. Move it inside, "
                        "or insert rows or columns within the table to make room."
                    )
    return read(book, name)


def write(book: Book, tables: dict[str, Rows]) -> None:
    """Replace the contents of named ranges: all of them, or none if one is missing or too small."""
    places = {name: place(book, name) for name in tables}
    for name, (sheet, top, left, bottom, right) in places.items():
        require_room(name, tables[name], sheet, bottom - top + 1, right - left + 1)
    for name, (sheet, top, left, _, _) in places.items():
        old = read(book, name)
        new = [[None if cell == "" else cell for cell in row] for row in tables[name]]
        width = max(map(len, old + new), default=0)
        padded = [[*row, *[None] * (width - len(row))] for row in new + [[]] * (len(old) - len(new))]
        if trimmed(padded) != old:
            book.write(sheet, top, left, padded)


def require_room(name: str, rows: Rows, sheet: str, height: int, width: int) -> None:
    needed = max(map(len, rows), default=0)
    if len(rows) > height or needed > width:
        raise TedError(
            f"{name} on sheet {sheet} has {height} rows and {width} columns, but needs {len(rows)} and "
            f"{needed}. Insert rows or columns within it."
        )
