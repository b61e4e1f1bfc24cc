"""The sheets of TED formulas, which follow the inputs."""

from ted_addin.book import layout
from ted_addin.book.results import PROJECTIONS, TITLES
from ted_addin.excel import charts
from ted_addin.excel.charts import Blocks
from ted_addin.excel.page import (
    ALERT,
    AMBER,
    HEADING,
    INPUT,
    NOTE,
    NUMBER,
    TEXT,
    WHOLE,
    WORDS,
    WRAPPED,
    Area,
    Page,
)
from ted_addin.planning.scenarios import MAX_SCENARIOS

_TABLES = f"{layout.DATA},{layout.SCENARIOS}"
_DEFAULT_MODELS = "form=anchored; co2_model=factor"
_ALL_YEARS = 360
_PROJECTED_YEARS = 80  # that a chart has room for
_MODES = 6
_TABLE_ROW = 22
_TARGET = "-20% vs Baseline"


def _call(function: str, arguments: str, options: str = "") -> str:
    return f"={function}({arguments},{layout.SETTINGS}" + (f',"{options}")' if options else ")")


def _spill(page: Page, area: Area, formula: str, obstacle: str | None, header_height: float = 20) -> None:
    """A formula or, where the planner's data cannot support it yet, the reason and the formula to type."""
    page.table(area, header_height)
    if obstacle:
        page.put(area[0], area[1], [[obstacle]], NOTE)
        page.put(
            area[0] + 1, area[1], [[f"Then clear these two cells, and type in the upper one: {formula}"]], NOTE
        )
    else:
        page.spill(area[0], area[1], formula)


def projection_sheet(
    page: Page,
    details: Page,
    blocks: Blocks,
    quantity: str,
    unit: str | None,
    observed: int,
    no_band: str | None,
) -> Area | None:
    """The Energy or CO2 sheet, and its two tables on Details. Gives the scenario chart's block.

    `unit` is None where Data cannot give the quantity.
    """
    function, name = PROJECTIONS[quantity], TITLES[quantity]
    missing = (
        None if unit is not None else f"For {name} results, add a column such as 'Road energy (Mtoe)' to Data."
    )
    page.columns(0, (9, WHOLE))
    page.sheet.set_column(1, MAX_SCENARIOS + 2, 14, page.format(NUMBER))
    page.sheet.set_zoom(90)
    page.title(
        name,
        f"Live: follows Data, Scenarios and Settings. The chart shows the first {len(charts.LINES)} scenarios.",
    )
    top = 3 if missing else _TABLE_ROW
    _spill(page, (top, 0, top + _ALL_YEARS, 40), _call(function, f"{_TABLES},,"), missing, 34)

    # These two keep to the default models, whose modes add up and whose bands are calibrated.
    left = 0 if quantity == "energy" else _MODES + 7
    band_left = left + _MODES + 2
    options = f"{_DEFAULT_MODELS}; emissions=tailpipe; scenario=Baseline; history=true"
    subject, model = ("Energy", "anchored") if quantity == "energy" else ("Tailpipe CO2", "factor")
    details.columns(
        left, (8, WHOLE), *[(10, NUMBER)] * _MODES, (2, TEXT), (8, WHOLE), *[(10, NUMBER)] * 3, (6, TEXT)
    )
    for column, width, extra, heading, obstacle in (
        (left, _MODES, "by=mode", f"{subject} by mode", missing),
        (band_left, 3, "interval=80", f"{subject}, 80% range", missing or no_band),
    ):
        details.put(3, column, [[heading]], HEADING)
        area = (4, column, 4 + _ALL_YEARS, column + width)
        if obstacle:
            details.put(4, column, [["Not available for this data."]], NOTE)
        else:
            _spill(details, area, _call(function, f"{layout.DATA},,,", f"{options}; {extra}"), None, 34)
    if missing:
        return None

    chosen = f'VLOOKUP("{quantity}_unit",{layout.SETTINGS},2,FALSE)&""'
    default = "Mtoe" if quantity == "energy" else "Mt"
    blocks.page.formula(
        5, left, f'=" ("&IFERROR(IF({chosen}="","{default}",{chosen}),"{default}")&")"' if unit else '=""'
    )
    bracket, shown = blocks.page.reference(5, left, 5, left), f" ({unit})" if unit else ""
    page.formula(top - 1, 0, f'="{name} by scenario"&{bracket}', HEADING)
    last = 4 + observed + _PROJECTED_YEARS
    drawn = [
        (
            page,
            (top, 0, top + _PROJECTED_YEARS, len(charts.LINES)),
            f"{name} by scenario",
            charts.LINES,
            560,
            150,
        ),
        (
            details,
            (4, left, last, left + _MODES),
            f"Baseline by mode, {model} model",
            charts.LINES[:_MODES],
            420,
            55,
        ),
        (
            details,
            (4, band_left, last, band_left + 3),
            f"Baseline, 80% range, {model} model",
            charts.BAND,
            420,
            70,
        ),
    ]
    x, made = 0, []
    for source, area, title, lines, width, margin in drawn[: 2 if no_band else 3]:
        made.append(blocks.add(source, area, f'="{title}"&{bracket}', "Baseline " if source is details else ""))
        chart = blocks.chart(made[-1], lines, width, margin, title + shown)
        page.sheet.insert_chart(3, 0, chart, {"x_offset": x, "object_position": 3, "description": title})
        x += width + 8
    return made[0]


def details_sheet(page: Page) -> None:
    page.title("Details", "Live: Baseline with its history, as the Energy and CO2 sheets draw it.")
    page.sheet.freeze_panes(5, 0)
    page.sheet.repeat_rows(3, 4)


def checks_sheet(page: Page) -> None:
    page.title("Checks", "Live: each doubt about Data and Scenarios, and how each column was read.")
    page.columns(0, (10, TEXT), (36, TEXT), (12, WHOLE), (135, WRAPPED))
    page.when((4, 0, 1000, 0), '{cell}="error"', ALERT)
    page.when((4, 0, 1000, 0), '{cell}="warning"', ALERT | {"font_color": AMBER})
    _spill(page, (3, 0, 1000, 3), _call("TED_CHECK", _TABLES), None)
    page.sheet.freeze_panes(4, 0)


def drivers_sheet(page: Page, names_width: int) -> None:
    page.title(
        "Drivers", "Live: the drivers, modal splits and intensities behind each scenario, every fifth year."
    )
    page.columns(0, (names_width, TEXT), (7, WHOLE))
    page.sheet.set_column(2, 200, 13.5, page.format(NUMBER))
    _spill(page, (3, 0, 3000, 80), _call("TED_DRIVERS", f"{_TABLES},", "step=5"), None, 64)
    page.sheet.freeze_panes(4, 2)


def questions_sheet(page: Page, blocks: Blocks, block: Area, quantity: str) -> None:
    """Blank inputs follow the scenario chart's block, so the sheet survives any change of scenarios."""
    page.title(
        "Questions",
        "Live, with the default models: what drives a scenario, what a target needs, what matters most.",
    )
    explain = [(11, TEXT), (44, TEXT), (22, NUMBER), (3, TEXT)]
    target = [
        (50, TEXT),
        (6, WHOLE),
        *[(11, NUMBER | {"num_format": "0.0%"})] * 2,
        (11, NUMBER),
        (46, WORDS),
        (3, TEXT),
    ]
    page.columns(0, *explain, *target, (44, TEXT), *[(10, NUMBER)] * 4, (28, WORDS))
    _, left, _, right = block
    names, ends = (blocks.page.reference(row, left + 1, row, right) for row in (blocks.NAMES, blocks.ENDS))
    last_year = blocks.page.reference(blocks.ENDS, left, blocks.ENDS, left)
    asked = (
        (
            "Scenario",
            None,
            f'IFERROR(INDEX({names},MATCH(MIN({ends}),{ends},0)),"Baseline")',
            "Blank: the lowest.",
        ),
        ("Year", None, f"IFERROR({last_year},2035)", "Blank: the last projected year."),
        ("Quantity", quantity, f'"{quantity}"', "co2 or energy."),
        ("Target", _TARGET, f'"{_TARGET}"', "An amount, or text such as -20% vs 2019."),
    )
    for row, (label, value, otherwise, hint) in enumerate(asked, 3):
        page.put(row, 0, [[label]], TEXT)
        page.put(row, 1, [[value]], WORDS | INPUT | ({"num_format": "@"} if label == "Target" else {}))
        page.formula(row, 2, f'=IF(B{row + 1}="",{otherwise},B{row + 1})', NOTE | WORDS | {"shrink": True})
        page.put(row, 4, [[hint]], NOTE)
    page.sheet.data_validation(3, 1, 3, 1, {"validate": "list", "source": f"={names}", "show_error": False})
    page.sheet.data_validation(5, 1, 5, 1, {"validate": "list", "source": ["co2", "energy"]})
    for function, column, width, heading, more in (
        ("TED_EXPLAIN", 0, 3, "Where the change comes from", ""),
        ("TED_TARGET", 4, 6, "The Value with which each measure alone would meet the target", ",$C$7"),
        ("TED_SENSITIVITY", 11, 6, "What matters most", ""),
    ):
        page.put(8, column, [[heading]], HEADING)
        formula = (
            f'={function}({_TABLES},$C$4,$C$5{more},{layout.SETTINGS},"{_DEFAULT_MODELS}; quantity="&$C$6)'
        )
        _spill(page, (9, column, 500, column + width - 1), formula, None, 34)
