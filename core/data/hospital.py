"""A simulated hospital, whose patients shift in a harmful way and in a harmless one."""

from functools import lru_cache

import numpy as np

from core.data.reading.table import DAY, Column, Table

_SIMULATED = "These patients are simulated. No real person's data is in this table."


@lru_cache(2)
def hospital(size: int = 24_000, seed: int = 0, youngest: int = 18) -> Table:
    """Simulated admissions from 2016 to 2021, about 4% of which end in death within 14 days.

    P(death | measurements) is the same at every age and date, so both shifts are covariate shifts.
    Old patients lie outside the support of young ones, which harms a model trained on the young.
    Planned admissions of mildly ill patients grow more common over time, which does no harm.
    """
    rng = np.random.default_rng(seed)

    def noise(sd: float) -> np.ndarray:
        return rng.normal(0, sd, size)

    first, end = np.array(["2016", "2022"], "M8[D]").astype(int)
    day = np.sort(rng.integers(first, end, size))
    late = np.clip((day - day[0]) / (day[-1] - day[0]) * 1.5 - 0.5, 0, 1)
    age = np.round(youngest + (100 - youngest) * rng.beta(2.1, 1.6, size))
    old = np.clip((age - 55) / 35, 0, None)
    planned = rng.random(size) < 0.25 + 0.4 * late
    illness = np.where(planned, -np.abs(noise(0.7)), noise(1))

    pulse = 84 + 11 * illness - 5 * old + noise(8)
    pressure = 124 - 10 * illness + 14 * old + noise(11)
    breathing = 18 + 2.6 * illness + noise(2)
    temperature = 37.2 + 0.5 * illness * (1 - old) + noise(0.4)
    oxygen = np.minimum(100, 96 - 1.5 * illness - 1.5 * old + noise(1.3))
    creatinine = 75 * np.exp(0.15 * illness + 0.6 * old + noise(0.2))
    albumin = 41 - 1.5 * illness - 6 * old + noise(2.5)
    lactate = 1.4 * np.exp(0.35 * illness + noise(0.25))
    conditions = rng.poisson(0.8 + 3 * old)
    strain = (
        (pulse - 84) / 28 - (pressure - 124) / 30 + (breathing - 18) / 7 + np.log(lactate / 1.4)
    )
    frailty = np.clip((38 - albumin) / 5, 0, None) * np.log(np.maximum(creatinine, 90) / 90)
    died = rng.logistic(size=size) < 3.6 * strain + 8 * frailty - 9.9

    def number(name: str, values: np.ndarray, decimals: int = 0) -> Column:
        return Column(name, "numeric", np.round(values, decimals).astype(float))

    def category(name: str, codes: np.ndarray, *levels: str) -> Column:
        return Column(name, "categorical", codes.astype(float), levels)

    columns = (
        number("patient id", np.arange(size) + 1),
        Column("admitted", "time", day * float(DAY)),
        number("age", age),
        category("sex", rng.random(size) < 0.52 - 0.1 * old, "female", "male"),
        category("admission", planned, "emergency", "planned"),
        number("pulse", pulse),
        number("blood pressure", pressure),
        number("breathing rate", breathing),
        number("temperature", temperature, 1),
        number("oxygen", oxygen),
        number("creatinine", creatinine),
        number("albumin", albumin, 1),
        number("lactate", np.where(rng.random(size) < 0.2, np.nan, lactate), 1),
        number("chronic conditions", conditions),
        category("died", died, "no", "yes"),
    )
    return Table(
        "the simulated hospital",
        columns,
        np.arange(size) + 1,
        notes=(_SIMULATED,),
        introduction="Simulated patients.",
    )
