"""What one person has imported into a project, or exported from it."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, model_validator

# Files and commits have a ledger each.
LedgerKind = Literal["file", "commit"]
# The digest of an item that is no longer in its file.
GONE = "gone"
# In the ledger of commits, this marks one that must never come back by itself.
PURGED = "purged"
ALL_PARTS = [f"{number:02x}" for number in range(256)]


def slot(file: str, key: str) -> str:
    """The name of an item in a ledger. A file's name may tell its text, so that is not kept."""
    return f"{hashlib.sha256(ascii(file).encode()).hexdigest()[:12]}:{key}"


def part_of(commit_key: str) -> str:
    """A ledger of commits is kept in parts, so that one more commit does not rewrite all of it."""
    return commit_key[:2]


def setting(owner: str, project: str, kind: LedgerKind, part: str = "") -> str:
    """The name of the setting that holds a ledger. `owner` is how one person's settings begin."""
    return f"{owner}{'ledger' if kind == 'file' else 'commits'}{part}:{json.dumps(project)}"


def is_setting(name: str) -> bool:
    owner = r'kept:own:\[(?:"[^"]*", "(?:[^"\\]|\\.)*")?\]:'
    return bool(re.match(owner + r"(?:ledger|commits\w{0,2}):", name))


class LastRead(BaseModel):
    """How one item of a file was when it was last read or written, and where that was."""

    digest: str
    # A digest of its title and content, which outlasts a renaming of the project or the file.
    text: str = ""
    # Its earlier digests, and the commits whose deletion of its file has been overruled.
    earlier: list[str] = []
    # The digests of its whole file in this state, or the commits that deleted the file.
    versions: list[str] = []
    # Digests of the checkouts that have had this state, and its branch if the main one has not.
    checkouts: list[str] = []
    branch: str = ""
    is_exported: bool = False
    # The checkouts from which an export of ours has removed the file.
    withdrawn_from: list[str] = []
    # The signatures of its links that led to no memory yet.
    waiting_links: list[str] = []


class Ledger(BaseModel):
    """It outlives the memories, which is how a deleted memory is told from one never read."""

    # The paths that were named. Release 1.1.0 kept them as the keys of an object.
    paths: Annotated[list[str], BeforeValidator(list)] = []
    # The files that instructions include.
    included: list[str] = []
    # By `slot`, the items of files.
    items: dict[str, LastRead] = {}
    # The keys of commits.
    digests: dict[str, str] = {}
    # The commits up to which history has been read, the latest last.
    tips: list[str] = []
    # Whether nobody has asked for history, and only conversations have brought commits in.
    is_only_captured: bool = False
    # A digest of the files' sizes and times when they were last brought up to date.
    fingerprint: str = ""

    @model_validator(mode="after")
    def _upgrade(self) -> Self:
        """Release 1.1.0 kept each item among the `digests`, under its file's name and its key."""
        for old in [name for name in self.digests if "\n" in name]:
            file, _, key = old.rpartition("\n")
            self.items[slot(file, key)] = LastRead(digest=self.digests.pop(old))
            self.fingerprint = ""
        return self

    def follow(self, names: list[str]) -> None:
        self.paths = list(dict.fromkeys([*self.paths, *names]))

    def split(self, parts: Iterable[str]) -> dict[str, "Ledger"]:
        """These parts, each with its commits, and under an empty name all the rest."""
        split = {"": self.model_copy(update={"digests": {}})} | {part: Ledger() for part in parts}
        for key, mark in self.digests.items():
            split.get(part_of(key), split[""]).digests[key] = mark
        return split

    def as_setting(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def joined(self, other: "Ledger") -> "Ledger":
        """One ledger for two projects that become one."""
        return Ledger(
            paths=sorted({*self.paths, *other.paths}),
            items=other.items | self.items,
            digests=other.digests | self.digests,
            tips=[*other.tips, *self.tips],
            is_only_captured=self.is_only_captured and other.is_only_captured,
        )
