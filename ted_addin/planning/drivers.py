"""Baseline paths of the drivers: typed values as they are, blanks projected."""

from collections.abc import Iterable

import numpy as np

from ted_addin.data.table import Column, Paths, Table, interpolated
from ted_addin.settings import Settings


def project_drivers(table: Table, to_year: int, settings: Settings, columns: Iterable[Column]) -> Paths:
    """The columns from the table's first year to `to_year`."""
    years = np.arange(table.years[0], to_year + 1)
    values = {}
    for column in columns:
        path = np.concatenate([interpolated(column.values), np.full(len(years), np.nan)])
        known = path[np.isfinite(path)][-10:]
        if len(known):
            last = np.flatnonzero(np.isfinite(path))[-1]
            growth = np.median(np.diff(np.log(known))) if len(known) > 1 and known.min() > 0 else 0
            steps = np.clip(growth, -0.05, 0.05) * 0.95 ** np.arange(1, len(path) - last)
            path[last + 1 :] = known[-1] * np.exp(np.cumsum(steps))
        values[column.header] = path[: len(years)]
    return Paths(years, values)


def responses(table: Table, settings: Settings) -> dict[str, dict[str, float]]:
    """For each column that `auto` projects from GDP and population, its elasticity to each of them."""
    gdp = table.find("gdp")
    return {c.header: {gdp.header: 0.7} for c in table.columns if gdp and c.quantity.endswith("_km")}
