"""The CO2 paper's pipeline up to the learner: fill gaps, screen by Pearson correlation, normalise."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from ted_addin.data.table import Floats
from ted_addin.errors import TedError
from ted_addin.models.co2_dataset import Dataset, Input, Mask
from ted_addin.models.factor import sound_factors
from ted_addin.models.learners.prepare import KNOWN_SHARE, MODERATE, GapFiller, Logs, pearson, windows

FEWEST_ROWS = 6
PER_FUEL=True
CLEAN=True


def _matrix(inputs: tuple[Input, ...], years: NDArray[np.int64], columns: Mapping[str, Floats]) -> Floats:
    """(…, year, column): the year, then the inputs."""
    return np.stack(np.broadcast_arrays(years, *(item.values(columns) for item in inputs)), axis=-1, dtype=float)


def correlations(data: Dataset, training: Mask) -> dict[Input, float | None]:
    """Each input's correlation with CO2 in the training years; None if it has too few values there."""
    known = tuple(i for i in data.inputs if np.isfinite(i.values(data.columns)[training]).mean() >= KNOWN_SHARE)
    filled = GapFiller().fit_transform(_matrix(known, data.years, data.columns)[training])
    return dict.fromkeys(data.inputs) | dict(zip(known, pearson(filled, data.co2[training]).tolist(), strict=True))


def passes(correlation: float | None) -> bool:
    return abs(correlation or 0) >= MODERATE


@dataclass(frozen=True, eq=False)
class Scaling:
    """From columns to a learner's inputs, and from its answer back to CO2."""

    inputs: tuple[Input, ...]
    features: Pipeline
    target: Pipeline
    per: int | None  # the input that CO2 is divided by

    def encode(self, years: NDArray[np.int64], columns: Mapping[str, Floats]) -> tuple[Floats, Floats]:
        """The scaled inputs (…, year, input), and the energy that the answer is per unit of, or 1."""
        raw = _matrix(self.inputs, years, columns)
        filled = self.features[0].transform(raw.reshape(-1, raw.shape[-1]))
        energy = np.ones(len(filled)) if self.per is None else filled[:, self.per]
        return self.features[1:].transform(filled).reshape(*raw.shape[:-1], -1), energy.reshape(raw.shape[:-1])

    def decode(self, answer: Floats, energy: Floats) -> Floats:
        return np.maximum(self.target.inverse_transform(answer[:, None]).reshape(energy.shape) * energy, 0)


@dataclass(frozen=True, eq=False)
class Prepared:
    """What every learner trains on. `x` has all years, for the windows; `y` has those of `rows`."""

    scaling: Scaling
    rows: Mask
    x: Floats
    y: Floats

    def windows(self, length: int) -> Floats:
        return windows(self.x, length)[self.rows]


def prepare(data: Dataset, training: Mask) -> Prepared:
    """Nothing outside `training` is seen, neither CO2 nor inputs.

    Where energy passes screening, the target is CO2 per unit of it, in the years where that is sound.
    A forest or a kernel cannot follow a level beyond its training range, but it need not for this ratio.
    """
    if training.sum() < FEWEST_ROWS:
        raise TedError(
            f"'{data.target}' has {training.sum()} years to train on, and a learner needs {FEWEST_ROWS}. "
            "Add years to Data, or use the model factor."
        )
    inputs = _screened(data, training)
    per = next((place for place, item in enumerate(inputs) if item.is_energy and PER_FUEL), None)
    rows = training
    if per is not None:
        years, ratios = sound_factors(data.years[rows], data.co2[rows], inputs[per].values(data.columns)[rows])
        if not CLEAN: years=data.years[rows]; ratios=data.co2[rows]/inputs[per].values(data.columns)[rows]
        rows, per = (np.isin(data.years, years), per) if len(years) >= FEWEST_ROWS else (rows, None)
    seen = {header: np.where(rows, values, np.nan) for header, values in data.columns.items()}
    features = make_pipeline(GapFiller(), Logs(), StandardScaler()).fit(_matrix(inputs, data.years, data.columns)[rows])
    target = make_pipeline(Logs(), StandardScaler())
    y = target.fit_transform((data.co2[rows] if per is None else ratios)[:, None])[:, 0]
    scaling = Scaling(inputs, features, target, per)
    return Prepared(scaling, rows, scaling.encode(data.years, seen)[0], y)


def _screened(data: Dataset, training: Mask) -> tuple[Input, ...]:
    found = correlations(data, training)
    if kept := tuple(item for item in found if passes(found[item])):
        return kept
    best = max(found, key=lambda item: abs(found[item] or 0), default=None)
    if best is None:
        why = "Data has no driver for it, or option drivers names none"
    elif found[best] is None:
        why = f"'{best.name}' has values in fewer than half of the training years"
    else:
        why = f"the strongest Pearson correlation, with '{best.name}', is {found[best]:.2f} and ±{MODERATE} is needed"
    raise TedError(
        f"No input passes screening for '{data.target}': {why}. "
        "Add a column that moves with it, such as its energy, or use the model factor."
    )
