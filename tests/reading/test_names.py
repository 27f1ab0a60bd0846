from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from reglet.batch.inputs import PageSource, ScanFile, find_scans, name_key, name_pages


def names(*paths):
    return name_pages([PageSource(ScanFile(Path(path), Path(path).parent)) for path in paths])


def test_only_known_suffixes_go():
    assert names("vol.1.tif", "a b.bin.png") == ["vol.1", "a b"]


def test_clashing_files_keep_their_suffixes():
    assert names("a.png", "A.jpg", "b.png") == ["a.png", "A.jpg", "b"]


def test_clashing_folders_each_get_a_folder():
    paths = "one/scans/1.png", "two/scans/1.png", "two/scans/2.png"
    assert names(*paths) == ["one/scans/1", "two/scans/1", "two/scans/2"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["x", "X", "y/x", "."]),
            st.sampled_from(
                ["a.png", "A.png", "a.tif", "a.png.tif", "a-0001.png", "ä.png", "a\u0308.png", "a.png~2.png"]
            ),
            st.sampled_from([None, 1, 2]),
        ),
        unique=True,
    )
)
def test_no_two_pages_share_a_name(entries):
    pages = [PageSource(ScanFile(Path(root, name), Path(root)), 0, number) for root, name, number in entries]
    assert len(set(map(name_key, name_pages(pages)))) == len(pages)


def test_folders_give_their_scans_in_natural_order(tmp_path):
    (tmp_path / "part").mkdir()
    for name in ["p10.JPG", "p2.png", "._p2.png", "p2.overlay.jpg", "notes.txt", "part/p1.pdf"]:
        (tmp_path / name).touch()
    found = find_scans([tmp_path, tmp_path / "p2.png"])
    assert [scan.subfolder + scan.path.name for scan in found] == ["p2.png", "p10.JPG", "part/p1.pdf"]
