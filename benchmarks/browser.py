"""A real server and a real Chromium, for the workbench's benchmarks and tests."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
# In milliseconds.
JOB_PATIENCE = 600_000

expect.set_options(timeout=30_000)


def chromium_path():
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)


class Server:
    """`reglet serve` in a process of its own."""

    def __init__(self, *arguments):
        self._command = [sys.executable, "-m", "reglet", "serve", *map(str, arguments), "--no-browser"]
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        self.address = self._process.stdout.readline().split()[-1]

    def kill(self):
        with self._process:
            self._process.kill()


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=chromium_path(), args=quiet))
        browser.close()


class Tab:
    """What a person does in the workbench. Anything else goes to Playwright's page."""

    def __init__(self, browser, address):
        self.page = browser.new_page(viewport=LAPTOP)
        self.faults = []
        self.page.on("pageerror", self.faults.append)
        self.page.goto(address)

    def __getattr__(self, name):
        return getattr(self.page, name)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def go(self, screen):
        self.page.get_by_role("link", name=screen, exact=True).click()

    def line(self, number):
        return self.page.get_by_role("textbox", name=f"Line {number}", exact=True)

    def wait_for_job(self, name):
        message = self.page.locator(".messages p", has_text=f"{name} ").last
        message.wait_for(timeout=JOB_PATIENCE)
        assert message.inner_text().strip() == f"{name} is done.", message.inner_text()
        message.get_by_role("button").click()

    def wait_until_saved(self):
        expect(self.page.locator(".save-state")).to_have_text("Saved")

    def wait_for_edit(self, action):
        with self.page.expect_response("**/layout") as answer:
            action()
        assert answer.value.ok, answer.value.text()
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def on_scan(self, size, point):
        """Where a pixel of the scan is on the screen, while the whole of it is shown."""
        box = self.page.locator(".viewer > canvas").bounding_box()
        scale = min(box["width"] / size[0], box["height"] / size[1])
        return (
            box["x"] + box["width"] / 2 + scale * (point[0] - size[0] / 2),
            box["y"] + box["height"] / 2 + scale * (point[1] - size[1] / 2),
        )

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
