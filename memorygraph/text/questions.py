"""Recognises what a question is about: the work as a whole, the code, or another subject."""

import re

from memorygraph.text import analysis

_RESUMING = re.compile(
    r"\b(?:(?:leave|left) off|where (?:were|was|are) (?:we|i)|what(?:.s| is| was) (?:left|next)"
    r"|(?:open|unfinished|remaining|pending) (?:tasks|work)|still open"
    r"|what (?:was|were) (?:i|we) (?:doing|working on))\b",
    re.IGNORECASE,
)
_GENERAL_WORDS = analysis.terms(
    """again all anything back change continue done else everything get go going got happen hello
    here hey hi just last learn learned learnt let list make made memories morning new news note now
    ok okay pick please progress project recap remind resume save session show start still store
    stuff summarise summarize summary tell thing time today up update went work yesterday"""
)

_AGREEMENT = re.compile(
    r"""\b(?:yes|yeah|yep|yup|sure|thanks|thx|thank\ you|great|good|ahead|proceed|carry\ on|keep
    |lgtm|perfect|nice|cool|fine|right|alright|looks?|sounds?|next|one|finish|rest
    |ja|weiter(?:machen)?|mach|bitte|danke|oui|continuez?|continuer|vas-y|merci|d.accord|s[ií]|sim
    |contin[uú][ae]r?|sigue|adelante|vale|gracias|por\ favor|obrigad[oa]|prosegui|vai|avanti|grazie
    |ga\ (?:door|verder)|да|давай|дальше|продолж\w+|спасибо|хорошо|devam(?:\ et)?|dalej|kontynuuj)\b
    | 请?[继繼][续續]吧? | 接着 | 好的?吧? | 可以 | 是的 | 谢谢 | 계속\w* | 네\b | 감사합니다
    | (?:続け|進め)て(?:ください)? | 続き(?:を|から)? | はい
    | お願いします | ありがとう(?:ございます)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_WORK = analysis.terms("add before bug code file fix need not remove test use write")
# A longer text is a report, such as an issue or a pasted log, and no longer a question.
QUESTION_LENGTH = 300
_ABOUT_CODE = re.compile(
    r"""`\w | \w\( | [a-z]_[a-z] | \b[a-z]{2,}[A-Z][a-z]
    | \w\.(?:py|[jt]sx?|go|rs|java|rb|c|cpp|h)\b
    | (?i:\b(?:bugs?|crash\w*|\w*error\w*|\w*exception|fail\w*|hangs?|leaks?|wrong\w*
        |incorrect\w*|broken|breaks|raises?|throws?|panics?|regression|does(?:n.t|\ not)\ work
        |implemented|which\ (?:file|module|function|class)))""",
    re.VERBOSE,
)


def is_about_code(text: str) -> bool:
    """Whether a text is a report, names some code, tells of a fault or asks for a place."""
    return is_report(text) or bool(_ABOUT_CODE.search(text))


def is_report(text: str) -> bool:
    return len(text) > QUESTION_LENGTH or "\n" in text.strip()


def has_no_subject(text: str) -> bool:
    """Whether a text only asks what was done, as "what did we work on" does."""
    return analysis.terms(text).keys() <= _GENERAL_WORDS.keys()


def asks_to_resume(text: str) -> bool:
    """Whether a text asks where the work stands, as "where did we leave off?" does."""
    rest, count = _RESUMING.subn(" ", text)
    return count > 0 and has_no_subject(rest)


def only_agrees(text: str) -> bool:
    """Whether a text does no more than agree, thank or ask to go on."""
    return has_no_subject(_AGREEMENT.sub(" ", text))


def subject_terms(text: str) -> set[str]:
    """The terms that tell one piece of work from another."""
    terms = analysis.terms(_AGREEMENT.sub(" ", text)).keys() - _GENERAL_WORDS.keys()
    return {term for term in terms - _ANY_WORK.keys() if len(term) > 1}
