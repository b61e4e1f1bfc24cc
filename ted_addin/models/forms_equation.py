"""The equation that all four forms share: a constant plus weighted products of powers of the drivers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ted_addin.data.table import Floats


@dataclass(frozen=True)
class Term:
    """weight × Π driver ^ exponent. A linear term has one exponent of 1, a root term two of 0.5."""

    weight: float
    exponents: Mapping[str, float]

    @property
    def active(self) -> dict[str, float]:
        """The exponents of the drivers that have any effect."""
        return {header: power for header, power in self.exponents.items() if power and self.weight}

    def value(self, drivers: Mapping[str, Floats]) -> Floats | float:
        return math.prod((drivers[header] ** power for header, power in self.active.items()), start=self.weight)


@dataclass(frozen=True)
class Equation:
    terms: tuple[Term, ...]
    constant: float

    def value(self, drivers: Mapping[str, Floats]) -> Floats:
        """NaN or infinite, without a warning, where a power is undefined or overflows."""
        shape = np.broadcast_shapes(*(np.shape(values) for values in drivers.values()))
        with np.errstate(all="ignore"):
            return sum((term.value(drivers) for term in self.terms), np.full(shape, self.constant))
