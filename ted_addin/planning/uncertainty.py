"""Bands around a projection."""

from statistics import NormalDist

import numpy as np

from ted_addin.data.table import Column, Floats, Paths, Table
from ted_addin.settings import Settings


def band(
    table: Table, columns: list[Column], paths: Paths, level: float, settings: Settings, factor: bool = False
) -> tuple[Floats, Floats]:
    """Low and high multipliers on the projected sum of `columns`, for each year after the base year."""
    horizon = paths.years[table.observed :] - table.base_year
    width = NormalDist().inv_cdf(0.5 + level / 200) * 0.03 * horizon**0.7
    return np.exp(-width), np.exp(width)
