"""A scenario's own driver paths: its rows in Data, its `growth` measures, and what follows from them."""

from collections.abc import Collection, Sequence

import numpy as np

from ted_addin.data.table import Column, Floats, Table
from ted_addin.planning.baseline import Baseline
from ted_addin.planning.scenarios import Measure, Scenario


def typed_path(table: Table, column: Column, scenario: Scenario, path: Floats) -> Floats | None:
    """`path`, which starts in the base year, bent through the values that the scenario has in Data, if any."""
    result = None
    for source in scenario.sources:
        typed = column.scenarios[source][table.observed - 1 :] if source in column.scenarios else np.empty(0)
        at = np.flatnonzero(np.isfinite(typed[1:])) + 1
        if not len(at):
            continue
        path = path if result is None else result
        steps, knots = np.arange(len(path)), [0, *at]
        if (path[at] > 0).all():
            result = path * np.interp(steps, knots, [1, *(typed[at] / path[at])])
        else:
            result = path + np.interp(steps, knots, [0, *(typed[at] - path[at])])
            result = result if column.quantity == "driver" else np.maximum(result, 0)
        result[at] = typed[at]
    return result


def _grown(path: Floats, measures: list[Measure], scenario: Scenario, base_year: int) -> Floats:
    """`path` at the typed rates from Start to End, and at its own rates in the other years."""
    boost = np.ones(len(path))
    setters: dict[int, tuple[Measure, int, int]] = {}
    for measure in measures:
        done = base_year
        for end, start, rate, row in measure.milestones:
            first = max(start or 0, done + 1)
            other, since, until = setters.get(scenario.depths[measure.owner], (measure, 0, 0))
            if other is not measure and first <= until and since <= end:
                raise measure.refusal(
                    f"'{scenario.name}' also includes '{other.label}' for the same years. Keep one."
                )
            setters[scenario.depths[measure.owner]] = (measure, min(since or first, first), max(until, end))
            at = np.arange(first - base_year, min(end - base_year + 1, len(path)))
            boost[at] = (1 + rate) * path[at - 1] / path[at]
            if not (boost[at] > 0).all() or np.isinf(boost[at]).any():
                raise measure.refusal(f"it cannot grow, as it is zero or blank in the years of row {row}.")
            done = max(done, end)
    return path * np.cumprod(boost)


def own_paths(
    baseline: Baseline, scenarios: Sequence[Scenario], column: Column, start: Floats
) -> dict[int, Floats]:
    """By position, the scenarios that have their own path for a column. `start` has a row for each scenario."""
    table, header, own = baseline.table, column.header, {}
    for index, scenario in enumerate(scenarios):
        path = typed_path(table, column, scenario, start[index]) if scenario.sources else None
        if growth := [m for m in scenario.measures if m.mode == header and m.lever == "growth"]:
            path = _grown(start[index] if path is None else path, growth, scenario, table.base_year)
        if nudge := scenario.nudges.get(header):
            path = (start[index] if path is None else path) * (1 + nudge) ** np.arange(start.shape[1])
        if path is not None:
            own[index] = path
    return own


def _follow(table: Table, column: Column, response: Floats) -> Floats:
    """A response to other drivers, which begins after the column's last typed value."""
    last = max(np.flatnonzero(np.isfinite(column.values))[-1] - table.observed + 1, 0)
    return np.where(np.arange(response.shape[1]) > last, response / response[:, last, None], 1)


def scenario_drivers(
    baseline: Baseline, scenarios: Sequence[Scenario], costed: Collection[str]
) -> dict[str, Floats]:
    """Each driver from the base year on, a row for each scenario, as the energy model is to see it.

    A scenario's own paths for the `costed` activity columns are left out: accounting costs those. A driver
    that no scenario moves is a read-only view of Baseline's path.
    """
    table = baseline.table
    shape = (len(scenarios), len(baseline.years))
    start = {header: path[table.observed - 1 :] for header, path in baseline.paths.values.items()}
    drivers = {header: np.broadcast_to(path, shape) for header, path in start.items()}
    grown = {m.mode for s in scenarios for m in s.measures if m.lever == "growth"}.union(
        *(s.nudges for s in scenarios)
    )
    any_sources = any(scenario.sources for scenario in scenarios)
    moved: set[str] = set()

    def move(column: Column, response: Floats | None = None) -> None:
        header = column.header
        path = drivers[header] if response is None else drivers[header] * response
        if header not in costed and (header in grown or any_sources):
            for index, own in own_paths(baseline, scenarios, column, path).items():
                path = path if path.flags.writeable else path.copy()
                path[index] = own
        if path is not drivers[header]:
            drivers[header] = path
            moved.add(header)

    def change(column: Column | None) -> Floats:
        if column is None or column.header not in moved:
            return np.ones(shape)
        return np.nan_to_num(drivers[column.header] / start[column.header], nan=1.0, posinf=1.0)

    columns = {c.header: c for c in table.columns if c.header in start}
    people, gdp, income = (
        next((c for c in columns.values() if c.quantity == quantity), None)
        for quantity in ("population", "gdp", "gdp_per_capita")
    )
    # GDP = population × GDP per capita stays true, whichever of the two money columns a scenario sets.
    for column in filter(None, (people, income)):
        move(column)
    if gdp:
        by_income = change(income)
        move(gdp, np.where(by_income != 1, by_income * change(people), 1) if income and moved else None)
    if gdp and income and moved:
        drivers[income.header] = start[income.header] * change(gdp) / change(people)
        moved.add(income.header)
    for column in columns.values():
        if column not in (people, gdp, income):
            causes = baseline.responses.get(column.header, {}) if moved else {}
            changes = [change(columns[cause]) ** power for cause, power in causes.items() if cause in moved]
            move(column, _follow(table, column, np.prod(changes, axis=0)) if changes else None)
    return drivers
