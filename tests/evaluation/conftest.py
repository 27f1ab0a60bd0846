import pytest

import reglet


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Writes files by their relative names, in a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, content in contents.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def score(files):
    """The figures of one page, from the contents of its two files."""

    def score(truth, result, **options):
        files({"truth.txt": truth, "result.txt": result})
        measures = reglet.evaluate("truth.txt", "result.txt", **options).workflows[0].measures
        return {name: estimate.value for name, estimate in measures.items()}

    return score


@pytest.fixture
def page_xml():
    """A PAGE file of 100 x 100 with a one-line region, 20 high, for each text or (text, attributes)."""

    def page_xml(*regions, order=None):
        body = ""
        for number, region in enumerate(regions):
            text, attributes = (region, "") if isinstance(region, str) else region
            top, bottom = 20 * number, 20 * number + 20
            coords = f'<Coords points="0,{top} 100,{top} 100,{bottom} 0,{bottom}"/>'
            equiv = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
            line = f'<TextLine id="l{number}">{coords}{equiv}</TextLine>'
            body += f'<TextRegion id="r{number}" {attributes}>{coords}{line}</TextRegion>'
        references = "".join(
            f'<RegionRefIndexed index="{index}" regionRef="r{number}"/>'
            for index, number in enumerate(order or range(len(regions)))
        )
        group = f'<ReadingOrder><OrderedGroup id="g">{references}</OrderedGroup></ReadingOrder>'
        page = f'<Page imageFilename="a.png" imageWidth="100" imageHeight="100">{group}{body}</Page>'
        return f'<?xml version="1.0"?>\n<PcGts xmlns="http://example.org/PAGE">{page}</PcGts>'

    return page_xml
