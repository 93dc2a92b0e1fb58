"""Reproduce the papers' results: Pavlin et al.'s tables, or D-PDDM's Figures 7 and 8."""

import argparse
from typing import Any

from core.adapt.settings import AdaptSettings
from core.commands.common import Report, add_setting, files_report, table, typed
from core.commands.export_flags import add_export_options, export_options
from core.progress import Job, stage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    results = parser.add_subparsers(dest="result", required=True, metavar="RESULT")
    tables = results.add_parser("tables", help="Tables I to IV: error against events seen")
    add_setting(tables, "--trials", AdaptSettings(), "experiments.trials")
    add_setting(tables, "--particles", AdaptSettings(), "experiments.particles")
    tables.add_argument(
        "--prior", choices=("paper", "sparse"), default="paper", help="the prior (default paper)"
    )
    figures = results.add_parser("figure-8", help="Figures 7, 8a and 8b, as files")
    add_export_options(figures)
    for result, seed in ((tables, AdaptSettings().seed), (figures, 0)):
        result.add_argument(
            "--seed", type=typed(int), default=seed, help=f"the random seed (default {seed})"
        )
        # Suppressed, or its default would undo a --json given before the subcommand.
        result.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON value"
        )


def run(arguments: argparse.Namespace) -> Job[Report]:
    settings = AdaptSettings().changed({"seed": arguments.seed})
    if arguments.result == "figure-8":
        return _figures(arguments, settings.seed)
    size = {"trials": arguments.trials, "particles": arguments.particles}
    return _tables(settings.changed({"experiments": size}), arguments.prior)


def _tables(settings: AdaptSettings, prior: str) -> Job[Report]:
    from core.adapt.experiments import EVENTS, paper_tables

    size = settings.experiments
    outcomes = yield from paper_tables(size.trials, size.particles, (prior,), settings.seed)
    entries: list[dict[str, Any]] = []
    rows = []
    for outcome in outcomes:
        experiment, (low, high) = outcome.experiment, outcome.interval()
        *errors, knowing = outcome.errors.tolist()
        entries += [
            {"table": experiment.table, "events": events, "error": errors[i], "paper": paper}
            | {"low": float(low[i]), "high": float(high[i]), "knowing": knowing}
            for i, (events, paper) in enumerate(zip((0, *EVENTS), experiment.paper, strict=True))
        ]
        pairs = zip(errors, experiment.paper, strict=True)
        cells = [f"{100 * error:.1f} ({100 * paper:.1f})" for error, paper in pairs]
        rows.append([f"{experiment.table}: {experiment.title}", *cells, f"{100 * knowing:.1f}"])
    header = ["Table", "Fixed model", *(f"N={n}" for n in EVENTS), "Knows the shifts"]
    margin = 100 * max(entry["high"] - entry["error"] for entry in entries)
    note = (
        f"Error in %, with the paper's in brackets. {size.trials:,} trials: "
        f"95% intervals are within ±{margin:.1f}."
    )
    return Report(entries, f"{table(header, rows)}\n\n{note}")


def _figures(arguments: argparse.Namespace, seed: int) -> Job[Report]:
    options = export_options(arguments)
    from core.figures.detect.quality import paper_figures
    from core.figures.export import export_plots

    plots = yield from stage(paper_figures(seed), 0, 0.9)
    return files_report((yield from stage(export_plots(plots, arguments.out, options), 0.9, 1)))
