"""Lists the rules that stand, with what each forbids and which others it is against."""

from collections import defaultdict

from memorygraph.models.tending import ListRules, Rules, StandingRule
from memorygraph.operations import overview
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read
from memorygraph.rules import recognising
from memorygraph.search import rules


@read(uses="keywords")
def list_rules(context: Context, request: ListRules) -> Rules:
    """List the rules that hold in a project."""
    project = overview.project_asked(context.caller, request.project)
    reader = context.reader.living_at(request.as_of)
    standing = rules.standing(reader, None if project is None else project.scope)
    conflicts: dict[str, dict[str, str]] = defaultdict(dict)
    for one, other, reason in rules.conflicts(standing):
        conflicts[one.id][other.id] = conflicts[other.id][one.id] = reason
    return Rules(
        rules=[
            StandingRule(
                memory=rule,
                forbids=recognising.forbidden(rule),
                is_confirmed=recognising.is_vouched_for(rule),
                conflicts=conflicts[rule.id],
            )
            for rule in standing
        ]
    )
