"""Runs in statsforecast's own environment: the CPU time of AutoARIMA with drivers on each case."""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import AutoARIMA


def seconds(rows):
    values = np.array(rows[1:], dtype=float)[:, 1:]
    values /= values[0]  # GDP in dollars beside energy in ktoe would be ill-conditioned
    past = np.isfinite(values[:, 0])
    start = time.process_time()
    AutoARIMA().forecast(values[past, 0], int((~past).sum()), values[past, 1:], values[~past, 1:])
    return time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tables = json.load(sys.stdin)
    seconds(tables[0])  # the first call pays for lazy imports
    json.dump([seconds(rows) for rows in tables], sys.stdout)
