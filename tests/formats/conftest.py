import pytest
from lxml import etree

from reglet.formats import read_page
from reglet.formats.schemas import Schemas

PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


@pytest.fixture
def save(tmp_path):
    def save(content, name="sample.xml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def page_file(save):
    def page_file(body, name="sample.xml", size='imageWidth="1000" imageHeight="800"'):
        page = f'<Page imageFilename="scan.png" {size}>{body}</Page>'
        return save(f'<PcGts xmlns="{PAGE_NAMESPACE}">{page}</PcGts>', name)

    return page_file


@pytest.fixture
def alto_file(save):
    def alto_file(body, name="sample.xml", unit="pixel", head="", size='WIDTH="1000" HEIGHT="800"'):
        description = f"<Description><MeasurementUnit>{unit}</MeasurementUnit></Description>"
        layout = f"<Layout><Page {size}><PrintSpace>{body}</PrintSpace></Page></Layout>"
        return save(f"<alto>{description}{head}{layout}</alto>", name)

    return alto_file


@pytest.fixture
def from_page(page_file):
    return lambda body, **options: read_page(page_file(body, **options))


@pytest.fixture
def from_alto(alto_file):
    return lambda body, **options: read_page(alto_file(body, **options))


@pytest.fixture(scope="session")
def violations(shared):
    """What the official schemas object to in a written PAGE or ALTO file."""
    names = ("pagecontent-2019-07-15.xsd", "alto-4-2.xsd", "alto-4-4.xsd")
    schemas = Schemas(shared / "formats/xsd" / name for name in names)
    return lambda content: schemas.violations(etree.fromstring(content))
