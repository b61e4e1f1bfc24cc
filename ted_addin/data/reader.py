"""Rows of cells to a Table."""

import numpy as np

from ted_addin import cells
from ted_addin.cells import Rows
from ted_addin.data.headers import parse_header
from ted_addin.data.table import Column, Table
from ted_addin.data.units import scale_of
from ted_addin.errors import TedError


def read_table(rows: Rows) -> Table:
    headers, *body = [row for row in rows if not all(map(cells.is_blank, row))]
    names = [cells.text(header) for header in headers]
    keyed = {}
    for row in body:
        record = dict(zip(names, row, strict=False))
        scenario = cells.text(record.get("Scenario"))
        key = ("" if scenario == "Baseline" else scenario, cells.year("A Year", record.get("Year")))
        if key in keyed:
            raise TedError(f"Year {key[1]} is repeated in Data. Keep one row for it.")
        keyed[key] = record
    years = np.arange(min(year for _, year in keyed), max(year for _, year in keyed) + 1)
    scenarios = tuple(dict.fromkeys(scenario for scenario, _ in keyed if scenario))
    columns = []
    for name in names:
        if name in ("", "Year", "Scenario"):
            continue
        paths = {scenario: np.full(len(years), np.nan) for scenario in ("", *scenarios)}
        for (scenario, year), record in keyed.items():
            if not cells.is_blank(record.get(name)):
                paths[scenario][year - years[0]] = cells.number(f"'{name}' in {year}", record[name])
        mode, quantity, unit = parse_header(name)
        columns.append(Column(name, mode, quantity, unit, scale_of(quantity, unit), paths.pop(""), paths))
    for quantity in ("energy", "co2"):
        ends = [years[np.isfinite(c.values)].max(initial=0) for c in columns if c.quantity == quantity]
        if any(ends):
            return Table(years, tuple(columns), int(max(ends)), scenarios)
    raise TedError("Data has no energy or CO2 column. Add one, such as 'Road energy (ktoe)'.")
