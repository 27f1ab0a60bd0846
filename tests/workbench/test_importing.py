import json
import re
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image

from reglet.errors import InputError, UsageError
from reglet.formats import OUTPUT_FORMATS
from reglet.intake.public import is_public
from reglet.page import Author
from reglet.project import (
    Progress,
    Project,
    add,
    correct_line,
    evaluate,
    export,
    history,
    read_pages,
    remove_pages,
    rename_page,
    search,
)
from reglet.project.downloading import download
from reglet.project.exporting import FORMATS
from reglet.project.jobs import recent_jobs
from reglet.project.layout import versions
from reglet.project.newcomers import undecided_files

OCR4ALL = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2017-07-15">
<Page imageFilename="0001.png" imageWidth="200" imageHeight="300"><TextRegion id="r0" type="paragraph">
<Coords points="0,0 190,0 190,90 0,90"/>{}</TextRegion></Page></PcGts>"""
OCR4ALL_LINE = '<TextLine id="l{0}"><Coords points="0,{0}0 190,{0}0 190,{0}9 0,{0}9"/>{1}</TextLine>'
EQUIV = '<TextEquiv index="{}"><Unicode>{}</Unicode></TextEquiv>'


def scan(path, grey=200):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (200, 300), grey).save(path)
    return path


def names(project):
    return [page.name for page in project.pages.summaries()]


def test_a_folder_of_scans_becomes_a_project_and_its_files_stay(tmp_path):
    files = [scan(tmp_path / name) for name in ("p10.jpg", "p2.png", "p2.tif", "vol 2/p1.jpg", "<b>&%#?.png")]
    (tmp_path / "torn.jpg").write_bytes(files[0].read_bytes()[:300])
    before = [file.read_bytes() for file in files]
    with Project(tmp_path, create=True) as project:
        (problem,) = add(project)
        assert problem.startswith("torn.jpg: is damaged")
        assert names(project) == ["<b>&%#?", "p2", "p2 (2)", "p10", "vol 2-p1"]
        assert not add(project) and len(names(project)) == 5
    assert [file.read_bytes() for file in files] == before


def test_the_same_file_is_added_once_and_its_namesake_beside_it(empty, tmp_path):
    first, second = scan(tmp_path / "a/p.png"), scan(tmp_path / "b/p.png", 90)
    add(empty, [first, first, second])
    assert names(empty) == ["p", "p (2)"]
    assert empty.pages.scan("p").read_bytes() == first.read_bytes()


def test_a_removed_page_keeps_its_file_and_comes_back_only_when_added_again(project, example):
    correct_line(project, "page", project.pages.load("page").lines[0].id, "Quappe")
    remove_pages(project, ["page"])
    add(project)
    assert names(project) == [] and "Quappe" in (project.folder / "removed/page.page.xml").read_text("utf-8")
    add(project, [example])
    assert names(project) == ["page"]


@pytest.mark.parametrize("suffix", [".pdf", ".tif"])
def test_each_page_of_a_volume_is_read(empty, picture, tmp_path, suffix):
    volume = tmp_path / f"volume{suffix}"
    picture.save(volume, save_all=True, append_images=[picture.rotate(90, expand=True)], resolution=200)
    assert not add(empty, [volume]) and not read_pages(empty)
    assert [(page.name, page.turn) for page in empty.pages.summaries()] == [
        ("volume-0001", 0),
        ("volume-0002", 90),
    ]
    assert all("No press ever printed" in empty.pages.load(name).text for name in names(empty))


@pytest.mark.parametrize("form", ["page", "alto", "hocr"])
@pytest.mark.parametrize("author", ["human", "machine"])
def test_text_waits_until_somebody_says_who_wrote_it(empty, example, page, tmp_path, form, author):
    text = tmp_path / f"page{OUTPUT_FORMATS[form].suffix}"
    text.write_bytes(OUTPUT_FORMATS[form].write(page).replace(b"press", b"prezz"))
    assert not add(empty, [example, text])
    assert undecided_files(empty) == [f"sources/{text.name}"] and not empty.pages.load("page").lines
    assert not add(empty, text=author) and not read_pages(empty)
    assert ("prezz" in empty.pages.load("page").text) == (author == "human")
    assert bool(evaluate(empty).errors) == (author == "human")


def test_text_never_replaces_corrections_and_needs_its_scan(project, page, tmp_path):
    correct_line(project, "page", project.pages.load("page").lines[0].id, "Quappe")
    for name in ("page.xml", "other.xml"):
        (tmp_path / name).write_bytes(OUTPUT_FORMATS["page"].write(page))
    problems = add(project, [tmp_path / "page.xml", tmp_path / "other.xml"], text="human")
    assert "has no scan named other" in problems[0] and "has corrections already" in problems[1]
    assert project.pages.load("page").lines[0].text == "Quappe"


def test_text_goes_to_the_namesake_on_whose_print_it_lies(empty, example, picture, page, tmp_path):
    picture.rotate(90, fillcolor=200).save(tmp_path / "page.jpg")
    (tmp_path / "page.xml").write_bytes(OUTPUT_FORMATS["page"].write(page))
    add(empty, [tmp_path / "page.jpg"])
    assert "lie on print" in add(empty, [tmp_path / "page.xml"], text="human")[0]
    assert not add(empty, [example, tmp_path / "page.xml"], text="human")
    assert [own.state for own in empty.pages.summaries()] == ["new", "corrected"]


@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_text_that_ignores_a_scans_exif_turn(empty, picture, page, tmp_path, orientation, error_rate):
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture.save(tmp_path / "page.jpg", exif=exif)
    for form in ("alto", "page"):
        (tmp_path / f"page.{form}.xml").write_bytes(OUTPUT_FORMATS[form].write(page))
    assert not add(empty, tmp_path.glob("page.*"), text="machine") and not read_pages(empty)
    assert error_rate(page.text, empty.pages.load("page").text) < 0.03


def test_text_that_is_given_by_region_finds_its_lines(empty, example, page, tmp_path):
    bare = re.sub(rb"<TextLine.*?</TextLine>", b"", OUTPUT_FORMATS["page"].write(page), flags=re.DOTALL)
    (tmp_path / "page.xml").write_bytes(bare.replace(b"press", b"prezz"))
    assert not add(empty, [example, tmp_path / "page.xml"], text="human") and not read_pages(empty)
    read = empty.pages.load("page")
    assert read.text == page.text.replace("press", "prezz")
    assert all(line.outline and line.author is Author.HUMAN for line in read.lines)


def test_a_replaced_scan_rescales_the_page_or_is_refused(project, picture, error_rate):
    text, scan = project.pages.load("page").text, project.pages.scan("page")
    picture.resize((2 * picture.width, 2 * picture.height)).save(scan)
    assert not read_pages(project, step="read")
    assert error_rate(text, project.pages.load("page").text) < 0.02
    picture.crop((0, 0, 300, picture.height)).save(scan)
    assert "right scan" in read_pages(project)[0]


def test_a_pages_past_follows_its_renaming_and_falls_to_no_other(project, tmp_path):
    correct_line(project, "page", project.pages.load("page").lines[0].id, "Quappe")
    rename_page(project, "page", "leaf 1")
    assert names(project) == ["leaf 1"] and len(history(project, "leaf 1")) == 1
    remove_pages(project, ["leaf 1"])
    add(project, [scan(tmp_path / "leaf 1.png"), scan(tmp_path / "other.png")])
    assert history(project, "leaf 1") == []
    for name in ("OTHER", "../x", "a/b", ""):
        with pytest.raises(UsageError):
            rename_page(project, "leaf 1", name)


def test_a_lost_database_brings_no_removed_page_back(folder):
    with Project(folder) as project:
        add(project, [scan(folder / "cover.png")])
        remove_pages(project, ["cover"])
    (folder / "workbench.sqlite").unlink()
    with Project(folder) as project:
        assert not add(project) and names(project) == ["page"]
        assert not add(project, [folder / "cover.png"]) and names(project) == ["cover", "page"]


def test_an_ocr4all_project(empty, tmp_path):
    book = tmp_path / "Cirurgia"
    for name in ("input/0001.png", "input/0002.png", "processing/0001.bin.png", "processing/0001.nrm.png"):
        scan(book / name)
    scan(book / "processing/0001/0001__000__paragraph.png")
    texts = (
        EQUIV.format(0, "wahr") + EQUIV.format(1, "vahr"),
        EQUIV.format(1, "geleſen"),
        EQUIV.format(0, "allein"),
    )
    lines = "".join(OCR4ALL_LINE.format(number, text) for number, text in enumerate(texts, 1))
    (book / "processing/0001.xml").write_text(OCR4ALL.format(lines), "utf-8")
    assert not add(empty, [book])
    assert not add(empty, [book])
    assert names(empty) == ["Cirurgia-0001", "Cirurgia-0002"]
    assert empty.pages.scan("Cirurgia-0001").name == "0001.nrm.png"
    assert [(own.text, own.author, own.machine_text) for own in empty.pages.load("Cirurgia-0001").lines] == [
        ("wahr", Author.HUMAN, "vahr"),
        ("geleſen", Author.MACHINE, None),
        ("allein", Author.HUMAN, None),
    ]
    with Project(book, create=True) as in_place:
        assert not add(in_place, [scan(tmp_path / "0003.png")]) and names(in_place) == [
            "0001",
            "0002",
            "0003",
        ]


def test_no_link_or_stated_path_leads_out_of_the_project(project, tmp_path):
    outside = scan(tmp_path / "private.png")
    (project.folder / "link.png").symlink_to(outside)
    assert "leads out of the project" in add(project)[0]
    file = project.pages.path("page")
    file.write_text(file.read_text("utf-8").replace("../sources/page.jpg", "../../private.png"), "utf-8")
    assert "lacks the scan" in read_pages(project)[0]


def test_folders_that_are_not_made_projects(project, tmp_path):
    scan(tmp_path / "own/pages/1.png")
    for folder in (tmp_path / "own", project.folder / "sources", Path.home()):
        with pytest.raises(UsageError):
            Project(folder, create=True)
    (project.folder / "reglet-project.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="Upgrade Reglet"):
        Project(project.folder)


@pytest.fixture
def library(tmp_path):
    """A IIIF server of our own on loopback, and the paths that it was asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        scan(tmp_path / "site/1.jpg")
        canvases = [{"images": [{"resource": {"@id": f"{root}/{name}"}}]} for name in ("1.jpg", "gone.jpg")]
        manifest = {"@type": "sc:Manifest", "label": "../Ein Buch", "sequences": [{"canvases": canvases}]}
        (tmp_path / "site/manifest.json").write_text(json.dumps(manifest))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"{root}/manifest.json", asked
        server.shutdown()


def test_a_manifest_gives_pages_and_the_title(empty, library):
    (problem,) = add(empty, [library[0]])
    assert problem.startswith("Canvas 2") and empty.title == "../Ein Buch"
    assert empty.pages.scan(*names(empty)).is_relative_to(empty.folder / "sources")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_remote_users_address_never_reaches_a_private_server(empty, library, host):
    with pytest.raises(InputError, match="not on the public internet"):
        download(empty, library[0].replace("127.0.0.1", host), Progress(), public_only=True)
    assert library[1] == []


def test_which_addresses_are_public():
    private = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fc00::1"
    wrapped = "::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ("93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e")))


@pytest.mark.parametrize("form", FORMATS)
def test_every_export_has_the_persons_text(project, form):
    import pypdf

    read = project.pages.load("page").lines[3]
    correct_line(project, "page", read.id, f"Quappe {read.text.partition(' ')[2]}")
    file = export(project, form)
    if form == "pdf":
        text = pypdf.PdfReader(file).pages[0].extract_text()
    elif zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            text = "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())
            assert form != "lines" or len(archive.namelist()) == 2
    else:
        text = file.read_text("utf-8")
    assert "Quappe" in text and (read.text in text) == (form == "page")
    assert export(project, form) != file


def test_the_command_line_works_on_a_project(command, example, tmp_path):
    book = tmp_path / "book"
    assert command("project", "add", book, example).stdout == "The project has 1 page.\n"
    assert command("project", "read", book).returncode == 0
    assert command("project", "status", book).stdout.startswith("page\tread\t0/")
    assert "No press ever printed" in command("project", "search", book, '"PRESS ever"').stdout
    assert command("export", book, "-o", tmp_path / "out", "--format", "txt").returncode == 0
    assert "No press ever printed" in (tmp_path / "out/book.txt").read_text("utf-8")
    refused = command("project", "train", book)
    assert refused.returncode == 1 and "there are 0" in refused.stderr


def test_the_sample_of_project_format_1_opens_whole(tmp_path):
    """Later releases must open this folder as it is. Never make it anew."""
    shutil.unpack_archive(Path(__file__).parents[1] / "samples/project-1.zip", tmp_path)
    with Project(tmp_path) as project:
        assert not add(project) and names(project) == ["page"]
        assert (project.title, project.settings.styles[1]) == ("Probe", "antiqua")
        lines = project.pages.load("page").lines
        assert [line.author for line in lines[:3]] == [Author.HUMAN, Author.MIXED, Author.MIXED]
        assert lines[0].machine_text and {str(word.style) for word in lines[0].words} == {"fraktur bold"}
        assert [entry.user for entry in history(project, "page", lines[0].id)] == ["ann"]
        assert search(project, "press").total == 1
        assert [version.what for version in versions(project, "page")] == ["split"]
        assert [job.state for job in recent_jobs(project)] == ["waiting"]
        assert not read_pages(project)
