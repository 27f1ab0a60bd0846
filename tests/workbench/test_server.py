import re
import shutil
import socket
import subprocess
import threading
import time

import httpx2 as httpx
import pytest

from benchmarks.browser import Server
from reglet.errors import UsageError
from reglet.project import Project, add
from reglet.web.accounts import Accounts
from reglet.web.serving import Network
from reglet.web.workbench import Workbench

BOOK = "/api/projects/book"
PASSWORD = "correct horse"


def lines_of(client, page=1):
    return [
        line for region in client.get(f"{BOOK}/pages/{page}").json()["regions"] for line in region["lines"]
    ]


def save(client, line, text):
    body = {"text": text, "revision": line["revision"]}
    return client.put(f"{BOOK}/pages/{line['page']}/lines/{line['id']}", json=body)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example:8000"},
        {"Host": "evil.example@127.0.0.1:8000"},
        {"Host": "192.0.2.7:8000"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get(f"{BOOK}/pages", headers=headers).status_code == 403
    assert client.post(f"{BOOK}/jobs", json={"kind": "read"}, headers=headers).status_code == 403
    assert client.get(f"{BOOK}/jobs").json() == []


def test_the_workbench_opens_from_a_link_and_allows_no_foreign_script(client):
    answer = client.get(
        "/p/book/train", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    )
    assert answer.is_success and "default-src 'self'" in answer.headers["Content-Security-Policy"]
    script = re.search(r'src="(.*?\.js)"', answer.text)[1]
    assert client.get(script).headers["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize(
    "path",
    ["../x.jpg", "/tmp/x.jpg", "a/../../x.jpg", "..\\x.jpg", ".x.jpg", "x.py", "a\0.jpg", "x" * 300 + ".jpg"],
)
def test_no_upload_leaves_its_folder(client, folder, path):
    assert client.put(f"{BOOK}/files", params={"path": path}, content=b"x").status_code == 400
    assert [file.name for file in (folder / "sources").iterdir()] == ["page.jpg"]


@pytest.mark.parametrize(
    "path",
    [
        f"{BOOK}/exports/..%2Freglet-project.json",
        f"{BOOK}/exports/link.txt",
        f"{BOOK}/pages/1/prepared/%2E%2E",
        f"{BOOK}/pages/1/tiles/40/0/0",
        f"{BOOK}/pages/7",
        "/static/..%2Fapp.py",
        "/api/projects/other/pages",
    ],
)
def test_what_is_not_served(client, folder, example, path):
    (folder / "exports").mkdir()
    (folder / "exports/link.txt").symlink_to(example)
    answer = client.get(path)
    assert answer.status_code == 404 and str(folder) not in answer.text


def test_a_model_must_be_one_of_the_projects(client, example):
    assert client.patch(f"{BOOK}/settings", json={"model": str(example)}).status_code == 404
    assert client.get(BOOK).json()["settings"]["model"] == ""


def test_limits(folder, client_for):
    with Workbench([folder], most_upload_bytes=1000) as workbench, client_for(workbench) as client:
        for content in (b"x" * 1001, iter([b"x" * 600] * 2)):
            assert client.put(f"{BOOK}/files?path=big.jpg", content=content).status_code == 413
        assert client.post(f"{BOOK}/jobs", content=b" " * 4_000_001).status_code == 413
    assert [file.name for file in (folder / "sources").iterdir()] == ["page.jpg"]


def test_doubtful_letters_come_with_their_alternatives(client, picture, run_job, tmp_path):
    picture.resize((picture.width // 4, picture.height // 4)).save(poor := tmp_path / "poor.jpg", quality=20)
    client.put(f"{BOOK}/files?path=poor.jpg", content=poor.read_bytes())
    run_job(client, kind="import")
    assert run_job(client, kind="read", pages=["poor"])["state"] == "done"
    doubts = [(line["text"], doubt) for line in lines_of(client, 2) for doubt in line["doubts"]]
    assert sum(bool(doubt["alternatives"]) for _, doubt in doubts) > len(doubts) / 2 > 0
    assert all(text[own["start"] : own["end"]] not in ["", *own["alternatives"]] for text, own in doubts)


def test_the_second_of_two_edits_is_a_conflict(client):
    line = lines_of(client)[0]
    assert save(client, line, "first").status_code == 200
    answer = save(client, line, "second")
    assert (answer.status_code, answer.json()["line"]["text"]) == (409, "first")
    assert save(client, answer.json()["line"], "second").json()["line"]["text"] == "second"


def test_an_audit_and_its_sample(client, run_job):
    assert run_job(client, kind="audit", target=0.5, words=12)["error"] is None
    audit = client.get(f"{BOOK}/audit").json()
    assert audit["summary"]["verdict"] == "accept" and len(audit["sample"]) == 12
    assert client.get(f"{BOOK}/audit/words/1/picture").headers["Content-Type"] == "image/jpeg"
    assert "without an answer" in run_job(client, kind="judge")["error"]
    for word in audit["sample"]:
        body = {"sheet": audit["summary"]["sheet"], "answer": "wrong"}
        assert client.put(f"{BOOK}/audit/words/{word['number']}", json=body).is_success
    run_job(client, kind="judge")
    assert client.get(f"{BOOK}/audit").json()["summary"]["verdict"] == "reject"
    report = client.get(f"{BOOK}/audit/report")
    assert "Rejected" in report.text and report.headers["Content-Security-Policy"].startswith("sandbox")


def test_cleaning_shows_its_result(client, run_job):
    run_job(client, kind="read", step="prepare")
    (file,) = client.get(f"{BOOK}/pages/1").json()["prepared"]
    assert client.get(f"{BOOK}/pages/1/prepared/{file}").content.startswith(b"\x89PNG")


@pytest.fixture
def thick(folder, example):
    for number in range(24):
        shutil.copy(example, folder / f"z{number}.jpg")
    with Project(folder) as project:
        add(project)
    return folder


def test_a_cancelled_job_stops_and_the_next_one_runs(thick, client, wait_for, run_job):
    job = client.post(f"{BOOK}/jobs", json={"kind": "read", "step": "prepare"}).json()
    wait_for(client, lambda job: job["done"] > 0)
    assert client.delete(f"{BOOK}/jobs/{job['id']}").json()["state"] == "cancelled"
    assert run_job(client, kind="export", format="txt")["file"] == "book.txt"
    assert 0 < len(list(thick.glob("prepared/*/*.png"))) < 25


def test_killing_the_server_loses_no_acknowledged_edit_and_no_job(thick, wait_for):
    acknowledged, sent = {}, {}

    def type_on(lines):
        with httpx.Client(base_url=server.address, trust_env=False) as own:
            for count in range(10**6):
                place = count % len(lines)
                sent[lines[place]["id"]] = text = f"edit {count}"
                try:
                    lines[place] = save(own, lines[place], text).json()["line"]
                except httpx.TransportError:
                    return
                acknowledged[lines[place]["id"]] = text
                time.sleep(0.03)

    with (
        Server(thick) as server,
        httpx.Client(base_url=server.address, trust_env=False, timeout=60) as client,
    ):
        lines = lines_of(client)
        for line in lines:
            save(client, line, line["text"])
        client.post(f"{BOOK}/jobs", json={"kind": "read"})
        for done in (2, 8):
            lines = lines_of(client)
            typists = [threading.Thread(target=type_on, args=(lines[half::2],)) for half in (0, 1)]
            for typist in typists:
                typist.start()
            assert wait_for(client, lambda job, done=done: job["done"] >= done)["state"] == "running"
            server.kill()
            for typist in typists:
                typist.join()
            server.start()
            # The edit that was under way may have been saved too.
            saved = {line["id"]: line["text"] for line in lines_of(client)}
            assert acknowledged and all(
                saved[name] in (acknowledged[name], sent[name]) for name in acknowledged
            )
            acknowledged.clear()
        assert wait_for(client, lambda job: job["state"] == "done")["problems"] == []
        assert [page["state"] for page in client.get(f"{BOOK}/pages").json()] == ["corrected", *["read"] * 24]


def test_it_listens_on_loopback_and_finds_a_free_port(server, folder):
    with Server(folder) as second:
        assert second.address != server.address
        assert second.address.startswith("http://127.0.0.1:")
        assert httpx.get(second.address, trust_env=False).is_success


def test_a_port_in_use_is_named(command, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = command("serve", folder, "--port", taken.getsockname()[1], "--no-browser", timeout=60)
    assert result.returncode == 1 and "Choose another --port" in result.stderr


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (Network("0.0.0.0"), "needs accounts"),
        (Network(names=["ocr.example"]), "needs accounts"),
        (Network("0.0.0.0", accounts="a"), "unencrypted"),
    ],
)
def test_a_group_needs_accounts_and_encryption(network, cause):
    with pytest.raises(UsageError, match=cause):
        network.check()


@pytest.fixture
def group(folder, tmp_path, client_for):
    with Accounts(tmp_path / "accounts", create=True) as accounts:
        accounts.put("Ann", [folder], PASSWORD)
        with Workbench([folder, tmp_path / "secret"], accounts) as workbench, client_for(workbench) as client:
            yield client, accounts


def sign_in(client, name="ann", password=PASSWORD):
    return client.post("/api/session", json={"name": name, "password": password})


def test_every_route_needs_an_account_with_access_to_the_project(group):
    client, _ = group
    paths = client.app.openapi()["paths"]
    routes = [(method, path) for path in paths if "{project}" in path for method in paths[path]]

    def statuses(project):
        parts = dict.fromkeys(("page", "line", "name", "job", "file", "level", "column", "row", "number"), 1)
        return {
            client.request(method, path.format(project=project, **parts)).status_code
            for method, path in routes
        }

    assert len(routes) > 25 and statuses("book") == {401}
    assert client.get("/api/session").json()["projects"] == []
    assert sign_in(client).is_success and statuses("secret") == {404}
    assert [project["key"] for project in client.get("/api/session").json()["projects"]] == ["book"]
    save(client, lines_of(client)[0], "signed")
    assert client.get(f"{BOOK}/pages/1/history").json()["entries"][0]["user"] == "ann"


def test_passwords_and_sessions(group, tmp_path, folder):
    client, accounts = group
    assert (
        "httponly" in (cookie := sign_in(client).headers["set-cookie"].lower())
        and "samesite=strict" in cookie
    )
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("accounts*"))
    assert PASSWORD.encode() not in stored and next(iter(client.cookies.values())).encode() not in stored
    accounts.put("ann", [folder], "another password")
    assert client.get(BOOK).status_code == 401
    assert [sign_in(client).status_code for _ in range(9)] == [401] * 8 + [429]


def test_a_remote_user_cannot_lift_the_guard_on_private_addresses(group, run_job):
    client, _ = group
    sign_in(client)
    with socket.create_server(("127.0.0.1", 0)) as private:
        address = f"http://127.0.0.1:{private.getsockname()[1]}/manifest"
        job = run_job(client, kind="iiif", address=address, public_only=False)
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    assert "not on the public internet" in job["error"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_group_server_with_https(folder, command, tmp_path):
    import ssl

    accounts, certificate, key = (tmp_path / name for name in ("accounts", "certificate.pem", "key.pem"))
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    assert command("accounts", "add", accounts, "ann", folder, input=f"{PASSWORD}\r\n").returncode == 0
    assert command("accounts", "list", accounts).stdout == f"ann\t{folder}\n"
    with Server(folder, "--accounts", accounts, "--certificate", certificate, "--key", key) as server:
        trust = ssl.create_default_context(cafile=certificate)
        with httpx.Client(base_url=server.address, verify=trust, trust_env=False, timeout=60) as client:
            assert "Secure" in sign_in(client).headers["set-cookie"] and client.get(BOOK).is_success
            command("accounts", "remove", accounts, "ann")
            assert client.get(BOOK).status_code == 401
