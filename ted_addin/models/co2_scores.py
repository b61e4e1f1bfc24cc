"""Each CO2 model's estimates of the years it was trained on, of a random fifth, and of the last fifth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ted_addin.cache import remembered
from ted_addin.data.table import Floats, Paths
from ted_addin.errors import TedError
from ted_addin.models.co2_dataset import Dataset, Mask
from ted_addin.models.factor import sound_factors

HELD_OUT = 0.2
FEWEST_YEARS = 3


@dataclass(frozen=True, eq=False)
class Estimate:
    """CO2 in every year of the dataset, and what it rests on."""

    co2: Floats
    inputs: tuple[str, ...]
    settings: str


def lewis_class(mape: float) -> str:
    """Lewis's classes, as the CO2 paper gives them in Section 4.1."""
    return "high" if mape <= 10 else "good" if mape <= 20 else "reasonable" if mape <= 50 else "inaccurate"


def training_years(data: Dataset, seed: int) -> dict[str, Mask]:
    """For each split, the years left to train on. They depend on which years have CO2, not on its values."""
    usable = np.flatnonzero(data.usable)
    if len(usable) < FEWEST_YEARS:
        raise TedError(
            f"'{data.target}' has {len(usable)} usable years, and scoring a model needs {FEWEST_YEARS}. "
            "Add years to Data, or check options base_year, years and exclude_years."
        )
    count = round(HELD_OUT * len(usable))
    held_out = {"random": np.random.default_rng(seed).permutation(usable)[:count], "last years": usable[-count:]}
    return {split: data.usable & ~np.isin(data.years, data.years[rows]) for split, rows in held_out.items()}


def by_last_value(data: Dataset, training: Mask) -> Estimate:
    """The CO2 of the training year before. Where there is none before, that of the one after."""
    rows, every = np.flatnonzero(training), np.arange(len(training))
    before = np.searchsorted(rows, every) - 1
    return Estimate(data.co2[rows[np.where(before >= 0, before, every == rows[0])]], (), "")


def by_factor(data: Dataset, training: Mask, fuel: Floats, name: str, stated: float | None) -> Estimate:
    """Fuel × the factor, which is interpolated between the sound training years and held after the last."""
    if stated is not None:
        return Estimate(fuel * stated, (name,), f"factor={stated:.4g} t CO2/toe, as set")
    years, factors = sound_factors(data.years[training], data.co2[training], fuel[training])
    settings = f"factor={factors[-1]:.4g} t CO2/toe in {years[-1]}{_left_out(data, training, years)}"
    return Estimate(fuel * np.interp(data.years, years, factors), (name,), settings)


def _left_out(data: Dataset, training: Mask, kept: np.ndarray) -> str:
    faulty = np.setdiff1d(data.years[training], kept)
    return f"; left out {', '.join(map(str, faulty))}" if len(faulty) else ""


@remembered
def by_learners(
    data: Dataset, splits: Mapping[str, Mask], names: list[str], seed: int, workers: int
) -> dict[tuple[str, str], Estimate]:
    """Estimates by learner and split. Every search starts from `seed`, whichever process runs it."""
    from joblib import Parallel, delayed

    from ted_addin.models.learners.fit import train
    from ted_addin.models.learners.pipeline import prepare

    prepared = {split: prepare(data, training) for split, training in splits.items()}
    jobs = [(name, split) for name in names for split in splits]
    models = Parallel(min(workers, len(jobs)))(delayed(train)(data, prepared[s], n, seed) for n, s in jobs)
    estimates = {}
    for (name, split), model in zip(jobs, models, strict=True):
        settings = "; ".join(f"{key}={value}" for key, value in model.grid_point.items())
        settings += "; learns CO2" + " per unit of energy" * (model.scaling.per is not None)
        settings += _left_out(data, splits[split], data.years[prepared[split].rows])
        inputs = tuple(item.name for item in model.scaling.inputs)
        estimates[name, split] = Estimate(model.predict(Paths(data.years, data.columns)), inputs, settings)
    return estimates
