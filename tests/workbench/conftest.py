import shutil
import time

import pytest
from fastapi.testclient import TestClient

from reglet.page import Author, Box, Line, OrderGroup, Page, Region, Word
from reglet.project import Project, add, read_pages
from reglet.project.indexing import Change
from reglet.web.app import create_app
from reglet.web.workbench import Workbench


@pytest.fixture(scope="session")
def read_folder(tmp_path_factory, example):
    """A project with the example as its one page, read."""
    folder = tmp_path_factory.mktemp("read") / "book"
    with Project(folder, create=True) as project:
        add(project, [example])
        assert not read_pages(project)
    return folder


@pytest.fixture
def folder(read_folder, tmp_path):
    return shutil.copytree(read_folder, tmp_path / "book")


@pytest.fixture
def project(folder):
    with Project(folder) as project:
        yield project


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "empty", create=True) as project:
        yield project


@pytest.fixture(scope="session")
def write_page():
    """Gives a project a page without a scan. Each region is its lines, or its role and its lines."""

    def write(project, name, *regions):
        page, top = Page(name, 2000, 3000), 0
        for number, given in enumerate(regions):
            role, texts = given if isinstance(given, tuple) else ("paragraph", given)
            region = Region(f"r{number}", Box(0, top, 1900, top + 40 * len(texts)).corners, role=role)
            for text in texts:
                line = Line(
                    f"l{top // 40}", Box(0, top, 20 * len(text), top + 38).corners, text, confidence=0.9
                )
                line.author, left = Author.MACHINE, 0
                for word in text.split():
                    box = Box(left, top, left + 20 * len(word), top + 38)
                    line.words.append(Word(f"{line.id}w{left}", box.corners, word, 0.9))
                    left = box.right + 20
                region.lines.append(line)
                top += 40
            page.regions.append(region)
        page.order = OrderGroup([region.id for region in page.regions])
        with project.database.writing() as connection:
            project.pages.write(connection, page, Change("", "import"))

    return write


@pytest.fixture(scope="session")
def client_for():
    return lambda workbench, **more: TestClient(create_app(workbench, **more), "http://127.0.0.1:8000")


@pytest.fixture
def client(folder, client_for):
    with Workbench([folder]) as workbench, client_for(workbench) as client:
        yield client


@pytest.fixture(scope="session")
def wait_for():
    def wait(client, condition, project="book"):
        """The latest job, once the condition holds for it."""
        for _ in range(3000):
            if condition(job := client.get(f"/api/projects/{project}/jobs").json()[0]):
                return job
            time.sleep(0.05)
        raise AssertionError(job)

    return wait


@pytest.fixture(scope="session")
def run_job(wait_for):
    def run(client, project="book", **request):
        answer = client.post(f"/api/projects/{project}/jobs", json=request)
        assert answer.is_success, answer.text
        return wait_for(client, lambda job: job["state"] not in ("waiting", "running"), project)

    return run


@pytest.fixture(scope="module")
def browser():
    from benchmarks.browser import chromium, chromium_path

    if not chromium_path():
        pytest.skip("needs Chromium on the PATH, or its path in $CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(folder):
    from benchmarks.browser import Server

    with Server(folder) as server:
        yield server


@pytest.fixture
def open_tab(browser):
    from benchmarks.browser import Tab

    tabs = []
    yield lambda address: tabs.append(Tab(browser, address)) or tabs[-1]
    for tab in tabs:
        tab.context.close()
    assert not [fault for tab in tabs for fault in tab.faults]
