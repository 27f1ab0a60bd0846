"""The sound files that fuzz.py changes, and the steps that each kind goes through."""

import gzip
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from typing import NamedTuple

import mutations
import pypdfium2
from lxml import etree
from PIL import Image

import reglet
from reglet.auditing import output as audit_output
from reglet.batch.titles import Titles
from reglet.correction import read_corrector, write_corrector
from reglet.evaluation import output as eval_output
from reglet.export import BOOK_FORMATS, page_pdf
from reglet.formats import OUTPUT_FORMATS, read_pages
from reglet.formats.conversion import convert
from reglet.formats.plain_text import read_text
from reglet.formats.schemas import Schemas
from reglet.formats.validation import validate
from reglet.imaging.decode import list_frames, read_scan
from reglet.intake.iiif import parse_manifest
from reglet.model_file import describe_models, shipped_model

PACKAGE, EXAMPLE = Path(reglet.__file__).parent, Path(__file__).parents[1] / "examples/page.jpg"
LINE = Image.open(EXAMPLE).crop((60, 190, 400, 250))
XSD = ("pagecontent-2019-07-15.xsd", "alto-4-2.xsd", "mets-1.12.1.xsd")
Step = Callable[[Path], object]


class Sample(NamedTuple):
    name: str
    content: bytes
    change: Callable[[bytes, Random], bytes]
    steps: list[Step]


class Samples:
    """Each public method gives those of one kind. They are written to `folder`, beside what they need."""

    def __init__(self, formats: Path, folder: Path) -> None:
        self._formats, self._folder, self._out = formats, folder, folder / "out"
        self._schemas = Schemas(formats / "xsd" / name for name in XSD)

    def documents(self) -> Iterator[Sample]:
        steps = [self._convert, self._validate, self._evaluate, self._export, self._audit, self._edit]
        for path in (
            p for kind in ("page", "alto", "abbyy", "hocr") for p in sorted(self._formats.glob(f"{kind}/*"))
        ):
            root = etree.parse(path, etree.XMLParser(recover=True, resolve_entities=False)).getroot()
            etree.strip_tags(root, etree.Entity)
            with suppress(etree.XMLSyntaxError):
                content = etree.tostring(etree.fromstring(etree.tostring(mutations.pruned(root, 2))))
                yield Sample(f"p{path.suffix}", content, mutations.changed_xml, steps)
        for path in sorted(self._formats.glob("gcv/*")) * 3:
            content = json.dumps(mutations.pruned_json(json.loads(path.read_bytes()), 4)).encode()
            yield Sample("p.json", content, mutations.changed_json, steps)

    def mets(self) -> Iterator[Sample]:
        for path in sorted(self._formats.glob("mets/**/*.xml")):
            root, name = etree.parse(path).getroot(), path.relative_to(self._formats)
            if root.tag.endswith("mets"):
                content = etree.tostring(mutations.pruned(root, 4))
                yield Sample(str(name), content, mutations.changed_xml, [self._export, self._audit])
            else:
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self._folder / name).write_bytes(etree.tostring(mutations.pruned(root, 3)))

    def manifests(self) -> Iterator[Sample]:
        for path in sorted(self._formats.glob("iiif/*")):
            steps: list[Step] = [lambda file: parse_manifest(file.read_bytes(), file)]
            yield Sample("manifest.json", path.read_bytes(), mutations.changed_json, steps)

    def scans(self) -> Iterator[Sample]:
        page = reglet.Page("p", 0, 0)
        steps: list[Step] = [
            list_frames,
            partial(read_scan, max_megapixels=5),
            partial(page_pdf, page, max_megapixels=5),
        ]
        for mode in ("1", "L", "P", "RGB", "CMYK"):
            for suffix in (".jpg", ".png", ".tif", ".jp2", ".j2k", ".pdf"):
                with suppress(OSError):
                    options = {"compression": "group4"} if mode == "1" else {}
                    LINE.resize((48, 24)).convert(mode).save(path := self._folder / f"p{suffix}", **options)
                    yield Sample(path.name, path.read_bytes(), mutations.changed_bytes, steps)
        # One with hidden text, and one that draws the other's page as a form.
        (path := self._folder / "own.pdf").write_bytes(
            page_pdf(read_text("Ein Wort"), self._folder / "p.jpg")
        )
        with closing(pypdfium2.PdfDocument(path)) as own, closing(pypdfium2.PdfDocument.new()) as outer:
            sheet = outer.new_page(20, 10)
            sheet.insert_obj(own.page_as_xobject(0, outer).as_pageobject())
            sheet.gen_content()
            outer.save(wrapped := BytesIO())
        for content in [path.read_bytes(), wrapped.getvalue()] * 4:
            yield Sample("p.pdf", content, mutations.changed_bytes, steps)

    def models(self) -> Iterator[Sample]:
        for task, settings in (
            ("recognition", lambda file: reglet.Settings(models=(file,), lines=True)),
            ("layout", lambda file: reglet.Settings(layout_model=file)),
        ):
            steps: list[Step] = [describe_models, lambda file, s=settings: reglet.Reader(s(file)).read(LINE)]
            yield Sample("m.reglet", shipped_model(task).read_bytes(), mutations.changed_archive, steps)

    def correctors(self) -> Iterator[Sample]:
        true = EXAMPLE.with_name("page.gt.txt").read_text("utf-8").splitlines()
        pairs = [(line.replace("n ", "u "), line) for line in true]
        for method in ("lines", "words"):
            write_corrector(
                path := self._folder / "c", reglet.train_corrector(pairs * 2, pairs, method=method)
            )
            steps: list[Step] = [lambda file: read_corrector(file).correct([read for read, _ in pairs[:3]])]
            yield Sample("c.corrector", path.read_bytes(), mutations.changed_archive, steps)

    def findings(self) -> Iterator[Sample]:
        def changed(content: bytes, rng: Random) -> bytes:
            rows = gzip.decompress(content).splitlines()
            rows[place] = mutations.changed_json(rows[place := rng.randrange(len(rows))], rng)
            return gzip.compress(b"\n".join(rows))

        Image.open(EXAMPLE).crop((0, 0, 960, 330)).save(self._folder / "line.png")
        (page,) = reglet.ocr(self._folder / "line.png", jobs=1)
        del page.regions[-1].lines[-1]
        (self._folder / "line.xml").write_bytes(OUTPUT_FORMATS["alto"].write(page))
        audit = reglet.audit(self._folder / "line.xml", jobs=1)
        audit_output.save_findings(audit.findings, saved := self._folder / "saved.jsonl.gz")
        yield Sample("f.jsonl.gz", saved.read_bytes(), changed, [self._audit, self._sheet])

    def settings(self) -> Iterator[Sample]:
        truth = self._formats / "page/2019_table_unordered_group.xml"

        def scored(option: str) -> list[Step]:
            return [lambda file: eval_output.to_json(reglet.evaluate(truth, truth, **{option: file}))]

        for pattern, option in (("profiles/*", "profile"), ("uses", "uses"), ("scenarios/*", "scenarios")):
            for path in sorted(PACKAGE.glob(f"**/{pattern}.toml")):
                rules = re.sub(rb"(?m)^#.*", b"", path.read_bytes())
                yield Sample("s.toml", rules, mutations.changed_text, scored(option))
        (page := self._folder / "page.xml").write_bytes(truth.read_bytes())
        for table, steps in (
            (f"name,year\n{truth.stem},1850\nother,1900\n", scored("metadata")),
            (
                "sheet,number,page,answer\nS0x2,1,1,right\nS0x2,2,1,none\n",
                [lambda f: reglet.audit(page, answers=f, jobs=1)],
            ),
            (
                "title,model,modern,max megapixels\n1858,page.xml,yes,40\nb,,no,\n",
                [lambda f: Titles(f, reglet.Settings())],
            ),
        ):
            yield Sample("t.csv", table.encode(), mutations.changed_text, steps)

    def _check(self, written: list[Path]) -> None:
        for path in written:
            if path.suffix == ".epub":
                with zipfile.ZipFile(path) as book:
                    for name in book.namelist():
                        assert not name.endswith(("html", "opf")) or len(etree.fromstring(book.read(name)))
            elif path.suffix in (".xml", ".hocr"):
                root = etree.parse(path).getroot()
                violations = (
                    [] if path.name.endswith((".tei.xml", ".hocr")) else self._schemas.violations(root)
                )
                assert not violations, violations[0]

    def _convert(self, file: Path) -> None:
        for result in convert([file], self._out, list(OUTPUT_FORMATS)):
            self._check(result.written)

    def _validate(self, file: Path) -> None:
        validate([file], images=self._scan_for(file).parent)

    def _evaluate(self, file: Path) -> None:
        for pair in ((file, file.with_stem("sound")), (file.with_stem("sound"), file)):
            evaluation = reglet.evaluate(*pair, layout=True, bnf=True)
            eval_output.to_json(evaluation)
        eval_output.write_html(evaluation, self._out / "report.html")

    def _export(self, file: Path) -> None:
        options = reglet.ExportOptions(images=self._scan_for(file).parent if file.stem == "p" else None)
        for result in reglet.export_books(file, self._out / "books", list(BOOK_FORMATS), options):
            # The records of a METS are copied, with any faults.
            if (
                result.format != "mets"
                or file.stem == "p"
                or not self._schemas.violations(etree.parse(file).getroot())
            ):
                self._check(result.written)

    def _audit(self, file: Path) -> None:
        audit = reglet.audit(file, target=0.9, jobs=1)
        audit_output.to_json(audit), audit_output.summary(audit)
        audit_output.write_html(audit, self._out / "audit.html")

    def _sheet(self, file: Path) -> None:
        audit_output.write_sheet(reglet.audit(file), self._out / "sheet.html", 5)

    def _edit(self, file: Path) -> None:
        reglet.regularise(file, self._out / "regular", "historical")
        reglet.export_lines(file, self._out / "lines", images=self._scan_for(file).parent)

    def _scan_for(self, file: Path) -> Path:
        page, scan = read_pages(file, words=False)[0], self._folder / "scans/p.png"
        scale = 400 / max(page.width, page.height, 1)
        scan.parent.mkdir(exist_ok=True)
        LINE.resize([round(side * scale) or 1 for side in (page.width, page.height)], 0).save(
            scan, compress_level=0
        )
        return scan
