"""The manual's examples run, its links lead somewhere, and the deployment files make sense."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from memorygraph import settings
from tests.support import COMMAND, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*/*.md"))]
# Blocks marked `shell` need a server, a client or a file of the reader's own.
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_of_a_page_run_in_an_empty_home(home, page):
    env = home.env | {
        "PATH": f"{Path(COMMAND).parent}:{os.defpath}",
        "PYTHONPATH": str(ROOT / "sdk"),
    }
    for language, code in EXAMPLES[page]:
        command = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        done = subprocess.run([*command, code], env=env, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere_and_every_variable_is_documented():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, path, anchor)
    source = "".join(file.read_text() for file in (ROOT / "memorygraph").rglob("*.py"))
    manual = "".join(page.read_text() for page in PAGES)
    assert {
        name for name in re.findall(r'"(MEMORY[A-Z_]*[A-Z])"', source) if name not in manual
    } == set()


@pytest.mark.parametrize("engine_name", ["neo4j", "memgraph", "falkordb"])
def test_a_compose_file_points_the_server_at_its_database(engine_name):
    services = yaml.safe_load((ROOT / f"deploy/compose.{engine_name}.yaml").read_text())["services"]
    location = settings.load(services["memorygraph"]["environment"]).location
    assert (location.engine, location.password[:19]) == (engine_name, "${DATABASE_PASSWORD")
    assert re.search(r"//(\w+):", location.uri)[1] in services
