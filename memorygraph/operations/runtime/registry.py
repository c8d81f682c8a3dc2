"""The table of operations, and the decorators that fill it.

An operation's name is its function's, and the types of its arguments and of its answer are the
annotations. The rest is in the decorator.
"""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from memorygraph import operations
from memorygraph.models.requests import Request
from memorygraph.models.results import Near, Result
from memorygraph.operations.runtime.context import Context, Job

# The operator is whoever can reach the store without a key.
Role = Literal["reader", "writer", "admin", "operator"]
Text = Callable[[Any], str]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operation:
    """`role` is the least that may call it, and `text` words its answer for an agent."""

    kind: Literal["read", "write", "maintenance"]
    function: Callable[..., Any]
    request: type[Request]
    result: type[Result]
    role: Role
    text: Text = Result.model_dump_json
    # Whether it needs the keyword index, or also the vectors, to be up to date.
    uses: Literal["keywords", "meaning"] | None = None
    # Every other write is redacted. These restore or migrate a person's own store.
    keeps_text: bool = False
    # Whether its change is made only of stored records, and it checks the caller's rights itself.
    skips_admission: bool = False
    # What one conversation does with it is one change for `undo`, however many calls it takes.
    in_parts: bool = False
    # It is called in the background, so a plain `undo` passes over it.
    is_automatic: bool = False
    # The memory that it writes records the caller's branch, commit and code.
    records_checkout: bool = False
    # It must work on a damaged store, or comes in thousands, so no project is looked up for it.
    ignores_project: bool = False
    # Finds, beside a write, the memories that its answer should point out.
    find_similar: Callable[[Context, Any], list[Near]] | None = None
    # Runs where the caller's checkout is. It is given the window, the arguments, and a function
    # that asks the store, and gives the answer.
    in_checkout: Callable[[Any, Mapping[str, Any], Any], Result] | None = None
    # A further step after a write, which stands if this fails.
    afterwards: Callable[[Job, Any], None] | None = None

    def reply(self, result: Result, arguments: Mapping[str, Any], *, as_text: bool) -> Any:
        """Give a result as JSON data, or as text for an agent."""
        if not as_text:
            return result.model_dump(mode="json")
        return "\n".join([self.text(result), *self.request.unknown(arguments)])


_declared: dict[str, Operation] = {}


def read(role: Role = "reader", **options: Any) -> Callable[[Function], Function]:
    """Declare a function of a `Context` and a request that changes nothing."""
    return _declaring("read", role, options)


def write(role: Role = "writer", **options: Any) -> Callable[[Function], Function]:
    """Declare a function of a `Context` and a request that gives a `Change` and its answer.

    It touches nothing itself, and may be called more than once.
    """
    return _declaring("write", role, options)


def maintenance(role: Role = "operator", **options: Any) -> Callable[[Function], Function]:
    """Declare a function of a `Job` and a request, which may change more than records."""
    return _declaring("maintenance", role, options)


@cache
def all_operations() -> Mapping[str, Operation]:
    """The table, by name."""
    for module in pkgutil.iter_modules(operations.__path__):
        import_module(f"{operations.__name__}.{module.name}")
    return _declared


def _declaring(
    kind: Literal["read", "write", "maintenance"], role: Role, options: dict[str, Any]
) -> Callable[[Function], Function]:
    def declare(function: Function) -> Function:
        _, request, answer = get_type_hints(function).values()
        result = get_args(answer)[1] if kind == "write" else answer
        _declared[function.__name__] = Operation(kind, function, request, result, role, **options)
        return function

    return declare
