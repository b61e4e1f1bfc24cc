"""A form's MAPE (Eq. 31) as a problem for the optimizers, scaled so that the sheet's units play no part."""

import numpy as np

from ted_addin.data.table import Floats
from ted_addin.errors import TedError
from ted_addin.models.forms_equation import Equation, Term
from ted_addin.models.forms_sample import CURVED, Group, Sample
from ted_addin.optimize.exact import Separable, least_absolute, least_absolute_separable

EXPONENT_LIMITS = {"exponential": 3.0, "power": 10.0}
STARTS = {"exponential": 64, "power": 16}
COLLINEAR = 1e-5  # a term with less than this share of its variation to itself adds only rounding noise
LOG_OF_ZERO, LEAST_EXPONENT_OF_ZERO = -1e4, 0.1  # together they make exp(exponent × log) exactly zero


def _independent(columns: dict[Group, Floats]) -> list[Group]:
    """Those that are not a constant plus a mix of the ones before them (Gram-Schmidt)."""
    kept, basis = [], []
    for group, column in columns.items():
        own = column - column.mean()
        own /= np.linalg.norm(own) or 1.0
        for _ in range(2 if basis else 0):  # twice, to stay orthogonal
            own -= np.array(basis) @ own @ basis
        size = np.linalg.norm(own)
        if size > COLLINEAR and _varies(column):
            kept.append(group)
            basis.append(own / size)
    return kept


def _varies(values: Floats) -> bool:
    return bool(np.ptp(values) > 1e-10 * np.abs(values).max())


def _refuse_undefined(sample: Sample, header: str) -> None:
    values = sample.values[header]
    bad = values <= 0 if sample.form == "power" else values < 0
    if bad.any():
        raise TedError(
            f"'{header}' is {values[bad][0]:g} in {sample.years[bad][0]}, where the {sample.form} form needs "
            f"a positive number to take its {'power' if sample.form in CURVED else 'root'}. Correct the value, "
            "choose other columns with option drivers, or use the linear form."
        )


def _informative(sample: Sample) -> tuple[dict[Group, Floats], list[str]]:
    """The values of each driver and root whose effect the data can tell apart, and a note on each other."""
    varying = {header: values for header, values in sample.values.items() if _varies(values)}
    notes = [f"'{h}' never changes, so it is given no effect." for h in sample.values if h not in varying]
    if not varying:
        raise TedError(
            f"'{next(iter(sample.values))}' never changes, and no other driver does, so nothing can explain "
            f"'{sample.target}'. Add a driver that changes, or use the anchored model."
        )
    roots = [g for g in sample.groups if sample.form == "semi-quadratic" and g[1:] and set(g) <= set(varying)]
    for header in varying if sample.form in CURVED else dict.fromkeys(h for pair in roots for h in pair):
        _refuse_undefined(sample, header)
    columns: dict[Group, Floats] = {
        (h,): np.log(v) if sample.form == "power" else v for h, v in varying.items()
    }
    kept = _independent(columns)
    columns |= {(a, b): np.sqrt(varying[a] * varying[b]) for a, b in roots if (a,) in kept and (b,) in kept}
    kept = _independent(columns) if roots else kept
    for group in columns:
        if group not in kept:
            name = "The root of '{}' × '{}'".format(*group) if group[1:] else f"'{group[0]}'"
            notes.append(f"{name} follows from the other drivers (it is collinear), so it is given no effect.")
    return {group: columns[group] for group in kept}, notes


class Straight:
    """The linear and semi-quadratic forms, which are linear in every coefficient."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.columns, self.notes = _informative(sample)
        self.design = np.column_stack([*self.columns.values(), np.ones(len(sample.years))])
        self.design /= sample.actual[:, None]  # the residual of design @ weights = 1 is the relative error

    def equation(self, weights: Floats) -> Equation:
        found = dict(zip(self.columns, weights.tolist(), strict=False))
        terms = (Term(found.get(g, 0.0), dict.fromkeys(g, 1 / len(g))) for g in self.sample.groups)
        return Equation(tuple(terms), float(weights[-1]))

    def exact(self) -> Equation:
        return self.equation(least_absolute(self.design, np.ones(len(self.design))))


class Curved:
    """The exponential and power forms, on drivers divided by their geometric means."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.product = sample, sample.form == "power"
        columns, self.notes = _informative(sample)
        self.headers = [header for (header,) in columns]
        values = np.column_stack([sample.values[header] for header in self.headers])
        logs = np.log(np.where(values > 0, values, np.nan))
        self.centres = np.nanmean(logs, axis=0)
        self.logs = np.nan_to_num(logs - self.centres, nan=LOG_OF_ZERO)
        self.size = np.abs(sample.actual).mean()
        self.relative = self.size / sample.actual[:, None]
        upper = np.full(len(self.headers), EXPONENT_LIMITS[sample.form])
        lower = np.where(values.all(axis=0), -upper, LEAST_EXPONENT_OF_ZERO)
        self.separable = Separable(self.design, self.slopes, np.ones(len(values)), lower, upper)

    def design(self, exponents: Floats) -> Floats:
        logs = self.logs @ exponents[..., None] if self.product else self.logs * exponents[..., None, :]
        powers = np.exp(np.minimum(logs, 100))  # the cap keeps a hopeless trial finite
        return np.concatenate([powers, np.ones_like(powers[..., :1])], axis=-1) * self.relative

    def slopes(self, design: Floats, weights: Floats) -> Floats:
        return design[..., :-1] * weights[..., None, :-1] * self.logs

    def start(self) -> Floats:
        """The exponents of the log-linear regression for the power form, and of the linear form otherwise."""
        if not self.product:
            return np.ones(len(self.headers))
        slopes = np.linalg.lstsq(self.logs, -np.log(np.abs(self.relative[:, 0])))[0]
        return np.clip(slopes, self.separable.lower, self.separable.upper)

    def equation(self, exponents: Floats, weights: Floats) -> Equation:
        shifts = exponents * self.centres
        if self.product and np.abs(shifts).sum() > 600:
            raise TedError(
                f"The power form overflows, mostly through '{self.headers[np.abs(shifts).argmax()]}'. Give that "
                "column in a unit that brings its numbers nearer to 1, or name fewer columns in option drivers."
            )
        factors = (weights[:-1] * self.size * np.exp(-(shifts.sum() if self.product else shifts))).tolist()
        powers = dict(zip(self.headers, exponents.tolist(), strict=True))
        found = dict(zip(self.sample.groups if self.product else zip(self.headers), factors, strict=True))
        unused = 0.0 if self.product else 1.0
        terms = (Term(found.get(g, 0.0), {h: powers.get(h, unused) for h in g}) for g in self.sample.groups)
        return Equation(tuple(terms), float(weights[-1] * self.size))

    def exact(self) -> Equation:
        random = np.random.default_rng(0)  # not the planner's seed: an exact fit does not depend on that
        starts = random.uniform(-3, 3, (STARTS[self.sample.form], len(self.headers)))
        starts[0] = self.start()
        starts = np.maximum(starts, self.separable.lower)
        return self.equation(*least_absolute_separable(self.separable, starts))


def problem_for(sample: Sample) -> Straight | Curved:
    return Curved(sample) if sample.form in CURVED else Straight(sample)
