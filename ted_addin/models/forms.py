"""The energy paper's four forms (Eq. 27-30), fitted for the least MAPE (Eq. 31) on any drivers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ted_addin.cache import remembered
from ted_addin.data.table import Column, Floats, Paths, Table
from ted_addin.errors import TedError
from ted_addin.models.forms_equation import Equation
from ted_addin.models.forms_problem import problem_for
from ted_addin.models.forms_sample import Sample, sample_for
from ted_addin.settings import Settings


@dataclass(frozen=True)
class FormModel:
    """An equation from drivers in the sheet's own units to the target in `unit`.

    `scale` turns a prediction into Mtoe or Mt, and is None without a unit. `ranges` has each driver's least
    and greatest fitted value. Years after `base_year` are projected. `notes` say what the fit left out.
    """

    form: str
    optimizer: str
    target: str
    unit: str
    scale: float | None
    equation: Equation
    ranges: Mapping[str, tuple[float, float]]
    base_year: int
    notes: tuple[str, ...] = ()

    @property
    def drivers(self) -> tuple[str, ...]:
        return tuple(self.ranges)

    def predict(self, paths: Paths) -> Floats:
        """The target in every year. An observed year that the equation cannot give is NaN."""
        if missing := [header for header in self.drivers if header not in paths.values]:
            raise TedError(f"'{missing[0]}' cannot be projected as a driver. Name others in option drivers.")
        drivers = {header: paths.values[header] for header in self.drivers}
        result = self.equation.value(drivers)
        failed = np.argwhere(
            ~np.isfinite(result.T) & (paths.years > self.base_year).reshape(-1, *[1] * (result.ndim - 1))
        )
        if len(failed):
            at = tuple(failed[0][::-1])
            point = {header: np.broadcast_to(values, result.shape)[at] for header, values in drivers.items()}
            raise self._failure(point, paths.years[at[-1]])
        return np.where(np.isfinite(result), result, np.nan)

    def _failure(self, point: dict[str, float], year: int) -> TedError:
        """Why the equation has no value at these drivers."""
        powers = [(header, power) for term in self.equation.terms for header, power in term.active.items()]
        for header, power in powers:
            value = point[header]
            if np.isnan(value):
                return TedError(
                    f"'{header}' has no value in {year}, and the {self.form} form needs it. Type one."
                )
            if (value < 0 and power % 1) or (value == 0 and power < 0):
                return TedError(
                    f"'{header}' is {value:g} in {year}, and the {self.form} form cannot raise that to the power "
                    f"{power:.3g}. Type a positive value for that year, or use another model."
                )
        header, _ = max(powers, key=lambda pair: abs(pair[1] * np.log(abs(point[pair[0]]) or 1.0)))
        return TedError(
            f"The {self.form} form overflows in {year}, where '{header}' is {point[header]:g}. "
            "Check that value and its coefficients, or use another model."
        )


@dataclass(frozen=True)
class Solution:
    equation: Equation
    notes: tuple[str, ...]


@remembered
def solve(sample: Sample) -> Solution:
    problem = problem_for(sample)
    return Solution(problem.exact(), (*sample.notes, *problem.notes))


def fit_form(table: Table, target: Column, form: str, optimizer: str, settings: Settings) -> FormModel:
    sample = sample_for(table, target, form, settings)
    solution = solve(sample)
    ranges = {header: (float(values.min()), float(values.max())) for header, values in sample.values.items()}
    return FormModel(
        form,
        optimizer,
        sample.target,
        sample.unit,
        sample.scale,
        solution.equation,
        ranges,
        table.base_year,
        solution.notes,
    )
