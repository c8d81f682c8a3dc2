"""Decides whether the branch that a memory was stored on has been merged into the current one."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from memorygraph.disk import make_private_dir
from memorygraph.models.fields import now
from memorygraph.models.kinds import RULE_TAG
from memorygraph.models.records import Memory
from memorygraph.repository import ancestry, checkouts, reflog
from memorygraph.repository.git import MAIN_BRANCHES, Git, GitError
from memorygraph.text.digests import digest

# What a memory records as its branch if it is stored on a detached HEAD.
DETACHED = "HEAD"
# A squash or a rebase has brought a branch in if it made this share of the branch's changes.
LANDED = 0.8
# A branch of which this clone has no trace is first taken to be someone's unpushed work, and
# after this time to have been merged and deleted.
UNSEEN_FOR = timedelta(days=14)
MAX_PATHS = 100
MAX_VERDICTS = 10_000

_COMMIT = re.compile("[0-9a-f]{7,64}")
_PATCH = ("-p", "-U0", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv")


class _Verdict(NamedTuple):
    """Whether some work was merged, when the checkout and the branch were at these commits."""

    is_merged: bool | None
    head: str
    tip: str


# By the checkout, the memory's branch and commit, and whether another branch has that name now.
_verdicts: dict[tuple[Path, str, str, bool], _Verdict] = {}
# By the checkout, its commit and the memory's.
_lacking: dict[tuple[Path, str, str], bool] = {}


class Branches:
    """One request's view of the branches. The verdicts outlive it."""

    def __init__(self, git: Git, home: Path) -> None:
        self._git, self._home = git, home
        self._has_given_up = False
        self._is_in_history = cache(self._contains)
        self._reflog = reflog.Reflog(git)

    def unmerged(self, memory: Memory) -> str | None:
        """Name the memory's branch, if the work that was being done there is not here."""
        git, context = self._git, memory.context
        branch = context.git_branch if context else None
        # What a person has laid down holds, whatever branch they were on when they said it.
        is_personal_rule = memory.scope == "user" or RULE_TAG in memory.tags
        if not context or not branch or not git.head.commit or is_personal_rule:
            return None
        # What is on the main branch holds for work that forked from it earlier, too.
        if branch in MAIN_BRANCHES:
            return None
        is_name_reused = self._is_name_reused(branch, memory.created_at)
        if branch == git.head.branch and not is_name_reused:
            return None
        commit = context.git_commit or ""
        if not _COMMIT.fullmatch(commit):
            commit = ""
        is_merged = self._verdict(branch, commit, memory.created_at, is_name_reused)
        if is_merged is None:
            is_merged = now() - memory.updated_at > UNSEEN_FOR
        if is_merged or self._is_shared_here(memory):
            return None
        return f"(detached at {commit[:8]})" if branch == DETACHED else branch

    def lacks(self, memory: Memory) -> bool:
        """Whether a memory comes from a commit of the main branch whose change is not here."""
        git, commit = self._git, memory.commit or ""
        branch = memory.context.git_branch if memory.context else None
        if branch or not _COMMIT.fullmatch(commit) or not git.head.commit or self._has_given_up:
            return False
        key = (git.root, git.head.commit, commit)
        try:
            if commit in ancestry.latest_hashes(git):
                return False
            if key not in _lacking:
                if len(_lacking) > MAX_VERDICTS:
                    _lacking.clear()
                _lacking[key] = not self._has(commit)
        except GitError:
            self._has_given_up = True
        return _lacking.get(key, False)

    def _has(self, commit: str) -> bool:
        """A backport has another hash, and makes the same changes."""
        git = self._git
        if not git.commits_among([commit]):
            # It may be from before the point at which the history is cut off.
            return git.is_shallow
        return self._has_landed(commit, alone=True)

    def _is_name_reused(self, branch: str, since: datetime) -> bool:
        """Names such as "fix" come back, for other work than the memory's."""
        with suppress(GitError):
            return branch != DETACHED and self._reflog.made_here_at(branch) > since.timestamp()
        return False

    def _is_shared_here(self, memory: Memory) -> bool:
        """A memory whose shared file is committed here has come along, in whatever way."""
        source = memory.source
        if source and source.reader == "shared" and (self._git.root / source.name).is_file():
            with suppress(GitError):
                committed = self._git.text("cat-file", "--batch", stdin=f"HEAD:{source.name}")
                return memory.content.strip() in committed
        return False

    def _verdict(
        self, branch: str, commit: str, since: datetime, is_name_reused: bool
    ) -> bool | None:
        """Ask Git as little as possible. Where it cannot answer, a memory counts."""
        key, head = (self._git.root, branch, commit, is_name_reused), self._git.head.commit
        known = _verdicts.get(key)
        if self._has_given_up:
            return known.is_merged if known else True
        tip = known.tip if known else ""
        try:
            # What was merged stays merged, unless the branch had yet to commit that work.
            if known and known.is_merged and tip != commit and self._is_in_history(known.head):
                is_merged: bool | None = True
            else:
                tip = "" if is_name_reused else self._tip(branch, commit, since)
                if known and (known.head, known.tip) == (head, tip):
                    return known.is_merged
                if branch == self._default:
                    is_merged = True
                elif tip:
                    is_merged = self._reflog.has_begun(branch) and self._is_merged(
                        commit or tip, tip
                    )
                else:
                    is_merged = self._was_merged(branch, commit, since)
        except GitError:
            self._has_given_up = True
            return True
        if len(_verdicts) > MAX_VERDICTS:
            _verdicts.clear()
        _verdicts[key] = _Verdict(is_merged, head, tip)
        return is_merged

    def _tip(self, branch: str, commit: str, since: datetime) -> str:
        if branch == DETACHED:
            if not self._git.commits_among([commit]):
                return ""
            return self._reflog.next_detached(commit, since) or commit
        return (
            self._tips.get(branch)
            or self._tips.get(self._reflog.new_names.get(branch, ""))
            or self._reflog.last_seen.get(branch, "")
        )

    def _contains(self, commit: str) -> bool:
        git = self._git
        if commit == git.head.commit:
            return True
        is_known = bool(git.commits_among([commit]))
        return is_known and git.text("merge-base", "HEAD", commit).startswith(commit)

    def _is_merged(self, commit: str, tip: str) -> bool:
        """Judge the work of a commit on a branch whose tip is known."""
        if self._has_landed(tip):
            return True
        if not self._git.commits_among([commit]):
            return False
        # The branch may have gone on since it was merged. A memory is usually stored before
        # its work is committed, so the next commit decides, unless a merge brought this one in.
        later = self._git.text("rev-list", "--ancestry-path", f"{commit}..{tip}").split()
        return bool(later) and (self._has_landed(later[-1]) or self._came_by_a_merge(commit))

    def _was_merged(self, branch: str, commit: str, since: datetime) -> bool | None:
        """Judge the work on a branch that is gone. None means that this clone has no trace of it.

        Git drops abandoned commits after some weeks, so a file in the home folder marks them.
        """
        git = self._git
        clone = str(checkouts.shared_folder(git.root))
        mark = self._home / "abandoned" / digest([clone, branch, commit])
        if not git.commits_among([commit]):
            return False if mark.exists() else None
        if not self._contains(commit):
            is_merged = self._has_landed(commit)
        elif self._reflog.has_merged(branch, commit, since):
            is_merged = True
        elif lost := reflog.lost_commits(git, commit, since):
            is_merged = self._has_landed(lost[-1]) or self._has_landed(lost[0])
        else:
            return not mark.exists() and self._reflog.has_moved(commit, since)
        with suppress(OSError):
            if is_merged:
                mark.unlink(missing_ok=True)
            else:
                make_private_dir(mark.parent)
                mark.touch()
        return is_merged

    def _came_by_a_merge(self, commit: str) -> bool:
        own_line = self._git.text("rev-list", "--first-parent", "--parents", f"{commit}..HEAD")
        is_here = self._contains(commit)
        first_parents = [line.split()[1] for line in own_line.splitlines() if " " in line]
        return is_here and bool(first_parents) and not first_parents[-1].startswith(commit)

    def _has_landed(self, commit: str, *, alone: bool = False) -> bool:
        """Whether the current history has this commit, or has made the same changes.

        Those are the changes of its whole branch, unless the commit is judged `alone`.
        """
        git = self._git
        base = git.text("merge-base", "HEAD", commit).strip()
        if not base or base.startswith(commit):
            return bool(base)
        before = f"{commit}^" if alone else base
        paths = git.words("diff-tree", "-r", "--name-only", before, commit)[:MAX_PATHS]
        theirs = _changes(git.text("diff-tree", *_PATCH, before, commit, "--", *paths))
        # A partial clone has the contents only of the commits that were checked out.
        span = (
            ("diff-tree", base, "HEAD") if git.is_partial else ("log", "--format=", f"{base}..HEAD")
        )
        ours = _changes(git.text(*span, *_PATCH, "--", *paths))
        return bool(theirs) and len(theirs & ours) >= LANDED * len(theirs)

    @cached_property
    def _refs(self) -> list[list[str]]:
        columns = "--format=%(refname) %(objectname) %(symref)"
        listed = self._git.text("for-each-ref", columns, "refs/heads", "refs/remotes")
        return [line.split(" ") for line in listed.splitlines()]

    @cached_property
    def _default(self) -> str | None:
        return next((_short(target) for _, _, target in self._refs if target), None)

    @cached_property
    def _tips(self) -> dict[str, str]:
        # Local branches are listed first, and win.
        return {_short(name): commit for name, commit, _ in reversed(self._refs)}


def _short(ref: str) -> str:
    return re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref)


def _changes(patch: str) -> set[str]:
    """The lines that a patch adds or removes, each with its sign."""
    return {
        line[0] + line[1:].strip()
        for line in patch.splitlines()
        if line.startswith(("+", "-"))
        and not line.startswith(("+++ ", "--- "))
        and line[1:].strip()
    }
