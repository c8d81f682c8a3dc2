"""Brings a store's schema up to date, and refuses a store that this release must not touch."""

import hashlib
from dataclasses import replace
from functools import partial

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.errors import SchemaError
from memorygraph.models.fields import now
from memorygraph.models.kinds import RelationshipType
from memorygraph.store.database import Database


def pending(db: Database) -> list[Query]:
    """List the migrations still to run. This only reads."""
    known = [db.queries[name] for name in sorted(db.queries) if name.startswith("migrations/")]
    # Only an engine with a fixed schema has to be asked first, and cannot be shared.
    labels = ["MemoryMigration"]
    if "schema/labels" in db.queries:
        labels = db.read(lambda session: session.column("schema/labels"))
    if labels and "MemoryMigration" not in labels:
        raise SchemaError(
            "This database holds another program's data, and was left as it is. "
            "Point MEMORY_LADYBUGDB_PATH at a new file."
        )
    applied = db.read(lambda session: session.run("schema/applied")) if labels else []
    if applied and applied[-1]["number"] > _number(known[-1]):
        raise SchemaError(
            f"This store has schema {applied[-1]['number']}, from a newer MemoryGraph; this "
            f"release knows up to {_number(known[-1])}. It was left as it is. Upgrade MemoryGraph."
        )
    for record, migration in zip(applied, known, strict=False):
        if record["checksum"] != _checksum(migration):
            raise SchemaError(
                f"{migration.name} differs from the migration that made this store, which was "
                "left as it is. Reinstall MemoryGraph."
            )
    return known[len(applied) :]


def is_new(db: Database) -> bool:
    """Tell whether no migration has run yet. A store that we must not touch is refused."""
    return any(migration.name.startswith("migrations/0001") for migration in pending(db))


def migrate(db: Database) -> None:
    """Run each pending migration, and record it."""
    migrations = pending(db)
    for migration in migrations:
        name = migration.name.removeprefix("migrations/")
        facts = {"number": _number(migration), "name": name, "checksum": _checksum(migration)}
        with db.alone() as session:
            record = partial(session.run, "schema/record", **facts, applied_at=now())
            session.connection.define(_statements(migration), record)
    if migrations:
        db.release_memory()


def _statements(migration: Query) -> list[Query]:
    """One query for each statement. One that has the type slot is repeated for every type."""
    texts = dict.fromkeys(
        statement.text
        for kind in RelationshipType
        for statement in catalogue.statements(migration, {"TYPE": kind})
    )
    return [replace(migration, parameters={}, statements=(text,)) for text in texts]


def _number(migration: Query) -> int:
    """Not every engine needs every migration, so its numbers may have gaps."""
    return int(migration.name.removeprefix("migrations/")[:4])


def _checksum(migration: Query) -> str:
    """Comments and layout may change after a release; the statements may not."""
    return hashlib.sha256(" ".join(";".join(migration.statements).split()).encode()).hexdigest()
