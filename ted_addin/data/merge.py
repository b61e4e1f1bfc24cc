"""Tables back to cells."""

import math

from ted_addin.cells import Rows
from ted_addin.data.table import Table


def clean_rows(table: Table) -> Rows:
    """A Table as a Data table with one header row and a Scenario column."""
    rows: Rows = [["Year", *(column.header for column in table.columns), "Scenario"]]
    for scenario in (None, *table.scenarios):
        paths = [(c.values if scenario is None else c.scenarios[scenario]).tolist() for c in table.columns]
        for year, *values in zip(table.years.tolist(), *paths, strict=True):
            if not all(map(math.isnan, values)):
                rows.append([year, *(None if math.isnan(value) else value for value in values), scenario])
    return rows
