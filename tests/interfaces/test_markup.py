"""How the explorer renders a memory's text."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memorygraph.interfaces.http import markup

TRACE = """Traceback (most recent call last):
  File "<stdin>", line 1, in __main__
    total = a * b * `c`
            ~~~~^^^
KeyError: '**x**'"""


def shown(text):
    return html.unescape(re.sub("<[^>]*>", "", markup.html(text))).rstrip("\n")


@pytest.mark.parametrize(
    "text",
    [
        "shop/__init__.py and __main__ and _private_",
        "src/**/*.ts, **/*.py, **/build/** and *.md or *test*",
        r"^\d+\.\d+$ and \[a\]\* and [a-z](x|y)",
        r"C:\Users\.config\_x and \\server\share",
        "f(*args, **kwargs) or g(**options)",
        "handlers[name](event), [guide](docs/guide.md) and [top](#top)",
        "&amp; &lt;b&gt; <b>x</b> ~~/a and ~~/b",
        "![alt](http://127.0.0.1:9/x.png) [go](javascript:alert(1))",
        "[section]: value",
        "title\n=====\n-----",
        "TypeError: x\n    at f (a.js:1)\n\tat g (b.js:2)",
        "    indented\n      further",
        ">>> 1 + 1\n2",
        ">       assert a == b\nE       assert 1 == 2",
        "@@ -1 +1 @@\n- old\n+ new",
        "| a | b |\n|---|---|\n| x|y | z |",
        "See https://example.org/a_b%20c?q=1&r=*.py#top, then 2**8 and a**b**c",
        TRACE,
        f"It failed:\n{TRACE}",
    ],
)
def test_no_character_of_a_path_pattern_or_trace_is_dropped(text):
    assert shown(text) == text


@given(st.text("ab1/\\*_.[]()^$+?{}|~&;<>!#-", min_size=1, max_size=30))
def test_any_pattern_reads_as_it_was_typed(pattern):
    assert shown(f"Match ^{pattern}$ here") == f"Match ^{pattern}$ here"


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("**Why:** it is `slow`", "<strong>Why:</strong> it is <code>slow</code>"),
        ("Use **`uv`**.", "<strong><code>uv</code></strong>."),
        ("# Title", "<h2>Title</h2>"),
        ("- one\n  - two", "<span>two</span>"),
        ("```py\n  x\n```", "  x\n</code></pre>"),
        ("| a | b |\n|--:|---|\n| 1 | 2 |", "<td>1</td>"),
        ("| a | b |\n|---|---|\n| `x \\| y` | z |", "<td><code>x | y</code></td>"),
        ("See https://example.org/a_(b).", '">https://example.org/a_(b)</a>.'),
        ("(at http://example.org/a?b=1&c=2)", 'href="http://example.org/a?b=1&amp;c=2"'),
        ("见https://example.org/a。", 'href="https://example.org/a"'),
        ("这是**重要**的", "这是<strong>重要</strong>的"),
        (
            "設定は**`uv`**を使う。**注意。**pipは不可",
            "</code></strong>を使う。<strong>注意。</strong>pip",
        ),
        ("[site](https://example.org)", 'href="https://example.org" target="_blank"'),
    ],
)
def test_what_is_plainly_markdown_is_rendered(text, part):
    assert part in markup.html(text)
