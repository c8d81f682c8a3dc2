"""Replies that are lists of what was found."""

from collections.abc import Callable

from memorygraph.models.records import Memory, Step
from memorygraph.models.results import Hit, Hits, Links, Related
from memorygraph.replies import wording
from memorygraph.replies.wording import BUDGET, line

# A page that is too long is told more briefly before any hit is left out.
SNIPPET_WIDTHS = (250, 150, 80, 0)
NOTHING = "No memories found. Try other words or fewer filters."


def recalled(found: Hits) -> str:
    return (
        _page(found, "**Found {} relevant memories:**", _numbered) if found.hits else _none(found)
    )


def searched(found: Hits) -> str:
    return _page(found, "Found {} memories:", _numbered) if found.hits else _none(found)


def in_context(found: Hits) -> str:
    if not found.hits:
        return "No matches found among the related memories. Try a greater max_depth."
    heading = "{}. **{}** (ID: {})"
    return _page(
        found,
        "Found {} matches:",
        lambda n, memory: heading.format(n, wording.title(memory), wording.key(memory.id)),
        wording.the_rest(found.total, "narrow the query"),
    )


def related(found: Related) -> str:
    if not found.neighbours:
        return "No related memories found."
    blocks = []
    for number, near in enumerate(found.neighbours, found.offset + 1):
        lines = [_numbered(number, near.memory)]
        for link in near.links[:3]:
            lines += [
                f"Relationship: {link.type} (strength: {link.properties.strength})",
                f"  {wording.arrow(link, found.titles, link.ends)}",
                f"  {wording.period(link)} [link {wording.key(link.id)}]",
                *([f"  {context}"] if (context := wording.context_of(link)) else []),
            ]
        lines += [_kind(near.memory), *([f"Depth: {near.depth}"] if near.depth > 1 else [])]
        blocks.append("\n".join([*lines, ""]))
    shown = wording.fitting(blocks, BUDGET, wording.next_page(found.total, found.offset))
    return "\n".join([f"Found {found.total} related memories:", "", *shown]).rstrip()


def by_context(found: Links) -> str:
    if not found.links:
        return "No relationships found with such a context."
    blocks = [
        f"{number}. **{link.type}**\n"
        f"   - ID: {wording.key(link.id)}\n"
        f"   - From: {wording.key(link.from_memory_id)}\n"
        f"   - To: {wording.key(link.to_memory_id)}\n"
        f"   - Strength: {link.properties.strength}\n"
        f"   - Context: {wording.context_of(link, 300) or 'none'}\n"
        f"   {wording.arrow(link, found.titles, link.ends)}\n"
        for number, link in enumerate(found.links, 1)
    ]
    shown = wording.fitting(blocks, BUDGET, wording.the_rest(len(blocks), "add a filter"))
    return "\n".join([f"**Found {len(blocks)} relationships:**", "", *shown]).rstrip()


def _none(found: Hits) -> str:
    return f"No memories found at this offset; there are {found.total}." if found.total else NOTHING


def _page(
    found: Hits,
    marker: str,
    heading: Callable[[int, Memory], str],
    left_out: Callable[[int], str] | None = None,
) -> str:
    for width in SNIPPET_WIDTHS:
        blocks = _blocks(found, heading, width)
        if sum(len(block) + 1 for block in blocks) <= BUDGET:
            break
    shown = wording.fitting(
        blocks, BUDGET, left_out or wording.next_page(found.total, found.offset)
    )
    count = sum(block in blocks for block in shown)
    notes = [f'Read "{word}" as: {terms}' for word, terms in found.corrections.items()]
    if width < SNIPPET_WIDTHS[0] or any(hit.snippet.endswith("…") for hit in found.hits):
        shown.append("Texts are cut; get_memory gives a whole one.")
    return "\n".join([marker.format(count), *notes[:4], "", *shown]).rstrip()


def _blocks(found: Hits, heading: Callable[[int, Memory], str], width: int) -> list[str]:
    told: set[str] = set()
    identified = {hit.memory.id for hit in found.hits[:10]}
    projects = {hit.memory.project for hit in found.hits}
    blocks: list[str] = []
    for number, hit in enumerate(found.hits, found.offset + 1):
        memory = hit.memory
        lines = [heading(number, memory), _kind(memory)]
        lines += [f"Match: {hit.match}"] if hit.match else []
        lines.append(f"Date: {wording.day(memory.valid_from)}")
        if hit.replaced_by:
            lines.append(f"Superseded by: {wording.mention(hit.replaced_by, found.titles)}")
        if width:
            lines += _text(hit, width, name_project=len(projects) > 1 or not blocks)
        # Where space is short, only the first hits keep their chains.
        if hit.link_count and (width > SNIPPET_WIDTHS[2] or len(blocks) < 3):
            chain = [link for link in hit.chain if link.id not in told]
            told.update(link.id for link in chain)
            lines += [f"Relationships: {hit.link_count}", *_chains(chain, found, identified)]
        blocks.append("\n".join([*lines, ""]))
    return blocks


def _text(hit: Hit, width: int, *, name_project: bool) -> list[str]:
    memory = hit.memory
    project = memory.context and memory.context.project_path
    lines = [f"Context: {line(project, 100)}"] if project and name_project else []
    if memory.summary:
        lines.append(f"Summary: {line(memory.summary, width)}")
    if hit.snippet != wording.title(memory) and (width > SNIPPET_WIDTHS[2] or not memory.summary):
        lines.append(f"Content: {line(hit.snippet, width)}")
    return [*lines, f"Tags: {line(', '.join(memory.tags), width)}"] if memory.tags else lines


def _chains(links: list[Step], found: Hits, identified: set[str]) -> list[str]:
    """Join links into lines that read from cause to effect, giving each memory's id once."""

    def name(key: str) -> str:
        text = wording.mention(key, found.titles, identified)
        identified.add(key)
        return text

    lines, rest = [], list(links)
    while rest:
        targets = {link.to_memory_id for link in rest}
        step: Step | None = min(rest, key=lambda link: link.from_memory_id in targets)
        text = f"  {name(step.from_memory_id)}" if step else ""
        while step:
            rest.remove(step)
            text += f" -{step.type}-> {name(step.to_memory_id)}"
            step = next((link for link in rest if link.from_memory_id == step.to_memory_id), None)
        lines.append(text)
    return lines


def _numbered(number: int, memory: Memory) -> str:
    return f"**{number}. {wording.title(memory, 200)}** (ID: {wording.key(memory.id)})"


def _kind(memory: Memory) -> str:
    return f"Type: {memory.type} | Importance: {memory.importance}"
