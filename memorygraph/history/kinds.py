"""Tells from a commit's words what kind of change it is: a fix, a revert, routine or another."""

import re

from memorygraph.text import gist

WORDS_OF_A_SUBJECT = 3
WORDS_OF_A_SENTENCE = 5
# Whoever writes this much prose explains something, whatever words they use.
WORDS_OF_AN_EXPLANATION = 50


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE | re.MULTILINE)


# The emoji of gitmoji.dev and their codes, by the prefix that says the same in words.
_GITMOJI = {
    "fix": "🐛 🚑 🩹 💚 :bug: :ambulance: :adhesive_bandage: :green_heart:",
    "fix(security)": "🔒 :lock:",
    "revert": "⏪ :rewind:",
    "feat": "✨ :sparkles:",
    "docs": "📝 🌐 💡 :memo: :pencil: :globe_with_meridians: :bulb:",
    "chore(release)": "🔖 :bookmark:",
    "chore(deps)": "⬆ ⬇ 📌 :arrow_up: :arrow_down: :pushpin:",
    "style": "✏ 🚨 :pencil2: :rotating_light:",
    "wip": "🚧 :construction:",
}
_PREFIXES = {sign: prefix for prefix, signs in _GITMOJI.items() for sign in signs.split()}
_EMOJI = re.compile(r"(:\w+:|[\u2190-\u2bff\U0001f000-\U0001faff])\ufe0f?\s*")
# Such as "net: ", "fix(parser)!: ", "[core] " or "KILN-12. ".
_AREA = _pattern(
    r"(?:[\w,./ -]{1,30}(?:\(.{0,40}\))?!?: |\[[^\]]{1,30}\] ?|[a-z]{2,12}-\d+\.? ){1,3}"
)
_VERSION = r"v?\d+\.\d[\w.+-]*"
_CHANGELOG = r"(?:release.?notes?|change.?logs?|news|changes)(?:\.\w+)?"
_UNFINISHED = _pattern(r"\W*wip\b|.*\bwip\W*$|(?:fixup|squash|amend)!|work in progress")
# These are left out whatever their body says.
_ROUTINE = {
    "releases": _pattern(
        r"^(?:[\d.-]+,? )?(?:(?:prepar\w+|start|begin|set|for|now working on|releases?d?|version"
        rf"|dates?|bump|to|the|publish|tag|cut|new)\b:? )*(?:post-)?(?:[\w/@-]+@)?{_VERSION}"
        r"(?: released?| development| \(.*\))?\.?$"
        r"|^(?:bump|update|increment) (?:the )?version\b|^version (?:bump|packages)"
        r"|^(?:chore|build|ci)\(release\)|^\[maven-release-plugin"
        r"|^prepare (?:for )?(?:next|release)"
        rf"|^(?:update|add|prepare|edit)[ds]? (?:the )?(?:{_VERSION} )?{_CHANGELOG}(?: for .*)?\.?$"
        r"|^(?:发布|發布|发版|更新版本|版本升级|更新日志).{0,12}$"
        rf"|{_VERSION} ?(?:版本)?(?:发布|リリース)"
    ),
    "formatting": _pattern(
        r"^style(?:\(.*\))?:|^(?:re-?format|format(?:ting)?(?: code| files)?\.?$)"
        r"|^(?:run|apply) (?:black|prettier|gofmt|rustfmt|cargo fmt|clang-format|ruff|isort)\b"
        r"|^(?:格式化代码|代码格式化)"
    ),
}
# These are left out unless their body gives a reason.
_MINOR = {
    "dependency updates": _pattern(
        rf"\b(?:bump|upgrade|update)\b.* to (?:\w+ )?(?:{_VERSION}|v?\d+$)"
        r"|^bump |\(deps(?:-dev)?\):"
        r"|\b(?:bump|upgrade|update) (?:\w+ )?(?:dependencies|deps|requirements|lock ?file)\b"
        rf"|(?:升级|升級|更新).*(?:{_VERSION}|最新版|依赖)"
    ),
    "formatting": _pattern(
        r"\b(?:typos?|spelling|grammar|\w*lint(?:ing)?|flake8|clippy|go vet|pep ?8"
        r"|cod(?:e|ing) style)\b"
        r"|\b(?:fix|remove|clean ?up) (?:\w+ )?"
        r"(?:whitespace|trailing spaces|indentation|formatting|style)\.?$"
        r"|别字|错字|拼写|誤字"
    ),
}
_COSMETIC = _pattern(
    r"\b(?:re-?format\w*|re-?indent\w*|whitespace|clang-format|prettier|pyupgrade|rustfmt|gofmt)\b"
    r"|^(?:move|relocate|split|reorder) .*\b(?:files?|modules?|packages?|\w+\.\w{1,4})\.?$"
)
_VAGUE = _pattern(
    r"(?:(?:a|the|some|more|minor|small|quick|add(?:ed)?|address(?:ed)?|apply|update[ds]?|fix\w*"
    r"|bugs?|it|stuff|changes?|tests?|docs?|build|ci|clean ?up|code|review|comments?|feedback"
    r"|suggestions?|from|initial|commit|readme\S*|changelog\S*|entry|to|sha)\b\W*)+"
)
_FIX = _pattern(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|regression|crash(?:es)?|segfault|leak(?:s|ing)?|deadlock"
    r"|race|overflow|use.after.free|double.free|off.by.one|work.?around|CVE-\d+)\b(?!-(?:size|width))"
    r"|(?:^|: )(?:correct|repair|resolve|prevent|unbreak|deflake|missing)\b"
    r"|\b(?:incorrect(?:ly)?|wrong(?:ly)?|broken|flaky|failing|properly|correctly)\b"
    # The same in Chinese, Japanese, Korean, Russian, German and the Romance languages.
    r"|修复|修復|修正|解决|(?:处理|修改).*(?:问题|bug|错误|异常)|防止|不具合|バグ|버그|오류"
    r"|\b(?:исправ|починил|beh[eo]b|korrigier|corrig|correç|arregl|corrett)"
)
# A body that has these words tells of a fault.
_FAULT = _pattern(
    r"\b(?:crash(?:es|ed)?|panic(?:s|ked)?|segfault|deadlock|hangs?|leak(?:s|ed)?|race condition"
    r"|incorrect(?:ly)?|wrong(?:ly)?|regression|flaky|a bug|this (?:\w+ )?fixes"
    r"|fix (?:this|that|it)|fails|failed|failing|broke|broken)\b|^closes-bug:"
)
# With these, it does so below a subject that guards against something.
_TROUBLE = _pattern(
    r"\b(?:fail\w*|errors?|bugs?|caus\w+|result(?:s|ed|ing) in|previously|missing|invalid"
    r"|cannot|ignored|instead of)\b"
)
_GUARDS = _pattern(
    r"(?:avoid|do not|don't|never|stop|reject|require|handle|honou?r|keep|preserve|ensure|guard"
    r"|check|skip|exclude|close|restore|always|only|make sure|validate|escape|tolerate)\b"
)
_FIXES_AN_ISSUE = _pattern(r"^fix(?:es|ed)?\b")
# Such as "Fix the docs", "doc fixes" or "docs: fix a link".
_TEXTS = r"(?:docs?|documentation|docstrings?|changelog|readme|comments?|javadoc|links?)"
_MENDS_TEXT = _pattern(
    rf"^(?:docs?|documentation|readme|changelog)(?:\(.*\))?:|^\w+\(docs?\):|\b{_TEXTS} fix(?:es)?\b"
    rf"|\bfix\w* (?:the |a )?(?:broken )?{_TEXTS}(?: and\b| for\b| in\b| to\b|\W*$| \()"
    rf"|\bin (?:the )?{_TEXTS}\W*$|文档|注释"
)
_OTHER_KIND = _pattern(r"(?:feat|refactor|perf)\b")
_NOT_MENDING = _pattern(
    r"(?:add(?:s|ed)?|implement|introduce|support|document|allow|new|enable|rename|refactor\w*"
    r"|deprecate|drop|move|run|upgrade|simplify|clean ?up)\b|新增|添加"
)
_REVERT = _pattern(r"(?:^|: )(?:(?:revert|back out|roll ?back)\b|回滚|回退|撤销)")
_PUTS_BACK = _pattern(r"\bre-?(?:apply|land)\b|\brevert\W+revert\b")
_ADVISORY = re.compile(r"\b(?:CVE-\d{4}-\d+|GHSA-\w{4}-\w{4}-\w{4})")
_ATTACK = _pattern(
    r"\b(?:vulnerab\w+|xss|ssrf|redos|rce|prototype pollution|denial.of.service|open redirect"
    r"|(?:sql|command|shell|code|header|crlf|css|html) injection|(?:path|directory) traversal"
    r"|timing attack|security (?:fix|issue|hole|bug|flaw))\b|^security:|\(security\)"
    r"|漏洞|sql ?注入|越权|脆弱性"
)
_REASON = _pattern(
    r"\b(?:because|since|so|otherwise|rather|avoids?|prevents?|in order|allows?|lets"
    r"|need(?:s|ed)?|necessary|requires?d?|previously|currently|no longer|useful|helps?|easier"
    r"|simpler|faster|slow|better|but|however|unused|deprecated|motivation|reason|due to|already"
    r"|should|cannot|can't|makes? (?:it|for)|want|would|could|redundant|obsolete|reduces?|now that"
    r"|consisten\w+|ensures?|used to)\b"
    r"|因为|由于|为了|避免|以便|否则|导致|ため|때문"
    r"|\b(?:weil|damit|parce|afin|porque|потому|чтобы)\b"
)
_HEADING_OF_A_REASON = _pattern(r"^(?:#{1,6} |\*\*)(?:why|motivation|rationale|problem)\b")
_DESCRIBES = _pattern(
    r"\A(?:(?:in )?this\b|also\b|(?:add|updat|remov|mov|renam|us|mak|implement|support|chang|replac"
    r"|introduc|refactor|send|test|run|set|bump|allow|enabl|document|includ|expos|extract|split"
    r"|convert|switch|creat|see|follow|part|generat|clos|continu)(?:e|es|ed|s)?\b"
    r"|\w+ by\b)"
)
_LIST_ITEM = re.compile(r"^ *(?:[-*+]|\d+\.) .*(?:\n +\S.*)*", re.MULTILINE)
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\n")


def in_words(subject: str) -> str:
    """Put a prefix such as "fix: " in the place of a leading emoji."""
    if not (emoji := _EMOJI.match(subject)):
        return subject
    rest, prefix = subject[emoji.end() :], _PREFIXES.get(emoji[1])
    return f"{prefix}: {rest}" if prefix else rest


def is_revert(subject: str) -> bool:
    return bool(_REVERT.search(subject))


def puts_back(subject: str) -> bool:
    """Whether it reverts a revert."""
    return bool(_PUTS_BACK.search(subject))


def is_fix(subject: str, body: str) -> bool:
    if _MENDS_TEXT.search(subject) or minor(subject) == "formatting" or _is_feature(subject):
        return False
    if _FIX.search(subject) or _FAULT.search(body) or _FIXES_AN_ISSUE.search(body):
        return True
    return bool(_GUARDS.match(_action(subject)) and _TROUBLE.search(body))


def is_about_security(subject: str, body: str) -> bool:
    """Whether it closes a hole in the project's own code."""
    if _MENDS_TEXT.search(subject) or minor(subject) or _is_feature(subject):
        return False
    return bool(_ATTACK.search(subject) or _ADVISORY.search(f"{subject} {body}"))


def routine(subject: str) -> str | None:
    """Name the kind of change that teaches nothing, whatever its body says, if this is one."""
    if _UNFINISHED.match(subject):
        return "unfinished"
    for kind, pattern in _ROUTINE.items():
        if pattern.search(subject) or pattern.search(_action(subject)):
            return kind
    return None


def minor(subject: str) -> str | None:
    """Name the kind of change that teaches nothing without a reason, if this is one."""
    return next((kind for kind, pattern in _MINOR.items() if pattern.search(subject)), None)


def is_cosmetic(subject: str) -> bool:
    """Whether it only changes how code looks, or where it is."""
    kinds = (routine(subject), minor(subject))
    return "formatting" in kinds or bool(_COSMETIC.search(_action(subject)))


def is_short(subject: str) -> bool:
    return _words_in(subject) < WORDS_OF_A_SUBJECT


def is_vague(subject: str) -> bool:
    return bool(_VAGUE.fullmatch(_action(subject)[:60]))


def has_prose(body: str) -> bool:
    return _words_in(gist.prose(body)) >= WORDS_OF_A_SENTENCE


def gives_a_reason(body: str) -> bool:
    """Whether a body says why, and not only what."""
    prose = _CODE_BLOCK.sub("", gist.prose(body))
    if _HEADING_OF_A_REASON.search(body) or (has_prose(body) and _REASON.search(prose)):
        return True
    paragraphs = _LIST_ITEM.sub("", prose).strip()
    # An opening that does not describe the change tells of its circumstances.
    opening = _SENTENCE_END.split(paragraphs, maxsplit=1)[0]
    if _words_in(opening) >= WORDS_OF_A_SENTENCE and not _DESCRIBES.match(opening):
        return True
    return _words_in(paragraphs) >= WORDS_OF_AN_EXPLANATION


def _is_feature(subject: str) -> bool:
    if subject.lower().startswith("fix"):
        return False
    return bool(_OTHER_KIND.match(subject) or _NOT_MENDING.match(_action(subject)))


def _action(subject: str) -> str:
    area = _AREA.match(subject)
    return subject[area.end() :] if area else subject


def _words_in(text: str) -> int:
    """Scripts such as Chinese have no spaces, and say a word in about two characters."""
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2
