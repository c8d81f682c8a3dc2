"""Takes the README's picture of the explorer, on the invented store that the tests use."""

import os
import re
import shutil
import subprocess
import sys
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from scripts.pages import DOCS


def main(scheme: str = "light", path: str = str(DOCS / "guides/explorer.png")) -> None:
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        env = {"HOME": home, "PATH": os.defpath, "MEMORY_EMBEDDINGS": "off"}
        command = [sys.executable, "-m", "memorygraph"]
        sample = DOCS.parent / "tests/fixtures/original/memory.db"
        subprocess.run([*command, "import", sample], env=env, check=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            [*command, "ui", "--no-browser", "--attached"], env=env, **pipes
        ) as ui:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1400, "height": 860}, color_scheme=scheme)
            page.goto(ui.stdout.readline().decode())
            page.fill("#search", "redis")
            page.locator("#pager").get_by_text(re.compile(r"^\d memories")).wait_for()
            page.locator("#list").get_by_text("Share one Redis connection pool").click()
            for title in ("Retry Redis calls", "Redis keeps shopping carts"):
                page.get_by_role("button", name=f"Expand {title}").click()
                page.get_by_role("button", name=f"Collapse {title}").wait_for()
            page.screenshot(path=path)
        subprocess.run([*command, "stop"], env=env, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
