from core.data.reading.source import read_table
from core.data.reading.versions import outdated, pinning
from core.data.settings import Source
from core.progress import finish


def test_a_pinned_file_keeps_its_rows_however_it_is_read_again(tmp_path):
    (file := tmp_path / "t.csv").write_text("a,b\n1,2\n3,4\n")
    source = Source(path=str(file))
    with pinning([source.path]):
        assert len(finish(read_table(source))) == 2 and outdated() == []
        file.write_text("a,b\n" + "5,6\n" * 9)
        assert outdated() == [source.path]
        assert len(finish(read_table(source.changed({"header_row": 0})))) == 3
        file.rename(tmp_path / "gone.csv")
        assert len(finish(read_table(source))) == 2 and outdated() == [source.path]
        (tmp_path / "gone.csv").rename(file)
    assert len(finish(read_table(source))) == 9
