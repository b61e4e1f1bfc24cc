"""One mode's CO2 and the inputs that a learner may explain it with (CO2 paper, Table 2)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ted_addin.data.table import ACTIVITIES, MODES, Column, Floats, Table
from ted_addin.errors import TedError
from ted_addin.models.factor import electricity_columns

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Input:
    """A weighted sum of columns, by header. It is blank where the first is; other blanks add nothing."""

    name: str
    terms: tuple[tuple[str, float], ...]
    is_energy: bool = False

    def values(self, columns: Mapping[str, Floats]) -> Floats:
        first, *others = (columns[header] * weight for header, weight in self.terms)
        return sum(map(np.nan_to_num, others), first)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every year up to the base year, as typed. `co2` is in Mt, and NaN in years that must not be used."""

    target: str
    years: NDArray[np.int64]
    co2: Floats
    inputs: tuple[Input, ...]
    columns: Mapping[str, Floats]

    @property
    def usable(self) -> Mask:
        return np.isfinite(self.co2)


def co2_column(table: Table, mode: str) -> Column:
    if mode == "total":
        return table.total("co2")
    found = next((column for column in table.parts("co2") if column.mode == mode), None)
    if found is None:
        raise TedError(f"Data has no {mode} CO2 to learn from. Add a column such as '{mode.title()} CO2 (kt)'.")
    return found


def dataset(table: Table, mode: str, drivers: tuple[str, ...] = ()) -> Dataset:
    """The mode's dataset, with the inputs that option `drivers` names or else all that belong to it."""
    target = co2_column(table, mode)
    co2 = target.values[: table.observed] * (target.scale or 1)
    usable = table.fit_years & _typed(table, target)
    if (negative := usable & (co2 < 0)).any():
        raise TedError(f"'{target.header}' is negative in {table.years[negative.argmax()]}. Correct the value.")
    if mode == "total" and len({column.mode for column in table.columns} & {*MODES, "total"}) == 1:
        mode = target.mode or mode  # a table of one mode
    inputs = _named(table, mode, drivers) if drivers else _own(table, mode)
    headers = (header for item in inputs for header, _ in item.terms)
    by_header = {column.header: column.values[: table.observed] for column in table.columns}
    years, columns = table.years[: table.observed], {header: by_header[header] for header in headers}
    return Dataset(target.header, years, np.where(usable, co2, np.nan), tuple(inputs), columns)


def _typed(table: Table, target: Column) -> Mask:
    """Years with a typed CO2 value. A sum's interpolated years would carry held-out ones into training."""
    stated = table.find("co2", target.mode)
    known = [np.isfinite(column.values[: table.observed]) for column in table.parts("co2")]
    own = np.isfinite(stated.values[: table.observed]) if stated else False
    return own | (np.all(known, axis=0) & (target.mode == "total"))


def _observed(table: Table) -> list[Column]:
    return [c for c in table.columns if c.quantity != "co2" and np.isfinite(c.values[: table.observed]).any()]


def _named(table: Table, mode: str, drivers: tuple[str, ...]) -> list[Input]:
    named = list(dict.fromkeys(map(table.named, drivers)))
    if co2 := [column for column in named if column.quantity == "co2"]:
        raise TedError(f"'{co2[0].header}' cannot be an input of a CO2 model. Take it out of option drivers.")
    return [
        _energy(table, mode, [column])
        if (column.quantity, column.mode) == ("energy", mode)
        else _summed([column], column.header)
        for column in named
        if mode == "total" or column.mode in (None, "total", mode)
    ]


def _own(table: Table, mode: str) -> list[Input]:
    """The general drivers and the mode's columns. The total's energy and activity may be the modes' sums."""
    observed = _observed(table)
    inputs = [
        _summed([column], column.header)
        for column in observed
        if column.mode in (None, mode) and column.quantity not in ("energy", "electricity", *ACTIVITIES)
    ]
    for quantity in ("energy", *ACTIVITIES):
        parts = [column for column in observed if column.quantity == quantity]
        if own := [column for column in parts if column.mode == mode] or (parts if mode == "total" else []):
            name = f"Total {quantity.replace('_', '-')} (billion)" if len(own) > 1 else own[0].header
            inputs.append(_energy(table, mode, own) if quantity == "energy" else _summed(own, name, table))
    return inputs


def _summed(parts: list[Column], name: str, table: Table | None = None) -> Input:
    if table is None or len(parts) == 1:
        return Input(name, ((parts[0].header, 1.0),))
    largest_first = sorted(parts, key=lambda c: -np.nanmedian(c.values[: table.observed]) * c.required_scale())
    return Input(name, tuple((column.header, column.required_scale()) for column in largest_first))


def _energy(table: Table, mode: str, parts: list[Column]) -> Input:
    """Energy less electricity, which has no tailpipe."""
    energy = _summed(parts, parts[0].header if len(parts) == 1 else "Total energy (Mtoe)", table)
    electricity = electricity_columns(table, mode)
    unit = parts[0].required_scale() if electricity and len(parts) == 1 else 1
    less = tuple((column.header, -column.required_scale() / unit) for column in electricity)
    return Input(energy.name + " less electricity" * bool(less), energy.terms + less, is_energy=True)
