"""Runs in statsforecast's own environment: AutoARIMA's time and forecast on each case."""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import AutoARIMA


def forecast(rows):
    """On logarithms, with the drivers as regressors."""
    values = np.log(np.array(rows[1:], dtype=float)[:, 1:])
    past = np.isfinite(values[:, 0])
    start = time.process_time()
    mean = AutoARIMA().forecast(values[past, 0], int((~past).sum()), values[past, 1:], values[~past, 1:])[
        "mean"
    ]
    return time.process_time() - start, np.exp(mean).tolist()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tables = json.load(sys.stdin)
    forecast(tables[0])  # the first call pays for lazy imports
    json.dump([forecast(rows) for rows in tables], sys.stdout)
