"""One offline HTML page that briefs a reader on a plan. Every number comes from a worksheet function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from jinja2 import Environment, PackageLoader

from ted_addin import __version__, cells
from ted_addin.cells import Cell, Rows
from ted_addin.data.reader import read_table
from ted_addin.data.table import LABELS, Floats, Table
from ted_addin.data.units import result_unit
from ted_addin.errors import TedError
from ted_addin.models.factor import emission_factor
from ted_addin.planning.scenarios import BASELINE, read_scenarios, scenario_named
from ted_addin.report import charts
from ted_addin.settings import SPECS, Settings, parse_settings
from ted_addin.sheet.call import evaluate

_FUNCTIONS = {"energy": ("TED_PROJECT", "anchored"), "co2": ("CO2_PREDICT", "factor")}
_TITLES = {"energy": "Energy", "co2": "CO2"}
_MAX_BARS = 12


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    chart: str = ""


@dataclass(frozen=True)
class _Plan:
    data: Rows
    scenarios: Rows | None
    options: Sequence[Cell | Rows]
    table: Table
    settings: Settings

    def unit(self, quantity: str) -> str:
        known = (self.table.parts(quantity) or self.table.parts("energy"))[0].scale is not None
        return result_unit(quantity, self.settings, known)[0]

    def spill(self, name: str, *arguments: Cell, **options: Cell) -> Rows:
        pairs = [[key, value] for key, value in options.items()]
        return evaluate(name, self.data, self.scenarios, *arguments, *self.options, pairs)

    def paths(
        self, quantity: str, default_model: bool = False, **options: Cell
    ) -> tuple[Floats, dict[str, Floats], str]:
        """The years, each column, and the last thing that the Note column says."""
        name, model = _FUNCTIONS[quantity]
        history = quantity == "energy" or self.settings.emissions == "tailpipe"
        rows = self.spill(name, None, model if default_model else None, history=history, **options)
        columns = {str(header): values for header, *values in zip(*rows, strict=True)}
        notes = columns.pop("Note") if any(isinstance(row[-1], str) for row in rows[1:]) else []
        numbers = {header: np.array(values, dtype=float) for header, values in columns.items()}
        return numbers.pop("Year"), numbers, str(notes[-1] or "") if notes else ""


def _by_scenario(plan: _Plan, quantity: str) -> tuple[str, str]:
    years, series, note = plan.paths(quantity)
    model = plan.settings.form if quantity == "energy" else plan.settings.co2_model
    caption = f"Model: {model}. The grey years are observed." + f" {note}." * bool(note)
    return caption, charts.over_time(years, series, plan.unit(quantity), plan.table.base_year)


def _by_mode(plan: _Plan, quantity: str, scenario: str) -> tuple[str, str]:
    years, series, _ = plan.paths(quantity, True, by="mode", scenario=scenario)
    series = {header.removeprefix(scenario).strip().title(): path for header, path in series.items()}
    chart = charts.over_time(years, series, plan.unit(quantity), plan.table.base_year, stacked=True)
    return f"{scenario}, by the {_FUNCTIONS[quantity][1]} model.", chart


def _uncertainty(plan: _Plan, quantity: str) -> tuple[str, str]:
    years, series, _ = plan.paths(quantity, True, interval=80, scenario=BASELINE)
    central, low, high = series.values()
    unit = plan.unit(quantity)
    caption = (
        f"Baseline by the {_FUNCTIONS[quantity][1]} model, with its 80% band: {_number(low[-1])} to "
        f"{_number(high[-1])} {unit} in {years[-1]:.0f}. The band comes from the errors of past forecasts."
    )
    return caption, charts.over_time(years, {BASELINE: central}, unit, plan.table.base_year, band=(low, high))


def _savings(plan: _Plan, quantity: str, scenario: str, year: int) -> tuple[str, str]:
    rows = plan.spill("TED_EXPLAIN", scenario, year, quantity=quantity)
    found = {str(name): float(str(value)) for section, name, value in rows if section == "saving"}
    names = sorted(found, key=lambda name: -abs(found[name]))[:_MAX_BARS]
    unit, values = plan.unit(quantity), np.array([found[name] for name in names])
    caption = f"{scenario} saves {_number(sum(found.values()))} {unit} against Baseline in {year}."
    return caption, charts.bars(names, np.zeros(len(names)), values, f"{unit} saved", 0) if names else ""


def _sensitivity(plan: _Plan, quantity: str, scenario: str, year: int) -> tuple[str, str]:
    rows = plan.spill("TED_SENSITIVITY", scenario, year, quantity=quantity)[1 : _MAX_BARS + 1]
    low, high, _, central = np.array([row[1:5] for row in rows], dtype=float).T
    names = [f"{row[0]} ({row[5]})" for row in rows]
    caption = f"{scenario} in {year}, when one input is varied and the others stay."
    return caption, charts.bars(names, low, high, plan.unit(quantity), central[0])


def _number(value: Cell) -> str:
    if not isinstance(value, float):
        return cells.text(value)
    return "" if np.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.4g}"


def _assumptions(plan: _Plan) -> Iterator[list[Cell]]:
    for key, spec in SPECS.items():
        value, mode = getattr(plan.settings, key), key.removesuffix("_factor")
        source = spec.source if value == getattr(Settings(), key) else "Typed in Settings"
        if spec.source and value is None and (energy := plan.table.find("energy", mode)) and energy.scale:
            value = emission_factor(plan.table, mode, plan.settings)
            source = "Estimated from Data" if plan.table.find("co2", mode) else source
            if plan.table.find("co2", "total") and not plan.table.find("co2", mode):
                source += "; then scaled to match Total CO2, if that is near"
        if value is not None and (spec.source or value != getattr(Settings(), key)):
            shown = ", ".join(map(str, value)) if isinstance(value, tuple) else value
            yield [key, shown, spec.unit, spec.help.split(". ")[0].rstrip("."), source]


def briefing(
    title: str, data: Rows, scenarios: Rows | None, options: Sequence[Cell | Rows]
) -> tuple[str, list[str]]:
    """The page, and the messages of the parts that failed. Option scenario picks the one looked at closely."""
    settings = parse_settings(options)
    table = read_table(data).configured(settings)
    # The page sets the shape of each table itself.
    shaping = ("scenario", "by", "interval", "step", "history", "table", "quantity")
    kept = replace(settings, **{key: getattr(Settings(), key) for key in shaping})
    pairs: Rows = [
        [key, ", ".join(map(str, value)) if isinstance(value, tuple) else value]
        for key, value in vars(kept).items()
    ]
    plan = _Plan(data, scenarios, [pairs], table, kept)
    known = read_scenarios(scenarios, table)
    energy = table.parts("energy")
    quantities = ["energy"] * bool(energy) + ["co2"] * bool(table.parts("co2") or energy[0].scale)
    main = settings.quantity if settings.quantity in quantities else quantities[-1]

    headline: Rows = [["Scenario"], *([scenario.name] for scenario in known)]
    for quantity in quantities:
        years, series, _ = plan.paths(quantity)
        year, reference = int(years[-1]), series[BASELINE][-1]
        headline[0] += [f"{_TITLES[quantity]} {year} {plan.unit(quantity)}", "Against Baseline"]
        for row, path in zip(headline[1:], series.values(), strict=True):
            row += [path[-1], f"{path[-1] / reference - 1:+.1%}" if reference and row[0] != BASELINE else None]
        if quantity == main:
            lowest = min(list(series)[1:] or series, key=lambda name: series[name][-1])
    focus = scenario_named(known, settings.scenario or lowest).name

    label = LABELS[main]
    parts: dict[str, Callable[[], tuple[str, str]]] = {
        **{f"{_TITLES[q]} by scenario": lambda q=q: _by_scenario(plan, q) for q in quantities},  # type: ignore[misc]
        f"{_TITLES[main]} by mode": lambda: _by_mode(plan, main, focus),
        f"How uncertain {label} is": lambda: _uncertainty(plan, main),
        **({"Savings by measure": lambda: _savings(plan, main, focus, year)} if focus != BASELINE else {}),
        "What matters most": lambda: _sensitivity(plan, main, focus, year),
    }
    sections, failures = [], []
    for heading, draw in parts.items():
        try:
            sections.append(Section(heading, *draw()))
        except TedError as error:
            failures.append(f"{heading}: {error}")
            sections.append(Section(heading, f"This could not be worked out. {error}"))
    measures = {measure: None for scenario in known for measure in scenario.measures}
    environment = Environment(loader=PackageLoader("ted_addin.report", "."), autoescape=True)
    environment.filters["cell"] = _number
    page = environment.get_template("briefing.html").render(
        title=title,
        version=__version__,
        first_year=table.years[0],
        base_year=table.base_year,
        year=year,
        headline=headline,
        sections=sections,
        measures=[["Measure", "Path"]]
        + [[m.label, ", ".join(f"{s.value * 100:g}% by {s.end}" for s in m.milestones)] for m in measures]
        + [
            [s.name, "includes " + ", ".join(o for o in s.depths if o not in (s.name, BASELINE))]
            for s in known
            if len(s.depths) > 2
        ]
        + [[name, "has its own paths in Data"] for name in table.scenarios],
        assumptions=[["Setting", "Value", "Unit", "Meaning", "Source"], *_assumptions(plan)],
        doubts=[row for row in plan.spill("TED_CHECK") if row[0] != "info"],
    )
    return page, failures
