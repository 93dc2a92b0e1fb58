"""Encodings, and quotes that are not what they seem."""

import pytest

from core.data.reading.formats import delimited
from core.errors import InputError


@pytest.mark.parametrize("word", ["é", "café", "Zürich", "ü", "€", "Preis €", "Größe", "año"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_short_western_file_gives_the_same_names(read, word, encoding):
    assert read(f"{word},n\nx,1\ny,2\n".encode(encoding)).names == [word, "n"]
    assert read(f"v,n\n{word},1\n".encode(encoding)).column("v").levels == (word,)


@pytest.mark.parametrize(("word", "named"), [("東京、", "Shift-JIS"), ("Москва", "windows-1251")])
@pytest.mark.parametrize("saved_as", ["", "utf-8", "utf-8-sig", "utf-16"])
def test_a_named_encoding_holds_for_files_that_are_not_unicode(read, word, named, saved_as):
    content = f"{word},n\nx,1\ny,2\n".encode(saved_as or named)
    assert read(content, encoding=named).names == [word, "n"]


@pytest.mark.parametrize("named", ["klingon", "hex", "rot13", "unicode_escape", "a\0"])
def test_what_is_no_text_encoding_is_refused(read, named):
    with pytest.raises(InputError, match="is not a text encoding"):
        read("a,b\n1,2\n", encoding=named)


@pytest.mark.parametrize("named", ["", "shift-jis", "utf-8"])
def test_bytes_that_do_not_fit_are_named_by_their_line(read, named):
    with pytest.raises(
        InputError, match=f"table.csv is not .*{named or 1252} text: line 3 .*encoding"
    ):
        read(b"a,b\nx,1\n\x81,2\n", encoding=named)


def test_an_assumed_encoding_is_noted_and_ends_the_message_about_an_absent_column(read):
    text = "年齢,病気\n63,no\n67,yes\n"
    table = read(text.encode("shift-jis"))
    assert "--encoding" in table.notes[0] and "Encoding box" in table.notes[0]
    with pytest.raises(InputError, match=r"no column “病気”.*read as Windows-1252.*--encoding"):
        table.column("病気")
    assert read(text.encode("shift-jis"), encoding="shift-jis").notes == read(text).notes == ()


def lines(cells, separator="\t"):
    rows = [("n", "item", "size"), *((str(n), cell, "2.5") for n, cell in enumerate(cells))]
    return "".join(f"{separator.join(row)}\n" for row in rows)


@pytest.mark.parametrize("separator", "\t,")
def test_inch_marks_are_text(read, separator):
    cells = ['12" pipe', "valve", '3/4"', '2" x 4" beam', '6" pipe']
    table = read(lines([*cells, '"two\nlines"'], separator))
    assert table.texts(table.column("item")) == [*cells, "two\nlines"]


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize(
    "cells",
    [
        ['"big', "cap", "cap"],
        ['"big', "cap", '12" pipe', "cap"],
        ['"big', '12"', "cap"],
        ['"big', "cap", '"small', "cap"],
        ['"', '"', "cap"],
        ['"big'],
    ],
)
def test_a_quote_that_swallows_rows_is_named_by_its_row(read, separator, cells):
    with pytest.raises(InputError, match=r"Row 4 .*never closed"):
        read(lines(['"two\nlines"', "cap", *cells], separator))


def test_a_quote_that_swallows_more_than_a_block(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1000)
    with pytest.raises(InputError, match=r"Row 202 .*never closed"):
        read(lines(["cap"] * 200 + ['"big'] + ["cap"] * 500))


def test_prose_with_commas_may_span_lines(read):
    table = read('n,note\n1,"Dear Ann\nhello, you\nbye, Bob"\n2,fine\n3,good\n')
    assert table.rows.tolist() == [2, 3, 4]
