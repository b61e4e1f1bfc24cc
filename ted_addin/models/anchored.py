"""The default model: last value × Π (driver ratio)^elasticity × a slow trend."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ted_addin.data.table import ACTIVITIES, Column, Floats, Paths, Table
from ted_addin.errors import TedError
from ted_addin.settings import Settings

_WITH_ACTIVITY = {"gdp": 0.4, "population": 0.1, "passenger_km": 0.35, "tonne_km": 0.15}
_WITHOUT = {"gdp": 0.8, "population": 0.2}


@dataclass(frozen=True)
class Anchored:
    target: str
    anchor_year: int
    anchor_value: float
    elasticities: Mapping[str, float]
    trend: float

    def predict(self, paths: Paths) -> Floats:
        """The target in its own unit for all of `paths.years`."""
        at = self.anchor_year - int(paths.years[0])
        result = self.anchor_value * (1 + self.trend) ** (paths.years - self.anchor_year)
        for header, elasticity in self.elasticities.items():
            driver = paths.values[header]
            result = result * (driver / driver[..., at : at + 1]) ** elasticity
        return result


def fit_anchored(table: Table, column: Column, settings: Settings) -> Anchored:
    """The model of one energy or CO2 column."""
    known = np.flatnonzero(np.isfinite(column.values[: table.observed]))
    if len(known) < 3:
        raise TedError(f"'{column.header}' has {len(known)} values. A projection needs at least 3 years.")
    drivers = [
        c
        for c in table.columns
        if c.quantity in _WITH_ACTIVITY and c.mode in (None, column.mode) and table.history(c)[known[-1]] > 0
    ]
    priors = _WITH_ACTIVITY if any(c.quantity in ACTIVITIES for c in drivers) else _WITHOUT
    elasticities = {c.header: priors[c.quantity] for c in drivers}
    return Anchored(column.header, int(table.years[known[-1]]), column.values[known[-1]], elasticities, -0.005)
