import subprocess
import sys

import pytest

from memorygraph import __version__


def test_store_link_recall_show_and_delete(home):
    problem = home.json("store", "The heap grows", "--type", "problem", "--tags", "a,b")["id"]
    fix = home.json("store", "-", "--title", "Close it", stdin="Close the cursor".encode("utf-16"))
    link = home.json("link", fix["id"], "solves", problem, "--context", "fully")["id"]
    hits = home.json("recall", "heap", "grows")["hits"]
    assert [hit["memory"]["id"] for hit in hits] == [problem, fix["id"]]
    assert hits[0]["memory"]["tags"] == ["a", "b"]
    assert "= keywords +1.000" in home.run("recall", "heap", "--explain").stdout
    shown = home.run("show", fix["id"]).stdout
    assert "Close the cursor" in shown
    assert link in shown
    assert home.json("delete", problem)["id"] == problem
    assert home.run("show", problem, code=1).stderr == f"Error: Memory not found: {problem}\n"
    assert "Indexed 1 memory." in home.run("reindex").stderr
    assert home.run("store", code=2).stdout == ""


def test_stored_text_cannot_drive_the_terminal(home):
    key = home.json("store", "-", stdin="red \x1b[31m \x9b2J \u202e \r end")["id"]
    assert r"red \x1b[31m \x9b2J \u202e \r end" in home.run("show", key).stdout


def test_health(home):
    home.run("store", "One")
    report = home.health()
    assert (report["status"], report["connected"]) == ("healthy", True)
    assert report["db_path"] == str(home.data / "graph.lbug")
    assert (report["statistics"]["memory_count"], report["pending_embeddings"]) == (1, 0)
    assert report["database_size_bytes"] > 0
    plain = home.run("--health", "--backend", "ladybugdb")
    assert (plain.stdout, plain.stderr.split()[:2]) == ("", ["Status:", "Healthy"])


def test_a_file_that_is_no_store_is_reported_and_left(home):
    home.data.mkdir()
    (home.data / "graph.lbug").write_text("my notes " * 999)
    assert "left as it is" in home.health(code=1)["error"]
    assert (home.data / "graph.lbug").read_text() == "my notes " * 999


def test_configuration_is_shown_without_its_secrets(home):
    secrets = {
        "MEMORY_NEO4J_PASSWORD": "hunter2",
        "MEMORY_NEO4J_URI": "bolt://ana:hunter2@localhost:7687",
        "TURSO_DATABASE_URL": "libsql://localhost?authToken=hunter2",
        "MEMORYGRAPH_API_KEY": "hunter2",
        "MEMORY_TOOL_PROFILE": "lite",
    }
    shown = home.run("--show-config", "--profile", "standard", env=secrets).stderr
    assert "hunter2" not in shown
    assert "localhost:7687" in shown
    assert "Profile: extended" in " ".join(shown.split())
    assert home.run("--version").stdout == f"memorygraph {__version__}\n"


@pytest.mark.parametrize(
    "name",
    ["MEMORY_BACKEND", "MEMORY_TOOL_PROFILE", "MEMORYGRAPH_IDLE_SECONDS", "MEMORY_EMBEDDINGS"],
)
def test_a_bad_setting_is_named(home, name):
    assert f"{name} is 'nonsense'. Use" in home.run("stop", env={name: "nonsense"}, code=1).stderr


def test_commands_start_without_the_heavy_libraries():
    program = "import sys, memorygraph.interfaces.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"mcp", "ladybug", "pydantic", "numpy", "rich"} & set(loaded)


def test_import_takes_several_paths_or_none_of_them(home):
    (home.project / "CLAUDE.md").write_text("# Tests\nRun make test.\n")
    (home.project / "docs").mkdir()
    (home.project / "docs/pool.md").write_text("# The pool\nIt has ten connections.\n")
    assert "nothing was imported" in home.run("import", "CLAUDE.md", "adr", code=1).stderr
    assert home.json("import", "CLAUDE.md", "docs")["added_memories"] == 2
    for name in ("docs/pool.md", "./docs/pool.md:2", home.project / "docs/pool.md"):
        assert home.json("list", name)["total"] == 1
    (home.path / "note.md").write_text("Tabs are wide.\n")
    assert "told in every one: 1 memory" in home.run("import", "../note.md").stderr


def test_a_stray_comma_gives_a_key_no_further_project(home):
    home.run("keys", "create", "--user", "bo", "--projects", "web,", code=1)
    assert home.json("keys", "list") == []
