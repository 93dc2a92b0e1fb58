"""NannyML's CBPE on the arrays in a folder. It runs in NannyML's own environment, as a script."""

import json
import os
import sys
import time
from pathlib import Path

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"

import nannyml
import numpy as np
import pandas as pd


def estimate(then: np.ndarray, y: np.ndarray, now: np.ndarray) -> float:
    """The estimated change in error."""
    names = [f"p{label}" for label in range(then.shape[1])]
    old, new = (pd.DataFrame(p, columns=names).assign(said=p.argmax(1)) for p in (then, now))
    binary = len(names) == 2
    estimator = nannyml.CBPE(
        metrics=["accuracy"],
        y_pred_proba=names[1] if binary else dict(enumerate(names)),
        y_pred="said",
        y_true="y",
        problem_type="classification_binary" if binary else "classification_multiclass",
        chunk_number=1,
    ).fit(old.assign(y=y))
    accuracy = estimator.estimate(new).filter(period="analysis").to_df()["accuracy"]["value"]
    return float((then.argmax(1) == y).mean() - accuracy.iloc[0])


if __name__ == "__main__":
    found = {}
    for path in Path(sys.argv[1]).glob("*.npz"):
        arrays, start = dict(np.load(path)), time.perf_counter()
        try:
            found[path.stem] = estimate(**arrays), time.perf_counter() - start
        except nannyml.exceptions.NannyMLException:  # Such as a class that is never predicted.
            continue
    Path(sys.argv[1], "found.json").write_text(json.dumps(found))
