"""What is one category: in a file, across two tables, and through a saved monitor."""

from pathlib import Path

import numpy as np
import pytest

from core.data.changes import value_counts
from core.data.encoding import encode, learn_features
from core.data.findings import answer
from core.data.pairs import load_pair
from core.data.saved import load_monitor, rows_for
from core.data.settings import DataSettings, Source, Spelling
from core.figures.data.outputs import write_monitor
from core.progress import finish


def column_of(read, cells, name="v", **options):
    return read(f"{name},n\n" + "".join(f"{cell},1\n" for cell in cells), **options).column(name)


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        ("AA Aa aa", 3),
        ("AA aa", 2),
        ("AA Aa aa unknown NA", 4),
        ("AaBb aabb AABB Aabb", 4),
        ("R/R R/r r/r", 3),
        ("AB Ab aB ab", 4),
        ("mW MW", 2),
        ("North north NORTH", 1),
        ("Yes yes YES No no NO", 2),
        ("M m F f", 2),
        ("I i II ii III iii", 3),
        ("mm MM cm CM", 2),
        ("EU AS NA", 3),
        ("EU eu AS NA N/A", 3),
        ("EU AS na", 2),
        ("EU Asia NA", 2),
        ("A B NA", 2),
        ("01 001 1", 3),
        ("01 1 02 2 NA", 4),
    ],
)
def test_the_number_of_categories(read, cells, count):
    assert len(column_of(read, cells.split()).levels) == count


def test_na_can_be_named_as_missing(read):
    column = column_of(read, ["EU", "AS", "NA"], spelling=Spelling(missing=("v=NA",)))
    assert column.levels == ("AS", "EU")


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "120", "000"],
        ["01.5", "001.5", "1.5"],
        ["0", "1", "10"],
        [*map("{:02}".format, range(24)), *map(str, range(24))],
        [*"123" * 30, "02"],
    ],
)
def test_padded_counts_and_measurements_stay_numbers(read, cells):
    assert column_of(read, cells).values.tolist() == list(map(float, cells))


# The reference's cells, the current table's, and which of the former each of those is.
LATER = {
    "genotypes": (["AA", "Aa", "aa"], ["aa", "Aa"], [2, 1]),
    "one genotype": (["AA", "Aa", "aa"], ["aa"], [2]),
    "haplotypes": (["AB", "Ab", "aB"], ["Ab", "AB"], [1, 0]),
    "regions": (["AS", "EU", "NA"], ["NA"], [2]),
    "regions in lower case": (["AS", "EU", "NA"], ["na", "eu"], [2, 1]),
    "codes": (["001", "01", "1"], ["1"], [2]),
    "words": (["North", "South"], ["north ", "NORTH", "south"], [0, 0, 1]),
    "groups": (["AA", "BB"], ["bb", "aa"], [1, 0]),
    "signs": (["+", "-"], ["-"], [1]),
}


@pytest.mark.parametrize("case", LATER)
def test_the_reference_settles_features_and_classes(on, frame, case):
    before, after, places = LATER[case]
    old, new = (
        frame(60).assign(v=np.resize(cells, 60), sick=np.resize(cells, 60))
        for cells in (before, after)
    )
    pair, expected = finish(load_pair(on(old, new).inputs())), np.resize(places, 60).tolist()
    assert pair.classes.names == tuple(before)
    assert pair.classes.of(pair.current.table).tolist() == expected
    matrix = encode(learn_features(pair.reference.table, ["v"]), pair.current.table)
    assert (matrix.argmax(1) - 1).tolist() == expected
    counts = value_counts(pair.reference.column("v"), pair.current.column("v"))
    assert counts.names == tuple(before)
    assert counts.counts[1].tolist() == np.bincount(expected, minlength=len(before)).tolist()


def test_a_saved_monitor_settles_them_too(on, frame, saved, tmp_path):
    old, new = (
        frame(90).assign(**{case: np.resize(cells[side], 90) for case, cells in LATER.items()})
        for side in (0, 1)
    )
    settings = on(old, old, label__column="haplotypes", classifier__steps=10, rivals__count=10)
    finish(write_monitor(settings, path := tmp_path / "mine.monitor"))
    about = finish(load_monitor(str(path))).about
    table = finish(rows_for(about, Source(path=saved(new)), Spelling())).table
    assert about.classes.of(table)[:2].tolist() == [1, 0]
    for feature in (feature for feature in about.features if feature.name in LATER):
        places = LATER[feature.name][2]
        assert (encode([feature], table).argmax(1) - 1)[: len(places)].tolist() == places


def test_what_is_missing_in_the_reference_is_missing_later(on, frame):
    old, new = frame(60).assign(v=["EU", "Other", "NA"] * 20), frame(6).assign(v=["EU", "NA"] * 3)
    assert finish(load_pair(on(old, new).inputs())).current.column("v").levels == ("EU",)


@pytest.mark.parametrize(
    ("cells", "typed"),
    [(["AA", "Aa", "aa"], "aa"), (["AS", "EU", "NA"], "NA"), (["001", "01", "1"], "1")],
)
def test_a_split_by_group_tells_them_apart(on, frame, cells, typed):
    split = {"by": "group", "column": "v", "values": (typed,)}
    pair = finish(load_pair(on(frame(90).assign(v=cells * 30), split=split).inputs()))
    assert (pair.reference.places.tolist(), len(pair.current)) == (list(range(2, 90, 3)), 60)


def test_short_codes_that_were_made_one_are_noted(on, frame):
    pair = finish(load_pair(on(frame(60).assign(v=["Co", "Co", "CO", "Fe"] * 15)).inputs()))
    assert pair.notes == ("In “v”, “Co” and “CO” are one category.",)


@pytest.mark.parametrize(
    ("name", "form"),
    [("postcode", "{:05}"), ("homeZip", "{}"), ("postcode_id", "N{}"), ("PLZ", "{} AB")],
)
def test_postcodes_are_a_category(on, frame, name, form):
    table = frame(2000).assign(**{name: [form.format(1000 + n % 300 * 97) for n in range(2000)]})
    pair = finish(load_pair(on(table).inputs()))
    assert name in pair.features
    assert len(pair.reference.column(name).levels) == 300


def test_a_postcode_is_the_same_without_its_leading_zero(on, frame, read):
    old, new = frame(60).assign(zip=["02134", "90210"] * 30), frame(6).assign(zip=2134)
    pair = finish(load_pair(on(old, new).inputs()))
    counts = value_counts(pair.reference.column("zip"), pair.current.column("zip"))
    assert counts.counts.tolist() == [[30, 30], [6, 0]]
    assert column_of(read, [52000, 61000], "income_by_zip").kind == "numeric"


def test_a_monitor_of_version_1_reads_categories_as_it_was_trained_on_them(tmp_path):
    """Its reference had AA, Aa, aa and BB; EU, AS and NA; and 01, 001, 1 and 2."""
    genes, regions = ["AA", "Aa", "aa", "bb"] * 6, ["EU", "AS", "NA"] * 8
    rows = zip(genes, regions, ["01", "001", "1"] * 8, ["north", "SOUTH"] * 12, strict=True)
    lines = (
        f"{','.join(row)},{n / 8 - 1},{'No' if n < 6 else 'YES'}" for n, row in enumerate(rows)
    )
    (path := tmp_path / "new.csv").write_text("\n".join(["gene,region,code,site,x,sick", *lines]))
    monitor = str(Path(__file__).with_name("version-1.monitor"))
    found = finish(answer(DataSettings(monitor=monitor, current=Source(path=str(path)))))
    totals = [-15.92, 0, 18, 6, 0, 8, 8, 8, 0, 12, 12, 14.11, 0]
    assert found.scored.x.sum(0).tolist() == pytest.approx(totals, abs=0.01)
    verdict = found.verdicts["dpddm"]
    assert (verdict.p_value, verdict.statistic) == pytest.approx((0.844, 5 / 24))
    assert found.scored.errors.rate == pytest.approx(2 / 24)
