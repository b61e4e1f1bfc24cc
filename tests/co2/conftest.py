import numpy as np
import pytest

from ted_addin import examples


@pytest.fixture
def synthetic():
    return examples.load("synthetic_data")


@pytest.fixture
def as_rows():
    """Builds a Data table from {header: values}, starting in 1995. NaN is a blank."""

    def build(columns):
        body = np.column_stack(list(columns.values())).astype(float).tolist()
        return [
            ["Year", *columns],
            *([1995 + at, *(v if v == v else None for v in row)] for at, row in enumerate(body)),
        ]

    return build


@pytest.fixture
def road():
    """25 synthetic years of one mode, at 3 t CO2/toe."""
    random = np.random.default_rng(0)
    gdp = 100 * np.exp(random.normal(0.04, 0.02, 25).cumsum())
    energy = gdp**0.8 / 4 * random.normal(1, 0.02, 25)
    return {
        "GDP (billion USD)": gdp,
        "Road energy (Mtoe)": energy,
        "Road CO2 (Mt)": 3 * energy * random.normal(1, 0.003, 25),
        "Road tonne-km (billion)": gdp * random.normal(1, 0.03, 25),
        "Rainfall (mm)": 600 + 50 * (-1.0) ** np.arange(25),
    }
