import uuid

import pytest

from memorygraph.repository.projects import Project, identify, working_in
from tests import repositories
from tests.repositories import commit, git, write


def repository(path, remote=None):
    (path / ".git").mkdir(parents=True)
    (path / "src").mkdir()
    (path / ".git/config").write_text(f'[remote "origin"]\n\turl = {remote}\n' if remote else "")
    return path


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.com:Team/shop.git",
        "https://ana:secret@example.com/team/shop/",
        "ssh://git@example.com:22/team/shop",
    ],
)
def test_a_remote_names_its_clones_without_credentials(tmp_path, remote):
    clone = repository(tmp_path / "clone", remote)
    assert identify(str(clone / "src")).names == ["example.com/team/shop", str(clone)]


def test_checkouts_share_memories_and_namesakes_do_not(agent, tmp_path):
    main, namesake = repository(tmp_path / "a/shop"), repository(tmp_path / "b/shop")
    (main / ".git/worktrees/w").mkdir(parents=True)
    (main / ".git/worktrees/w/commondir").write_text("../..\n")
    (worktree := tmp_path / "w").mkdir()
    (worktree / ".git").write_text(f"gitdir: {main}/.git/worktrees/w\n")
    ours = agent.beside(main / "src").store("Use tabs")
    theirs = agent.beside(namesake).store("Use tabs")
    assert agent.beside(worktree).store("Use tabs") == ours != theirs
    assert agent.beside(worktree).recall("tabs") == [ours, theirs]
    assert agent.recall("tabs", project_path=str(worktree)) == [ours]


def test_the_home_folder_and_an_empty_git_folder_are_no_project(home):
    repository(home.path, "git@example.com:ana/dotfiles")
    (home.project / ".git").mkdir()
    (inner := home.project / "inner").mkdir()
    assert working_in(str(home.path)) == working_in("/") == Project()
    assert working_in(str(inner)).names == [str(inner)]


def test_a_subfolder_of_a_known_project_without_git_belongs_to_it(agent, home):
    inner, older = home.project / "src/app", home.project / "older"
    for folder in (inner, older):
        folder.mkdir(parents=True)
    own = agent.beside(older).store("Use spaces", type="decision")
    assert agent.beside(inner).tool("briefing") == ""
    key = agent.store("Use tabs", type="decision")
    assert key[:8] in agent.beside(inner).tool("briefing")
    assert agent.memory(agent.beside(inner).store("Use make"))["project"] == str(home.project)
    assert own[:8] in agent.beside(older).tool("briefing")


@pytest.mark.parametrize(
    "addresses",
    [
        [
            "https://org@dev.azure.com/org/web/_git/shop",
            "git@ssh.dev.azure.com:v3/org/web/shop",
            "https://org.visualstudio.com/web/_git/shop",
        ],
        ["https://git.example.com/scm/web/shop.git", "ssh://git@git.example.com:7999/web/shop.git"],
        ["https://github.com/web/shop", "ssh://git@ssh.github.com:443/web/shop", "gh:web/shop"],
    ],
)
def test_a_repository_has_one_name_under_all_its_addresses(each_git, home, addresses):
    git(home.path, "config", "--global", "url.https://github.com/.insteadOf", "gh:")
    clones = [clone(home.path / str(number), url) for number, url in enumerate(addresses)]
    assert len({identify(str(folder)).name for folder in clones}) == 1


def test_an_alias_in_the_ssh_settings_stands_for_its_host(home):
    write(home.path, {".ssh/config": "Host work\n  HostName example.com\n"})
    assert identify(str(clone(home.project, "git@work:web/shop"))).name == "example.com/web/shop"


def clone(folder, url=None):
    commit(repositories.repository(folder, {"name.txt": f"{folder} {url} {uuid.uuid4()}"}))
    if url:
        git(folder, "remote", "add", "origin", url)
    return folder


@pytest.mark.parametrize("has_remote", [False, True])
def test_another_repository_at_the_same_path_is_another_project(agent, tmp_path, has_remote):
    mount = tmp_path / "workspace"
    clone(mount, has_remote and "https://example.com/ferry")
    ferry = agent.beside(mount).store("Install with pnpm", type="decision")
    mount.rename(tmp_path / "ferry")
    clone(mount, has_remote and "https://example.com/bakery")
    assert agent.beside(mount).tool("briefing") == ""
    bakery = agent.beside(mount).store("Install with go", type="decision")
    mount.rename(tmp_path / "bakery")
    (tmp_path / "ferry").rename(mount)
    told = agent.beside(mount).tool("briefing")
    assert (ferry[:8] in told, bakery[:8] in told) == (True, False)


def test_a_repository_that_gains_a_remote_keeps_its_memories(agent, tmp_path):
    root = clone(tmp_path / "shop")
    key = agent.beside(root).store("Use tabs", type="decision")
    git(root, "remote", "add", "origin", "https://example.com/shop")
    assert key[:8] in agent.beside(root).tool("briefing")


def test_a_file_divides_its_own_repository_and_claims_no_other(agent, tmp_path):
    other = clone(tmp_path / "other", "https://example.com/other")
    theirs = agent.beside(other).store("Use tabs", type="decision")
    parts = {"api/.memorygraph-project": "", "web/.memorygraph-project": "example.com/other\n"}
    root = write(clone(tmp_path / "mono", "https://example.com/mono"), parts)
    whole, api, web = (
        agent.beside(root / part).store(f"Rule of {part}", type="decision")
        for part in (".", "api", "web")
    )
    assert agent.memory(api)["project"] == "example.com/mono//api"
    told = agent.beside(root / "web").tool("briefing")
    assert [key[:8] in told for key in (whole, web, api, theirs)] == [True, True, False, False]
    assert web[:8] not in agent.beside(other).tool("briefing")


def test_a_variable_names_the_project(home):
    (elsewhere := home.path / "elsewhere").mkdir()
    named = {"MEMORYGRAPH_PROJECT": "shop"}
    home.run("store", "Use tabs", "--type", "decision", env=named)
    assert "Use tabs" in home.run("briefing", env=named, cwd=elsewhere).stdout
    assert "Use tabs" not in home.run("briefing", cwd=elsewhere).stdout


def test_the_parts_go_along_with_their_repository(home):
    root = write(clone(home.project, "https://example.com/mono"), {"api/.memorygraph-project": ""})
    home.run("store", "Of the whole")
    home.run("store", "Of the part", cwd=root / "api")
    exported = home.run("export", "--format", "markdown", "--project", ".", "--output", "memory")
    assert "example.com/mono//api" in exported.stdout + exported.stderr

    home.run("projects", "off")
    assert "top folder" in home.run("projects", "on", cwd=root / "api", code=1).stderr
    home.run("projects", "on")
    assert home.json("projects", "rename", ".", "example.com/new")["changed"] == 2
    names = {each["name"] for each in home.json("projects")["projects"]}
    assert names == {"example.com/new", "example.com/new//api"}
    assert home.json("projects", "forget", "example.com/new", "--yes")["changed"] == 2
