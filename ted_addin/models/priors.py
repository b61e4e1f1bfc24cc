"""What a series is expected to do before its own history is seen, and how far forecasts miss.

`python benchmarks/forecast_constants.py` derives the constants that it lists as fitted, by minimising the
error of forecasts up to 8 years ahead from every origin in 28 countries, and scores them with each country
left out in turn. The rest are our own assumptions. No constant depends on the country's name or the decade.
Rates are yearly changes in logarithms, so 0.01 is 1% a year.
"""

from dataclasses import dataclass, replace

TYPICAL_CHANGE = 0.025  # stands in for one year's noise, so that a short history is not taken as exact
TYPICAL_PER_HEAD = {"energy": 0.55e-6, "co2": 1.65e-6}  # Mtoe and Mt: 0.55 toe a person, at 3 t CO2/toe
PER_HEAD_RANGE = (-1.5, 1.5)  # log distances from it beyond which the 28 countries say little
PANDEMIC = (2020, 2021)
RECOVERY = 0.5  # of what is left of a shock, each year


@dataclass(frozen=True)
class Prior:
    """Each `spread` is the standard deviation by which a country may differ from the expectation."""

    # With no driver to trust, a series goes on growing.
    growth: float
    growth_spread: float
    memory: float  # years over which the weight of the past falls to 1/e
    fade: float = 0.9  # what is left of the catch-up after a year
    lasting: tuple[float, float] = (0.0, 0.0)  # the range of the trend that lasts; the rest is catch-up
    fastest: float = 0.1  # the largest catch-up
    reverts: float = 0.0  # the share of a sudden last-year jump or fall that is undone
    # GDP, with a weight of 1, and the activities share `elasticity` by their weights.
    elasticity: float = 0.0
    passenger_km: float = 0.0
    tonne_km: float = 0.0
    named: float = 0.5  # a plain column in option drivers
    doubt: float = 0.1  # the weight that no driver gets
    mismatch: float = 0.04  # a driver whose yearly changes are this far from the target's loses half its weight
    rough: float = 0.05  # in a target that is noisier than this, `mismatch` grows in step
    gdp_spread: float = 0.0
    activity_spread: float = 0.0
    trend: float = 0.0
    trend_spread: float = 0.0
    # Added to either.
    population: float = 0.0  # elasticity, beside the other drivers
    population_alone: float = 0.0
    saturation: float = 0.0  # trend for each log unit of energy per head above the typical


ROAD = Prior(
    growth=0.015, growth_spread=0.01, memory=13, lasting=(-0.015, 0.0), reverts=0.3,
    elasticity=1.1, passenger_km=0.3, tonne_km=0.15, doubt=0.08, mismatch=0.04, rough=0.05,
    gdp_spread=0.17, activity_spread=0.15, trend=-0.009, trend_spread=0.0025,
    population=0.15, population_alone=0.7, saturation=-0.015, fade=0.95,
)  # fmt: skip
# The 28 countries have no other mode. These are taken to follow their own traffic, and to differ more.
OTHER_MODES = replace(
    ROAD, passenger_km=1.0, tonne_km=1.0, gdp_spread=0.3, activity_spread=0.3, trend_spread=0.01, saturation=0.0
)
PASSENGER_KM = Prior(
    growth=0.01, growth_spread=0.01, memory=10, lasting=(-0.01, 0.0), reverts=0.3,
    elasticity=0.6, gdp_spread=0.2, trend=0.0, trend_spread=0.01, population=0.3, population_alone=1.0,
)  # fmt: skip
TONNE_KM = Prior(
    growth=0.02, growth_spread=0.01, memory=10, lasting=(-0.01, 0.0), reverts=0.3,
    elasticity=1.1, gdp_spread=0.2, trend=0.0, trend_spread=0.01, population_alone=1.0,
)  # fmt: skip
GDP = Prior(
    growth=0.02, growth_spread=0.01, memory=10, lasting=(0.015, 0.015), population=1.0, population_alone=1.0
)
POPULATION = Prior(growth=0.003, growth_spread=0.05, memory=2, fade=0.96)
OTHER_DRIVER = Prior(growth=0.0, growth_spread=1.0, memory=5, fastest=0.3)
PRIORS = {
    "road": ROAD,
    "other modes": OTHER_MODES,
    "passenger_km": PASSENGER_KM,
    "tonne_km": TONNE_KM,
    "gdp": GDP,
    "population": POPULATION,
    "driver": OTHER_DRIVER,
}


@dataclass(frozen=True)
class Errors:
    """The mean absolute log error of a forecast, for a series whose yearly noise is TYPICAL_CHANGE."""

    first_year: float
    power: float  # of the horizon
    noise_power: float  # of the series' own noise against the typical
    drivers_first_year: float  # what projected drivers, or having none, add in quadrature
    drivers_power: float
    factor: float  # of an emission factor; grows with the root of the horizon
    correlation: float = 0.5  # between the errors of different modes


ERRORS = Errors(
    first_year=0.025, power=0.65, noise_power=0.5, drivers_first_year=0.02, drivers_power=0.9, factor=0.01
)
