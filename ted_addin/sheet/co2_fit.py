"""CO2_FIT: the CO2 models side by side, on the training years, a random split and the last years."""

from dataclasses import replace

import numpy as np

from ted_addin.cells import Cell, Rows
from ted_addin.data.headers import mode_named
from ted_addin.data.table import Table
from ted_addin.data.units import result_unit
from ted_addin.errors import TedError
from ted_addin.models import co2_scores, factor
from ted_addin.models.co2_dataset import Dataset, Mask, co2_column, dataset
from ted_addin.models.co2_scores import Estimate
from ted_addin.models.metrics import metrics, refuse_zero
from ted_addin.settings import CO2_MODELS, LEARNERS, Settings

_METRICS = ("MSE", "MAE", "RMSE", "MAPE", "R2")
_TRAINED_FOR = {"training": "random", "random": "random", "last years": "last years"}


def co2_fit(table: Table, mode: Cell, settings: Settings) -> Rows:
    if settings.table == "convergence":
        raise TedError("CO2_FIT has no convergence table. Set option table to fitted or correlation.")
    mode = mode_named(mode if mode is not None else settings.mode or "total")
    names = _models(table, mode, settings)
    data = dataset(table, mode, settings.drivers)
    if energy := factor.energy_column(table, mode):
        # Every model is scored on the same years, and CO2 cannot be worked out from energy that is blank.
        data = replace(data, co2=np.where(np.isfinite(table.history(energy)), data.co2, np.nan))
    training = co2_scores.training_years(data, settings.seed)
    if settings.table == "correlation":
        return _correlations(data, training["random"])
    refuse_zero(data.target, data.years, data.co2)
    unit, scale = result_unit("co2", settings, known=co2_column(table, mode).scale is not None)
    estimates = _estimates(table, mode, data, training, names, settings)
    scored = {"training": training["random"]} | {split: data.usable & ~rows for split, rows in training.items()}
    names = [*names, "last value"]
    if settings.table == "fitted":
        rows: Rows = [["Year", "Split", f"Actual ({unit})" if unit else "Actual", *names]]
        for split, at in sorted(
            ((split, at) for split in scored for at in np.flatnonzero(scored[split])),
            key=lambda pair: (pair[0] == "last years", pair[1]),
        ):
            amounts = [data.co2[at], *(estimates[name, _TRAINED_FOR[split]].co2[at] for name in names)]
            rows.append([data.years[at], split, *(amount / scale for amount in amounts)])
        return rows
    return [
        ["Model", "Split", *_METRICS, "Accuracy", "Inputs", "Settings"],
        *(
            [name, split, *_scores(data, estimates[name, _TRAINED_FOR[split]], years, scale)]
            for name in names
            for split, years in scored.items()
        ),
    ]


def _models(table: Table, mode: str, settings: Settings) -> list[str]:
    """Option `models` is shared with the energy functions, so their models are passed over."""
    named = [name for name in CO2_MODELS if name in settings.models]
    return named or list(CO2_MODELS if factor.energy_column(table, mode) else LEARNERS)


def _estimates(
    table: Table, mode: str, data: Dataset, training: dict[str, Mask], names: list[str], settings: Settings
) -> dict[tuple[str, str], Estimate]:
    found = {("last value", split): co2_scores.by_last_value(data, rows) for split, rows in training.items()}
    if "factor" in names:
        fuel, target = factor.fuel(table, mode), co2_column(table, mode)
        target.required_scale()
        name, stated = f"{mode.title()} non-electric energy", factor.stated_factor(target.mode or mode, settings)
        for split, rows in training.items():
            found["factor", split] = co2_scores.by_factor(data, rows, fuel, name, stated)
    if learners := [name for name in names if name in LEARNERS]:
        found |= co2_scores.by_learners(data, training, learners, settings.seed, settings.workers)
    return found


def _scores(data: Dataset, estimate: Estimate, years: Mask, scale: float) -> list[Cell]:
    found = metrics(data.co2[years] / scale, estimate.co2[years] / scale)
    accuracy = co2_scores.lewis_class(found["MAPE"] or 0)
    return [*(found[name] for name in _METRICS), accuracy, ", ".join(estimate.inputs), estimate.settings]


def _correlations(data: Dataset, training: Mask) -> Rows:
    from ted_addin.models.learners.pipeline import correlations, passes

    rows: Rows = [["Input", "Correlation", "Kept", "Note"]]
    for item, found in correlations(data, training).items():
        why = "Has values in fewer than half of the training years." if found is None else "Weaker than moderate."
        rows.append([item.name, found, passes(found), "" if passes(found) else why])
    return rows
