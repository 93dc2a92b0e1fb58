"""Merged cells, formulas, and workbooks that unpack to far more than they weigh."""

import io
import re
import zipfile

import openpyxl
import pytest

from core.data.reading.formats import grid
from core.errors import InputError

SHEET = "xl/worksheets/sheet1.xml"


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def xlsx(rows, merges=(), edit=lambda xml: xml):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    return zipped(members | {SHEET: edit(members[SHEET])})


def ods(*rows):
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def cell(text, more=""):
    start = f'<table:table-cell office:value-type="string" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def texts(table):
    return {column.name: table.texts(column) for column in table.columns}


def test_each_row_gets_the_merged_value_but_titles_stay_titles(read):
    rows = [
        ["Doses by site"],
        ["site", "measured"],
        [None, "am", "pm"],
        ["North", 1, 2],
        [None, 3, None],
        [None, None, None],
        ["Second week"],
        ["South", 5, 6],
        [None, 7, 8],
    ]
    merges = ["B2:D2", "B3:B4", "C3:D3", "B5:B7", "C6:D6", "B8:D8", "B9:B10"]
    table = read(xlsx([[], *([None, *row] for row in rows)], merges), "t.xlsx")
    assert texts(table) == {
        "site": ["North", "North", "South", "South"],
        "am": ["1", "3", "5", "7"],
        "pm": ["2", "3", "6", "8"],
    }
    assert "row 2, 3, 8" in table.notes[0]


def test_merges_and_formulas_in_opendocument(read):
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    content = ods(
        cell("site") + cell("n") + cell("twice"),
        cell("North", 'table:number-rows-spanned="3"') + cell(1) + cell(2),
        "<table:covered-table-cell/>" + cell(2) + formula,
        cell("South") + cell(3) + cell(6),
    )
    table = read(content, "t.ods")
    assert texts(table)["site"] == ["North", "North", "South"]
    with pytest.raises(InputError, match=r"“twice”, row 3 .*no stored result"):
        table.column("twice").checked()


FORMULAS = [["n", "twice", "site"], *([n, f"=A{n + 1}*2", "a"] for n in (1, 2, 3))]


def storing(value):
    return lambda xml: re.sub(r"<v ?/>|<v></v>", f"<v>{value}</v>", xml)


@pytest.mark.parametrize("edit", [lambda xml: xml, storing(0)], ids=["nothing", "placeholder"])
@pytest.mark.parametrize("width", [2, 3])
def test_formulas_without_results_spoil_only_their_column(read, edit, width):
    table = read(xlsx([row[:width] for row in FORMULAS], edit=edit), "t.xlsx")
    assert table.column("n").checked().values.tolist() == [1, 2, 3]
    with pytest.raises(InputError, match=r"“twice”, row 2 of t.xlsx .*no stored result"):
        table.column("twice").checked()


def test_stored_results_are_read_even_if_empty(read):
    def empty_text(xml):
        return re.sub(r'(r="B\d")(><f)', r'\1 t="str"\2', storing("")(xml))

    for edit, expected in ((storing(4), "4"), (empty_text, "")):
        table = read(xlsx(FORMULAS, edit=edit), "t.xlsx")
        assert table.texts(table.column("twice").checked()) == [expected] * 3


@pytest.mark.parametrize("label", ["Total", None])
def test_uncomputed_totals_are_skipped(read, label):
    table = read(xlsx([["site", "n"], ["a", 1], ["b", 2], [label, "=SUM(B2:B3)"]]), "t.xlsx")
    assert table.column("n").checked().values.tolist() == [1, 2]


def test_a_far_cell_is_refused_but_a_far_format_is_not(read):
    rows = [["a", "b"], [1, 2]]

    def with_far(content):
        far = f'<row r="900000"><c r="CA900000">{content}</c></row></sheetData>'
        return lambda xml: xml.replace("A1:B2", "A1:CA900000").replace("</sheetData>", far)

    assert len(read(xlsx(rows, edit=with_far("")), "t.xlsx")) == 1
    with pytest.raises(InputError, match="900,000 rows of 79 columns; the limits"):
        read(xlsx(rows, edit=with_far("<v>1</v>")), "t.xlsx")


def test_what_unpacks_beyond_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(grid, "MAX_UNPACKED_BYTES", 1_000_000)
    long = "x" * 30_000
    assert len(read(xlsx([["v"], [long], *[["y"]] * 99]), "t.xlsx")) == 100
    books = [
        ("t.xlsx", xlsx([["v"], *[[long]] * 100])),
        ("t.xlsx", xlsx([["v"], [1]], edit=lambda xml: xml + " " * 2_000_000)),
        ("t.ods", ods(cell(long, 'table:number-columns-repeated="100"'))),
    ]
    for name, content in books:
        with pytest.raises(InputError, match=r"unpacks to at least .* limit is 1 MB"):
            read(content, name)
