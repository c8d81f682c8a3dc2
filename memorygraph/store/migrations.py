"""Brings a store's schema up to date, and refuses a store that this release must not touch."""

import hashlib

from memorygraph.catalogue import Query
from memorygraph.errors import SchemaError
from memorygraph.models.fields import now
from memorygraph.models.kinds import RelationshipType
from memorygraph.store.database import Database


def pending(db: Database) -> list[Query]:
    """List the migrations still to run. This only reads."""
    known = [db.queries[name] for name in sorted(db.queries) if name.startswith("migrations/")]
    labels = db.column("schema/labels")
    if labels and "MemoryMigration" not in labels:
        raise SchemaError(
            "This database holds another program's data, and was left as it is. "
            "Point MEMORY_LADYBUGDB_PATH at a new file."
        )
    applied = db.run("schema/applied") if labels else []
    if applied and applied[-1]["number"] > len(known):
        raise SchemaError(
            f"This store has schema {applied[-1]['number']}, from a newer MemoryGraph; this "
            f"release knows up to {len(known)}. It was left as it is. Upgrade MemoryGraph."
        )
    for record, migration in zip(applied, known, strict=False):
        if record["checksum"] != _checksum(migration):
            raise SchemaError(
                f"{migration.name} differs from the migration that made this store, which was "
                "left as it is. Reinstall MemoryGraph."
            )
    return known[len(applied) :]


def apply(db: Database) -> None:
    """Run each pending migration, with its record, in one transaction."""
    migrations = pending(db)
    for migration in migrations:
        name = migration.name.removeprefix("migrations/")
        with db.transaction():
            db.engine.run(migration.for_types(*RelationshipType), {})
            number, checksum = int(name[:4]), _checksum(migration)
            db.run("schema/record", number=number, name=name, checksum=checksum, applied_at=now())
    if migrations:
        db.settle()


def _checksum(migration: Query) -> str:
    """Comments and layout may change after a release; the statements may not."""
    return hashlib.sha256(" ".join(";".join(migration.statements).split()).encode()).hexdigest()
