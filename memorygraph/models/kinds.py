"""The types of memories and links, and the spellings that people use for them."""

import difflib
import re
from collections.abc import Iterable
from enum import StrEnum


class MemoryType(StrEnum):
    """What a memory is about."""

    TASK = "task"
    CODE_PATTERN = "code_pattern"
    PROBLEM = "problem"
    SOLUTION = "solution"
    PROJECT = "project"
    TECHNOLOGY = "technology"
    ERROR = "error"
    FIX = "fix"
    COMMAND = "command"
    FILE_CONTEXT = "file_context"
    WORKFLOW = "workflow"
    GENERAL = "general"
    CONVERSATION = "conversation"
    DECISION = "decision"


TROUBLES = (MemoryType.PROBLEM, MemoryType.ERROR)
SOLVABLE = (*TROUBLES, MemoryType.TASK)
FIXES = (MemoryType.FIX, MemoryType.SOLUTION)
# It marks a person's lasting instruction, of whatever type.
RULE_TAG = "rule"
# Of the memories of commits, these are told when one of their files is read.
REVERT_TAG, SECURITY_TAG = "revert", "security"


class RelationshipType(StrEnum):
    """What a link says, read as `from TYPE to`."""

    CAUSES = "CAUSES"
    TRIGGERS = "TRIGGERS"
    LEADS_TO = "LEADS_TO"
    PREVENTS = "PREVENTS"
    BREAKS = "BREAKS"
    SOLVES = "SOLVES"
    ADDRESSES = "ADDRESSES"
    ALTERNATIVE_TO = "ALTERNATIVE_TO"
    IMPROVES = "IMPROVES"
    REPLACES = "REPLACES"
    OCCURS_IN = "OCCURS_IN"
    APPLIES_TO = "APPLIES_TO"
    WORKS_WITH = "WORKS_WITH"
    REQUIRES = "REQUIRES"
    USED_IN = "USED_IN"
    BUILDS_ON = "BUILDS_ON"
    CONTRADICTS = "CONTRADICTS"
    CONFIRMS = "CONFIRMS"
    GENERALIZES = "GENERALIZES"
    SPECIALIZES = "SPECIALIZES"
    SIMILAR_TO = "SIMILAR_TO"
    VARIANT_OF = "VARIANT_OF"
    RELATED_TO = "RELATED_TO"
    ANALOGY_TO = "ANALOGY_TO"
    OPPOSITE_OF = "OPPOSITE_OF"
    FOLLOWS = "FOLLOWS"
    DEPENDS_ON = "DEPENDS_ON"
    ENABLES = "ENABLES"
    BLOCKS = "BLOCKS"
    PARALLEL_TO = "PARALLEL_TO"
    EFFECTIVE_FOR = "EFFECTIVE_FOR"
    INEFFECTIVE_FOR = "INEFFECTIVE_FOR"
    PREFERRED_OVER = "PREFERRED_OVER"
    DEPRECATED_BY = "DEPRECATED_BY"
    VALIDATED_BY = "VALIDATED_BY"


# These say the same in both directions, so they have no cycles.
SYMMETRIC = frozenset(
    {
        RelationshipType.ALTERNATIVE_TO,
        RelationshipType.WORKS_WITH,
        RelationshipType.CONTRADICTS,
        RelationshipType.SIMILAR_TO,
        RelationshipType.VARIANT_OF,
        RelationshipType.RELATED_TO,
        RelationshipType.ANALOGY_TO,
        RelationshipType.OPPOSITE_OF,
        RelationshipType.PARALLEL_TO,
    }
)
CAUSAL = frozenset(
    {
        RelationshipType.CAUSES,
        RelationshipType.TRIGGERS,
        RelationshipType.LEADS_TO,
        RelationshipType.PREVENTS,
        RelationshipType.BREAKS,
    }
)
SOLVING = frozenset({RelationshipType.SOLVES, RelationshipType.ADDRESSES})
REPLACING = frozenset({RelationshipType.REPLACES, RelationshipType.DEPRECATED_BY})


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


_MEMORY_TYPES = {_bare(kind): kind for kind in MemoryType} | {"pattern": MemoryType.CODE_PATTERN}
_REVERSED = {"solvedby": RelationshipType.SOLVES, "supersededby": RelationshipType.REPLACES}
_LINK_TYPES = {
    **{_bare(kind): kind for kind in RelationshipType},
    **{str(kind): kind for kind in RelationshipType},
    **_REVERSED,
    "supersedes": RelationshipType.REPLACES,
}


def memory_type(name: object) -> MemoryType:
    """Read a memory type in any case or spelling style."""
    if kind := _MEMORY_TYPES.get(_bare(str(name))):
        return kind
    raise ValueError(_unknown(str(name).lower(), "memory", MemoryType))


def relationship_type(name: object) -> RelationshipType:
    """Read a link type in any case or spelling style. See also `is_reversed`."""
    if kind := _LINK_TYPES.get(str(name)) or _LINK_TYPES.get(_bare(str(name))):
        return kind
    raise ValueError(_unknown(str(name).upper(), "relationship", RelationshipType))


def is_reversed(name: str) -> bool:
    """Tell whether a spelling swaps the ends: A SOLVED_BY B is stored as B SOLVES A."""
    return _bare(name) in _REVERSED


def suggestion(name: str, valid: Iterable[str]) -> str:
    """Offer the valid name nearest to a wrong one, or nothing."""
    nearest = difflib.get_close_matches(name[:100], list(valid), n=1, cutoff=0.5)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def _unknown(name: str, noun: str, valid: Iterable[str]) -> str:
    hint = suggestion(name, valid)
    return f"{name[:100]!r} is not a {noun} type.{hint} Valid types: {', '.join(valid)}."
