"""What Refit, Compare models and Import do. Each computes everything before it writes anything."""

import hashlib
from dataclasses import dataclass
from itertools import groupby, zip_longest

from ted_addin import __version__, cells
from ted_addin.book import layout
from ted_addin.book.interface import Book
from ted_addin.cells import Cell, Rows
from ted_addin.data.reader import read_table
from ted_addin.data.table import LABELS, STANDARD_UNITS, Table
from ted_addin.errors import TedError
from ted_addin.settings import Settings, parse_settings
from ted_addin.sheet.call import call, evaluate

HEADLINE_YEAR = 2035
PROJECTIONS = {"energy": "TED_PROJECT", "co2": "CO2_PREDICT"}


@dataclass(frozen=True)
class Inputs:
    """The three input tables, as a formula would be given them."""

    data: Rows
    scenarios: Rows | None
    options: Rows

    @property
    def settings(self) -> Settings:
        return parse_settings([self.options])

    @property
    def stamp(self) -> str:
        content = [[list(map(cells.text, row)) for row in table or []] for table in vars(self).values()]
        digest = hashlib.sha256(repr(content).encode()).hexdigest()[:12]
        return f"TED Model {__version__}, seed {self.settings.seed}, inputs {digest}"


def is_planning_book(book: Book) -> bool:
    return book.locate(layout.FORMAT) is not None


def read_inputs(book: Book) -> Inputs:
    if not is_planning_book(book):
        raise TedError("This is not a TED planning workbook. Open one, or make one with 'ted new'.")
    if cells.number("The workbook's format", _cell(book, layout.FORMAT)) > layout.FORMAT_VERSION:
        raise TedError(f"This workbook comes from a newer TED Model than {__version__}. Upgrade TED Model.")
    data, scenarios, options = (layout.read_input(book, name) for name in layout.INPUTS)
    return Inputs(data, scenarios or None, options)


def refit(book: Book) -> Rows:
    """Fit the models chosen in Settings and write the results. Returns the headline, one row a scenario."""
    inputs = read_inputs(book)
    book.progress("Projecting the scenarios")
    headline = _headline(inputs)
    book.progress("Fitting the models")
    model = evaluate("TED_FIT", inputs.data, None, None, inputs.options)
    layout.write(
        book,
        {
            layout.HEADLINE: headline,
            layout.COEFFICIENTS: [row for row in model if row[0] != "metric"],
            layout.METRICS: [["Metric", "Value"], *(row[1:] for row in model if row[0] == "metric")],
            layout.FITTED: evaluate("TED_FIT", inputs.data, None, None, inputs.options, "table=fitted"),
            layout.REFIT_STAMP: [[inputs.stamp]],
            layout.REFIT_CHECKSUM: [[_cell(book, layout.CHECKSUM)]],
        },
    )
    return headline


def compare_models(book: Book) -> None:
    """Write how every form, optimizer and learner does. One that the data cannot support says why."""
    inputs = read_inputs(book)
    book.progress("Comparing forms and optimizers")
    optimizers = call("TED_COMPARE", inputs.data, inputs.options)
    book.progress("Training the CO2 learners")
    learners = call("CO2_FIT", inputs.data, None, inputs.options)
    layout.write(
        book,
        {
            layout.OPTIMIZERS: optimizers,
            layout.LEARNERS: learners,
            layout.COMPARE_STAMP: [[inputs.stamp]],
            layout.COMPARE_CHECKSUM: [[_cell(book, layout.CHECKSUM)]],
        },
    )


def import_data(book: Book, imported: Rows, overwrite: bool = False) -> int:
    """Merge a table into Data, leaving every other cell as it is. Returns how many cells changed."""
    from ted_addin.data.merge import merged

    old = read_inputs(book).data
    new = merged(old, imported, overwrite)
    sheet, top, left, bottom, right = layout.place(book, layout.DATA)
    layout.require_room(layout.DATA, new, sheet, bottom - top + 1, right - left + 1)
    count = 0
    for row, (before, after) in enumerate(zip_longest(old, new, fillvalue=[]), top):
        pairs = enumerate(zip_longest(before, after), left)
        for changed, run in groupby(pairs, key=lambda pair: pair[1][0] != pair[1][1]):
            if changed:
                values = {column: value for column, (_, value) in run}
                book.write(sheet, row, min(values), [list(values.values())])
                count += len(values)
    return count


def _cell(book: Book, name: str) -> Cell:
    return book.read(*layout.place(book, name))[0][0]


def _quantities(table: Table) -> list[str]:
    """What Data can give. CO2 follows from energy, if that has a unit."""
    energy = table.parts("energy")
    if not energy:
        return ["co2"]
    return ["energy", "co2"] if table.parts("co2") or energy[0].scale else ["energy"]


def _headline(inputs: Inputs) -> Rows:
    table = read_table(inputs.data)
    header: list[Cell] = ["Scenario"]
    results: dict[Cell, list[Cell]] = {}
    for quantity in _quantities(table):
        names, *years = evaluate(
            PROJECTIONS[quantity], inputs.data, inputs.scenarios, None, None, inputs.options
        )
        year, *values = next((row for row in years if row[0] == HEADLINE_YEAR), years[-1])
        header.append(f"{LABELS[quantity]} {cells.text(year)} ({STANDARD_UNITS[quantity]})")
        for name, value in zip(names[1:], values, strict=True):
            results.setdefault(name, []).append(value)
    return [header, *([name, *values] for name, values in results.items())]
