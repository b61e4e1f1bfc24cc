"""Start, Coefficients and Metrics, which hold what the buttons write, and the cells that say if it is stale."""

import string

from ted_addin.book import layout
from ted_addin.book.results import CONVERGENCE_POINTS
from ted_addin.cells import Rows
from ted_addin.excel.charts import value_chart
from ted_addin.excel.page import (
    ALERT,
    HEADING,
    NAVY,
    NOTE,
    NUMBER,
    TEXT,
    WHOLE,
    WORDS,
    WRAPPED,
    Area,
    Page,
    Style,
)
from ted_addin.planning.scenarios import MAX_SCENARIOS

STALE = "The inputs have changed since: press"

_GUIDE = {
    "1. Edit the yellow sheets": {
        "Data": "One row a year. Future rows hold the paths that you have, such as GDP.",
        "Scenarios": "One policy measure a row.",
        "Settings": "The models and every assumption, with its source.",
    },
    "2. Read the green sheets, which follow at once": {
        "Energy": "By scenario, by mode, and the range of uncertainty.",
        "CO2": "The same for emissions.",
        "Checks": "How your data was read, and what looks doubtful.",
        "Questions": "What drives a scenario, what a target needs, what matters most.",
        "Drivers": "The traffic, modal splits and intensities behind each scenario.",
    },
    "3. Press a button on the TED tab": {
        "Refit": "Updates this headline and the blue sheets, Coefficients and Metrics.",
        "Compare models": "Scores every form, optimizer and learner on Metrics.",
        "Check data": "Lists the doubts about Data and Scenarios.",
        "Import": "Adds a statistical office's download to Data.",
        "Send a copy": "Saves the results and charts for a reader without TED Model.",
        "Check set-up": "Finds out why formulas or buttons do not work.",
    },
}
_WITHOUT_MACROS = {
    "3. Refit": {
        "ted run": "This command updates every result. This file has no macros, so no TED tab.",
    }
}
_CHANGE: Style = NUMBER | NOTE | {"num_format": "+0.0%;-0.0%;0.0%"}


def checksum_cells(page: Page) -> None:
    """One number that changes with any input: every value by its place, and every letter by its position."""
    page.put(0, 0, [["TED Model's own workings: the format, the inputs' checksum, and what the charts read."]])
    for row, name in enumerate(
        (layout.FORMAT, layout.CHECKSUM, layout.REFIT_CHECKSUM, layout.COMPARE_CHECKSUM), 1
    ):
        page.put(row, 0, [[name]])
        page.define(name, row, 1, row, 1)
    page.put(1, 1, [[layout.FORMAT_VERSION]])
    alphabet = string.ascii_letters + string.digits + "%+-.,;=() "
    for column, name in enumerate(layout.INPUTS, 2):
        value = f"IF(ISNUMBER({name}),2+SIGN({name})*LN(1+ABS({name})),1*ISTEXT({name}))"
        numbers = f"SUM({value}*SQRT(ROW({name})+COLUMN({name})/7))"
        words = f'_xlfn.TEXTJOIN("",TRUE,IF(ISTEXT({name}),{name},""))'
        places = "ROW($ZZ$1:$ZZ$2000)"
        letters = f'SUM(IFERROR(FIND(MID({words},{places},1),"|{alphabet}")-1,0)*SQRT({places}))'
        page.array((2, column, 2, column), f"={numbers}+{letters}/1000")
    page.formula(2, 1, "=C3+2*D3+3*E3")


def _stamp(page: Page, row: int, left: int, checksum: str, button: str) -> None:
    """Say, in red, when the values that a button wrote no longer match the inputs."""
    same = f"ABS({layout.CHECKSUM}-{checksum})<ABS({checksum})/1E+12"
    verdict = f'IF(IFERROR({same},FALSE),"Up to date with the inputs.","{STALE} {button}.")'
    page.formula(
        row, left, f'=IF({checksum}="","Press {button} on the TED tab to fill this in.",{verdict})', NOTE
    )
    page.when((row, left, row, left), f'LEFT({{cell}},{len(STALE)})="{STALE}"', ALERT)


def _values(page: Page, name: str, area: Area, heading: str, header_height: float = 20) -> None:
    page.put(area[0] - 1, area[1], [[heading]], HEADING)
    page.table(area, header_height)
    page.define(name, *area)


def start_sheet(page: Page, names_width: int, macros: bool, credit: str) -> None:
    amounts = [(13, NUMBER | {"bold": True}), (10, _CHANGE)] * 2
    page.columns(0, (2, TEXT), (16, TEXT), (68, TEXT), (3, TEXT), (names_width, TEXT), *amounts)
    page.sheet.set_default_row(19)
    page.title("TED Model", "Transport energy demand and CO2: forecasts and policy scenarios", left=1)
    page.sheet.set_row(3, 24)
    _values(page, layout.HEADLINE, (4, 4, 6 + MAX_SCENARIOS, 8), "Headline results of the last Refit", 34)
    page.when((5, 4, 5, 8), "TRUE", {"bg_color": "#EEF3F8"})
    _stamp(page, 1, 4, layout.REFIT_CHECKSUM, "Refit")
    page.put(2, 4, [[None]], NOTE)
    page.define(layout.REFIT_STAMP, 2, 4, 2, 4)
    row = 4
    steps = _GUIDE if macros else dict(list(_GUIDE.items())[:2]) | _WITHOUT_MACROS
    for step, items in steps.items():
        page.put(row, 1, [[step]], HEADING)
        for row, (name, purpose) in enumerate(items.items(), row + 1):
            label = TEXT | {"bold": True, "font_color": NAVY, "indent": 1}
            if page.workbook.get_worksheet_by_name(name):
                page.sheet.write_url(
                    row, 1, f"internal:'{name}'!A1", page.format(label | {"underline": 1}), name
                )
            else:
                page.put(row, 1, [[name]], label)
            page.put(row, 2, [[purpose]])
        row += 2
    notes: Rows = [["On a Mac the green sheets do not follow: Refit opens the results as a new workbook."]]
    page.put(row, 1, (notes if macros else []) + [[line] for line in credit.splitlines()], NOTE)


def _refit_title(page: Page) -> None:
    page.title(page.name, "")
    page.formula(1, 0, f'={layout.REFIT_STAMP}&""', NOTE)
    _stamp(page, 2, 0, layout.REFIT_CHECKSUM, "Refit")


def coefficients_sheet(page: Page) -> None:
    value = WRAPPED | {"align": "left"}
    page.columns(0, (12, TEXT), (60, TEXT), (64, value), (3, TEXT), (10, WHOLE), *[(9, NUMBER)] * 2, (52, TEXT))
    _refit_title(page)
    _values(
        page,
        layout.COEFFICIENTS,
        (5, 0, 500, 2),
        "The energy model. Give this table to TED_PROJECT as its model to keep it.",
    )
    curves = (5, 4, 5 + CONVERGENCE_POINTS, 6)
    _values(page, layout.CONVERGENCE, curves, "Convergence: best MAPE so far")
    page.put(2, 4, [[None]], NOTE)
    page.define(layout.CONVERGENCE_NOTE, 2, 4, 2, 4)
    chart = value_chart(
        page, curves, "Convergence of WO and WSO", 440, {"name": "Iteration", "min": 0}, {"name": "MAPE (%)"}
    )
    page.sheet.insert_chart(5, 7, chart, {"x_offset": 16, "object_position": 3, "description": "Convergence"})
    page.sheet.freeze_panes(6, 0)


def metrics_sheet(page: Page) -> None:
    scores = [(21, TEXT), *[(12, NUMBER)] * 7, (34, WORDS | WRAPPED), (44, WORDS | WRAPPED), (3, TEXT)]
    page.columns(0, *scores, (8, WHOLE), *[(10, NUMBER)] * 4)
    _refit_title(page)
    _values(page, layout.METRICS, (5, 0, 21, 1), "Errors of the model")
    fitted = (5, 11, 365, 15)
    _values(page, layout.FITTED, fitted, "Year by year")
    chart = value_chart(page, fitted, "Actual against fitted", 640, {}, {"min": 0})
    page.sheet.insert_chart(
        4, 2, chart, {"x_offset": 40, "object_position": 3, "description": "Actual against fitted"}
    )
    _values(page, layout.BACKTEST, (24, 0, 28, 7), "Forecasts of your own past: MAPE (%) by years ahead")
    _values(page, layout.CO2_METRICS, (31, 0, 38, 9), "The CO2 model")
    page.put(40, 0, [["Compare models"]], HEADING | {"font_size": 16, "font_color": NAVY})
    page.put(42, 0, [[None]], NOTE)
    page.define(layout.COMPARE_STAMP, 42, 0, 42, 0)
    _stamp(page, 41, 0, layout.COMPARE_CHECKSUM, "Compare models")
    for name, area, heading in (
        (layout.BACKTESTS, (45, 0, 54, 7), "Forecasts of your own past by every form: MAPE (%)"),
        (layout.OPTIMIZERS, (57, 0, 70, 7), "Fit by form and optimizer: MAPE (%) over repeated runs"),
        (layout.LEARNERS, (73, 0, 96, 9), "Every CO2 model"),
    ):
        _values(page, name, area, heading)
