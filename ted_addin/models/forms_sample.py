"""What one of the energy paper's forms is fitted to: its target, its drivers and their years."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ted_addin.data.table import Column, Floats, Table
from ted_addin.data.units import result_unit
from ted_addin.errors import TedError
from ted_addin.models.metrics import refuse_zero
from ted_addin.settings import Settings

MAX_COEFFICIENTS = 100
MIN_COVERAGE = 0.75  # a column known in a smaller share of the target's years is a driver only if named
MAX_SPAN = 1e12  # between a column's smallest and largest size; a wider one is a typing slip, and overflows
CURVED = ("exponential", "power")  # the forms whose exponents are fitted

Group = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Sample:
    """`actual` is in `unit`, and `values` by header in the sheet's units. `groups` has each term's drivers."""

    form: str
    target: str
    unit: str
    scale: float | None
    years: NDArray[np.int64]
    actual: Floats
    values: dict[str, Floats]
    groups: tuple[Group, ...]
    notes: tuple[str, ...]

    @property
    def coefficients(self) -> int:
        return 1 + len(self.groups) + (len(self.values) if self.form in CURVED else 0)


def term_groups(form: str, drivers: Sequence[Column]) -> tuple[Group, ...]:
    """The drivers that are multiplied in each term of Eq. 27-30."""
    if form == "power":
        return (tuple(c.header for c in drivers),)
    pairs = combinations(drivers, 2) if form == "semi-quadratic" else ()
    return (
        *((c.header,) for c in drivers),
        *((a.header, b.header) for a, b in pairs if a.mode and a.mode == b.mode),
    )


def _unit(target: Column, settings: Settings) -> tuple[str, float | None]:
    if target.quantity not in ("energy", "electricity", "co2"):
        return target.unit, target.scale
    known = target.scale is not None
    unit, scale = result_unit("co2" if target.quantity == "co2" else "energy", settings, known)
    return unit, scale if known else None


def _drivers(
    table: Table, target: Column, usable: NDArray[np.bool_], settings: Settings
) -> tuple[list[Column], list[str]]:
    """The named drivers or else the default ones, with a note on each default that is too short."""
    if settings.drivers:
        named = list(dict.fromkeys(map(table.named, settings.drivers)))
        if any(c.header == target.header for c in named):
            raise TedError(f"'{target.header}' cannot explain itself. Take it out of option drivers.")
        return named, []
    # CO2 columns add up to one another, so one as the driver of another would give the answer away.
    barred = ("energy", "electricity", *(["co2"] if target.quantity == "co2" else []))
    drivers, notes, years = [], [], usable.sum()
    for column in table.columns:
        if column.quantity in barred or column.header == target.header:
            continue
        known = np.isfinite(table.history(column)[usable]).sum()
        if known >= MIN_COVERAGE * years:
            drivers.append(column)
        else:
            notes.append(
                f"'{column.header}' is left out: it has values in only {known} of the {years} years. "
                "To use it, name it in option drivers."
            )
    if not drivers:
        raise TedError(
            f"Data has no driver that covers the years of '{target.header}'. Add a column such as GDP, "
            "name a shorter one in option drivers, or use the anchored model."
        )
    return drivers, notes


def _refuse_too_few_years(sample: Sample, known: dict[str, int], usable: int) -> None:
    count, years = sample.coefficients, len(sample.years)
    has = f"The {sample.form} form has {count} coefficients for {len(sample.values)} drivers"
    if count > MAX_COEFFICIENTS:
        raise TedError(f"{has}, and the limit is {MAX_COEFFICIENTS}. Name fewer columns in option drivers.")
    if years < count:
        shortest = min(known, key=known.__getitem__)
        cause = f" ('{shortest}' has values in {known[shortest]} of {usable})" if years < usable else ""
        raise TedError(
            f"{has}, but there are only {years} years (rows) to fit them to{cause}. "
            "Add years, or name fewer columns in option drivers."
        )


def _refuse_overflow(header: str, years: NDArray[np.int64], values: Floats, divided_by: bool) -> None:
    sizes = np.abs(values)
    if not sizes.any():
        return
    decades = np.log10(sizes[sizes > 0])
    off = decades - np.median(decades)
    off = np.abs(off) if divided_by else off
    wild = (off > np.log10(MAX_SPAN)) | (np.abs(decades) > 100)
    if wild.any():
        raise TedError(
            f"'{header}' is {values[sizes > 0][wild][0]:g} in {years[sizes > 0][wild][0]}, "
            "which overflows the fit. Correct the value, or give the column in another unit."
        )


def sample_for(table: Table, target: Column, form: str, settings: Settings) -> Sample:
    """The years up to the base year in which the target and every driver have a value."""
    unit, scale = _unit(target, settings)
    actual = table.history(target) * (target.required_scale() / scale if scale else 1.0)
    usable = table.fit_years & np.isfinite(actual)
    drivers, notes = _drivers(table, target, usable, settings)
    history = np.array([table.history(c) for c in drivers])
    known = np.isfinite(history) & usable
    rows = known.all(axis=0)
    years, headers = table.years[: table.observed][rows], [c.header for c in drivers]
    counts = dict(zip(headers, known.sum(axis=1).tolist(), strict=True))
    if short := [f"'{header}'" for header in headers if counts[header] < usable.sum()]:
        notes.append(f"Only {len(years)} of {usable.sum()} years are fitted, for blanks in {short[0]}.")
    values = dict(zip(headers, history[:, rows], strict=True))
    groups = term_groups(form, drivers)
    sample = Sample(form, target.header, unit, scale, years, actual[rows], values, groups, tuple(notes))
    _refuse_too_few_years(sample, counts, int(usable.sum()))
    refuse_zero(target.header, years, sample.actual)
    _refuse_overflow(target.header, years, sample.actual, divided_by=True)
    for header, column in values.items():
        _refuse_overflow(header, years, column, divided_by=form in CURVED)
    return sample
