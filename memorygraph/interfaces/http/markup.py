"""Renders a memory's text as HTML, with every character of a path, pattern or trace in place.

Memories are only partly Markdown, so this reads the part that cannot be mistaken: headings, lists,
quotes, tables, code, **bold** words, and links to the web. Everything else stays as it was typed.
Stored text holds no markup of its own, and cannot make the browser fetch anything.
"""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# These drop backslashes, asterisks, underscores, dashes, indentation or whole lines.
_LOSSY_RULES = "code emphasis entity escape hr image lheading newline reference strikethrough"
# How a traceback, a console session, a test's report or a diff begins.
_OUTPUT = re.compile(r"Traceback \(|>>>|> {3}|E {3}|diff --git |@@ |--- \S|~~~+\^|\$ ")
_LIST_ITEM = re.compile(r"([-*+]|\d+[.)]) ")
_TABLE_RULE = re.compile(r"[|: ]*-[|: -]*")
_AFTER_TABLE = re.compile(r"#{1,6} |>|```|~~~|([-*+]|\d+[.)]) ")
# Chinese, Japanese and Korean, with their punctuation. They need no space around a word.
_CJK = "\u2014\u2018-\u201d\u2026\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef"
_BOLD = re.compile(
    rf"""(?: (?<![^\s({_CJK}]) \*\* (?=[\w`{_CJK}]) | \*\* (?=[{_CJK}]) )
    ([^*\n]*[^*\s/\\])
    (?: \*\* (?=[.,:;!?)]*(?:[\s{_CJK}]|$)) | (?<=[{_CJK}]) \*\* )""",
    re.VERBOSE,
)
# It ends before the punctuation of its sentence, and keeps brackets only in pairs.
_IN_ADDRESS = rf"""[^\s<>()\[\]"`{_CJK}]"""
_BARE_ADDRESS = re.compile(
    rf"https?://(?:{_IN_ADDRESS}|\({_IN_ADDRESS}*\))+(?<![.,:;!?'*])", re.IGNORECASE
)
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


def html(text: str) -> str:
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.children:
            token.children = list(_with_links(token.children))
        _fit_into_page(token)
    rendered: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return rendered


def _with_links(tokens: list[Token]) -> Iterator[Token]:
    """Make links of bare addresses. The library's own rule would respell their text."""
    is_in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            is_in_link = token.type == "link_open"
        if token.type != "text" or is_in_link:
            yield token
            continue
        done = 0
        for address in _BARE_ADDRESS.finditer(token.content):
            yield Token("text", "", 0, content=token.content[done : address.start()])
            yield Token("link_open", "a", 1, attrs={"href": address[0]})
            yield Token("text", "", 0, content=address[0])
            yield Token("link_close", "a", -1)
            done = address.end()
        yield Token("text", "", 0, content=token.content[done:])


def _fit_into_page(token: Token) -> None:
    # The page's policy allows no style attribute, which is how a table's columns are aligned.
    token.attrs.pop("style", None)
    if token.type in ("heading_open", "heading_close"):
        token.tag = "h2"
    elif token.type in ("paragraph_open", "paragraph_close") and token.hidden:
        # The text of a list item needs an element too, to keep its line ends.
        token.tag, token.hidden = "span", False
    elif token.type == "table_open":
        # A wide table scrolls, which the keyboard must be able to do too.
        token.attrs["tabindex"] = 0
    elif token.type == "link_open":
        token.attrs |= {"target": "_blank", "rel": "noreferrer"}
    for child in token.children or []:
        _fit_into_page(child)


def _verbatim(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep output, indented text and a doubtful table as they are, up to the next blank line."""
    first = _line(state, start)
    if silent:
        # Only output can interrupt a paragraph.
        return bool(_OUTPUT.match(first))
    is_indented = state.sCount[start] > state.blkIndent and state.level == 0
    is_plain = not _LIST_ITEM.match(first) and not first.startswith("```")
    is_kept = bool(_OUTPUT.match(first)) or (is_indented and is_plain)
    is_table = "|" in first and bool(_TABLE_RULE.fullmatch(_line(state, start + 1)))
    if not is_kept and not is_table:
        return False
    stop = start + 1
    while stop < end and not state.isEmpty(stop) and state.sCount[stop] >= state.blkIndent:
        if not is_kept and stop > start + 1 and _AFTER_TABLE.match(_line(state, stop)):
            break
        stop += 1
    text = state.getLines(start, stop, state.blkIndent, True)
    if not is_kept and not _is_doubtful_table(text):
        return False
    state.push("code_block", "code", 0).content = text
    state.line = stop
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _is_doubtful_table(text: str) -> bool:
    """A table drops the cells that its head has no column for. An escaped bar divides none."""
    bars = [row.replace("\\|", "").strip().strip("|").count("|") for row in text.splitlines()]
    return max(bars) > bars[0]


def _bold(state: StateInline, silent: bool) -> bool:
    """Read asterisks as bold only around whole words, which no glob or `**kwargs` is."""
    if not (found := _BOLD.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("strong_open", "strong", 1)
        outer_end = state.posMax
        state.pos, state.posMax = found.span(1)
        state.md.inline.tokenize(state)
        state.posMax = outer_end
        state.push("strong_close", "strong", -1)
    state.pos = found.end()
    return True


def _image(state: StateInline, silent: bool) -> bool:
    """An image is not fetched, and its address stays readable."""
    if not state.src.startswith("![", state.pos):
        return False
    if not silent:
        state.pending += "!["
    state.pos += 2
    return True


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Anything else, such as `handlers[name](event)` or a relative path, is left as text."""
        return bool(_WEB_ADDRESS.match(url))


_MARKDOWN = _Markdown("js-default").disable(_LOSSY_RULES.split())
_MARKDOWN.block.ruler.before("table", "verbatim", _verbatim, {"alt": ["paragraph"]})
_MARKDOWN.inline.ruler.before("link", "bold", _bold)
_MARKDOWN.inline.ruler.before("link", "unfetched_image", _image)
