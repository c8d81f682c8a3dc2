import json
import shutil
import subprocess

import pytest

from memorygraph.importers import files
from memorygraph.models import BackendError
from memorygraph.transfer import endpoints
from memorygraph.transfer.copying import Migration
from tests.support import FIXTURES, eventually, tool_path

pytestmark = pytest.mark.slow


@pytest.fixture
def source(home):
    window = home.window()
    files.import_file(window, FIXTURES / "original/memory.db")
    key = window.store(
        "Zoë", title="T" * 400, type="decision", importance=1 / 3, valid_from="2020-01-01"
    )
    window.tool("update_memory", memory_id=key, content="Edited")
    window.link(key, "CAUSES", "legacy-csv-import", valid_until="2999-01-01")
    return window


@pytest.fixture
def target(home):
    return home.window(MEMORY_LADYBUGDB_PATH=str(home.path / "target.lbug"))


@pytest.fixture
def migrate(home, source, target, monkeypatch):
    """Migrates in this process, calling back as each phase begins."""
    monkeypatch.setattr("memorygraph.transfer.ledger.BATCH_RECORDS", 10)

    def run(progress=files.silently, **options):
        ends = endpoints.Graph(source.settings), endpoints.Graph(target.settings)
        return Migration(*ends, home.data / "migrations", progress).run(**options)

    return run


def test_to_the_originals_layout_and_back(home, source, target):
    file = home.path / "left.db"
    said = home.run("migrate", "--to", "sqlite", "--to-path", file).stderr
    for phase in ("Pre-flight", "Export", "Import", "Verify", "27 memories and 27"):
        assert phase in said
    assert (
        "never changed" in home.run("migrate", "--to", "sqlite", "--to-path", file, code=1).stderr
    )
    theirs = [
        tool_path("original/bin/memorygraph"),
        "export",
        "--format",
        "json",
        "--output",
        "out",
    ]
    env = home.env | {"MEMORY_SQLITE_PATH": str(shutil.copy(file, home.path / "copy.db"))}
    subprocess.run(theirs, env=env, cwd=home.path, check=True)
    seen = json.loads((home.path / "out").read_text())
    assert (seen["memory_count"], seen["relationship_count"]) == (27, 22)
    back = ("--to", "ladybugdb", "--to-path", target.settings.location.path)
    assert home.json("migrate", "--from", "sqlite", "--from-path", file, *back)["verified"]
    assert target.everything() == source.everything()


def test_a_dry_run_writes_nothing(home, source):
    before = set(home.path.rglob("*"))
    report = home.json("migrate", "--to", "ladybugdb", "--to-path", "new/t.lbug", "--dry-run")
    assert (report["written"], set(home.path.rglob("*"))) == (54, before)


def test_what_cannot_work_is_refused_first(home, source):
    assert "both ends" in home.run("migrate", "--to", "ladybugdb", code=1).stderr
    missing = ("--from", "ladybugdb", "--from-path", "none.lbug")
    assert "no store at" in home.run("migrate", *missing, "--to", "ladybugdb", code=1).stderr
    assert "--to-uri" in home.run("migrate", "--to", "neo4j", "--to-path", "x", code=2).stderr
    for target, complaint in [
        (("falkordblite",), "extra"),
        (("sqlite", "--to-path", "/proc/a/b.db"), "Cannot write"),
    ]:
        assert complaint in home.run("migrate", "--to", *target, "--dry-run", code=1).stderr


def test_the_target_keeps_its_own_and_a_second_run_adds_nothing(migrate, target):
    target.load([{"id": "legacy-csv-import", "content": "Mine"}])
    first, second = migrate(), migrate(verify=False)
    assert (first.written, first.conflicts, second.written, second.already_there) == (53, 1, 0, 53)
    assert "legacy-csv-import" in first.notes[0]
    assert target.memory("legacy-csv-import")["content"] == "Mine"


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_a_failure_removes_just_what_was_added(migrate, source, target, fault):
    files.import_file(target, FIXTURES / "original/export.json")
    before = target.everything(), source.everything()

    def progress(phase, done, _):
        if phase == "Import" and done > 15:
            raise fault

    with pytest.raises(BackendError, match="was removed again"):
        migrate(progress)
    assert (target.everything(), source.everything()) == before


def test_verification_reads_every_field_and_the_history(migrate, target, monkeypatch):
    write = endpoints.Graph.write

    def lossy(end, page):
        for version in page.records.versions:
            version.memory.importance = 0
        write(end, page)

    monkeypatch.setattr(endpoints.Graph, "write", lossy)
    with pytest.raises(BackendError, match="Verification failed: 1 records"):
        migrate()
    assert target.count() == 0


def test_writes_made_meanwhile_are_carried_over_or_reported(migrate, source, target):
    def once(phase, *_):
        if phase == "Verify" and not source.recall("meanwhile"):
            key = source.store("Meanwhile")
            source.tool("update_memory", memory_id=source.recall("edited")[0], title="Again")
            source.link(key, "CAUSES", source.recall("again")[0])
            source.tool("delete_memory", memory_id="legacy-csv-import")

    assert migrate(once).left_behind == 0
    assert target.everything() == source.everything()
    endless = migrate(
        lambda phase, *_: phase == "Verify" and source.store("x", type="conversation")
    )
    assert endless.left_behind > 0


def test_after_a_kill_another_run_finishes_with_the_vectors(home, target, with_model):
    source = home.window(**with_model)
    source.load([{"id": f"m{n:04}", "content": f"Note {n}"} for n in range(1100)])
    source.store("Our puppy needs a trainer")
    source.embedded()
    command = ("migrate", "--to", "ladybugdb", "--to-path", target.settings.location.path)
    assert target.count() == 0
    killed = home.popen(*command)
    eventually(target.count)
    killed.kill()
    killed.communicate()
    source.tool("update_memory", memory_id="m0001", importance=1)
    report = home.json(*command)
    assert (report["conflicts"], report["verified"]) == (0, True)
    page = {"limit": 1000, "with_vectors": True}
    assert target.everything() == source.everything()
    assert target.call("export_page", page) == source.call("export_page", page)
