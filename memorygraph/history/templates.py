"""Takes the form of a pull request out of a commit's body, and leaves what was written in it."""

import re

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r"^(#{1,6} .*|\*\*[^*\n]{1,80}\*\*:?)[ \t]*$", re.MULTILINE)
# These sections say nothing about the change itself.
_FORMALITY = re.compile(
    r"check ?list|\btest(?:s|ing|ed| plan)?\b|type of change|screenshots?|generative|licen[cs]e"
    r"|submitting|reviewers?|verification",
    re.IGNORECASE,
)
_UNFILLED = re.compile(
    r"""^[ \t]*(?: [-*]\ \[[ x]\].*(?:\n[ \t]+\S.*)* | </?(?:details|summary|img)\b.*
    | (?:n/?a|none|no|todo|tbd|_no\ response_)\.? | (?:fixes|closes|resolves):?\ \#\ ?(?:\(.*\))?
    | [_*(>\ ]{0,3}please\ (?:describe|include|provide|explain|delete|check|read|make\ sure)\b.*
    | by\ submitting\ this\ .*
    )[ \t]*$\n?""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def removed_from(body: str) -> str:
    """Drop comments, tick boxes, the sections on formalities, and headings over nothing."""
    opening, *rest = _HEADING.split(_UNFILLED.sub("", _COMMENT.sub("", body)))
    kept = [opening]
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        if text.strip() and not _FORMALITY.search(heading):
            kept += [heading, text]
    return "".join(kept)
