"""Reads memories, their versions and their links, for one caller and at one time."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memorygraph.engines.base import Row
from memorygraph.errors import MemoryNotFoundError
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Edge, Memory, Relationship, Step, Version, title_from
from memorygraph.models.tending import State
from memorygraph.store import rows
from memorygraph.store.session import EVERYTHING, PRESENT, Session, When


@dataclass(frozen=True)
class Reader:
    """One request's view of the store. The other modules of `store` ask further questions of it."""

    session: Session

    @property
    def now(self) -> datetime:
        return self.session.now

    @property
    def when(self) -> When:
        return self.session.when

    @property
    def moment(self) -> datetime:
        """The time at which links must hold."""
        return self.when.as_of or self.when.known_at or self.now

    def at(self, when: When) -> "Reader":
        """The same view at another time."""
        return Reader(self.session.at(when))

    def living_at(self, as_of: datetime | None) -> "Reader":
        """The same view with a time as its present, also for what is current, open or retired."""
        return Reader(replace(self.session, now=as_of, when=When(as_of))) if as_of else self

    def seeing(self, audiences: Sequence[str] | None) -> "Reader":
        """The same view for other audiences. None sees everything."""
        return Reader(self.session.seeing(audiences))

    def memories(self, ids: Iterable[str]) -> dict[str, Memory]:
        """The memories that are there among these ids, in their order, as they read at the time."""
        wanted = list(dict.fromkeys(ids))
        nodes = self.session.column("memories/get", ids=wanted) if wanted else []
        found = {node["id"]: rows.to_memory(node) for node in nodes}
        edited = [memory.id for memory in found.values() if memory.version > 1]
        found |= self._as_read_at(edited, self.when.known_at)
        if self.when.as_of and self.when.as_of == self._text_time:
            for key, earlier in self._as_read_at(edited, self.when.as_of).items():
                # When it stopped being true is a matter of what we know, and not of its text.
                found[key] = earlier.model_copy(update={"valid_until": found[key].valid_until})
        return {key: found[key] for key in wanted if key in found}

    def memory(self, memory_id: str) -> Memory:
        """One memory, which must be there."""
        if found := self.memories([memory_id]):
            return found[memory_id]
        if self.when == PRESENT:
            raise MemoryNotFoundError(memory_id)
        today = self.at(PRESENT).memory(memory_id)
        if self.when.known_at and self.when.known_at < today.created_at:
            reason = f"it was first stored at {today.created_at:%FT%T+00:00}"
        else:
            reason = f"it is valid from {today.valid_from:%FT%T+00:00}"
        raise MemoryNotFoundError(f"{memory_id} ({reason})")

    def titles(self, links: Iterable[Edge], also: Iterable[str] = ()) -> dict[str, str]:
        """The titles of the memories at the ends of links, and of others."""
        ids = {*also, *(end for link in links for end in link.ends)}
        found = self.session.run("memories/titles", ids=sorted(ids)) if ids else []
        edited = [row["id"] for row in found if row["version"] > 1]
        titles = {row["id"]: row["title"] for row in found}
        titles |= {key: m.title for key, m in self._as_read_at(edited, self._text_time).items()}
        return {key: title.strip() or title_from("") for key, title in titles.items()}

    def count(self) -> int:
        """How many memories there are."""
        # A FalkorDB graph that nobody has written to yet gives no rows at all.
        return int(self.session.value("memories/count") or 0)

    def versions(self, ids: Sequence[str]) -> list[Version]:
        """Earlier versions, oldest first. The memories must be ones that the caller can see."""
        return list(
            map(rows.to_version, self.session.column("versions/of", ids=ids) if ids else [])
        )

    def states(self, ids: Collection[str]) -> dict[str, State]:
        """Whether each of these memories is current, retired or superseded."""
        found = self.session.run("listing/states", ids=list(ids)) if ids else []
        return {row["id"]: row["state"] for row in found}

    def superseded(self, ids: Collection[str]) -> set[str]:
        return {key for key, state in self.states(ids).items() if state == "superseded"}

    def degrees(self, ids: Collection[str]) -> dict[str, int]:
        """How many links of each memory hold at the time. One that has none is left out."""
        found = self.session.run(
            "links/degrees", ids=list(ids), earliest=self.moment, latest=self.moment
        )
        return {row["id"]: row["links"] for row in found}

    def link_history(
        self, memory_id: str, types: Collection[RelationshipType], limit: int
    ) -> list[Relationship]:
        """A memory's first links, ended ones too, the earliest first."""
        wanted, limit = sorted(types) or None, min(limit, EVERYTHING)
        found = self.session.run("links/history", ids=[memory_id], types=wanted, limit=limit)
        return list({link.id: link for link in map(rows.to_link, found)}.values())

    def links_at(
        self, ids: Collection[str], types: Collection[RelationshipType] = ()
    ) -> list[Relationship]:
        """The links of these memories that hold at the time, strongest first."""
        return self.links_during(ids, self.moment, self.moment, types)

    def links_during(
        self,
        ids: Collection[str],
        earliest: datetime | None = None,
        latest: datetime | None = None,
        types: Collection[RelationshipType] = (),
    ) -> list[Relationship]:
        """The links of these memories that hold at some time in a span, strongest first."""
        found = self._hop("links/around", ids, earliest, latest, types)
        links = map(rows.to_link, {row["r"]["id"]: row for row in found}.values())
        return sorted(links, key=lambda link: (-link.properties.strength, link.id))

    def steps_at(
        self, ids: Collection[str], types: Collection[RelationshipType] = (), *, ever: bool = False
    ) -> list[Step]:
        """The same as `links_at`, in outline. With `ever`, ended links count too."""
        at = None if ever else self.moment
        found = self._hop("links/steps", ids, at, at, types)
        steps = map(Step.model_validate, {row["id"]: row for row in found}.values())
        return sorted(steps, key=lambda step: (-step.strength, step.valid_from, step.id))

    def links(self, ids: Sequence[str]) -> dict[str, Relationship]:
        """The links that exist among these ids."""
        found = self.session.run("links/get", ids=ids) if ids else []
        return {link.id: link for link in map(rows.to_link, found)}

    def links_leaving(self, ids: Iterable[str]) -> list[Relationship]:
        """Every link that starts at these memories, ended ones too."""
        wanted = sorted(set(ids))
        found = self.session.run("links/leaving", ids=wanted) if wanted else []
        return list(map(rows.to_link, found))

    def setting(self, name: str) -> str | None:
        """One of the store's own settings."""
        return self.settings_named([name]).get(name)

    def settings(self, prefix: str) -> dict[str, str]:
        """The store's own settings whose names begin like this."""
        return {row["name"]: row["value"] for row in self.session.run("meta/all", prefix=prefix)}

    def settings_named(self, names: Sequence[str]) -> dict[str, str]:
        found = self.session.run("meta/get", names=names) if names else []
        return {row["name"]: row["value"] for row in found}

    @property
    def _text_time(self) -> datetime | None:
        """The time whose version of a memory is shown."""
        return min(filter(None, (self.when.as_of, self.when.known_at)), default=None)

    def _as_read_at(self, ids: Sequence[str], at: datetime | None) -> dict[str, Memory]:
        nodes = self.session.column("versions/at", ids=ids, at=at) if ids and at else []
        return {version.memory.id: version.memory for version in map(rows.to_version, nodes)}

    def _hop(
        self,
        query: str,
        ids: Collection[str],
        earliest: datetime | None,
        latest: datetime | None,
        types: Collection[RelationshipType],
    ) -> list[Row]:
        if not ids:
            return []
        wanted = sorted(types) or None
        return self.session.run(
            query, ids=list(ids), types=wanted, earliest=earliest, latest=latest
        )
