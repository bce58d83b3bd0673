"""Remarks that hint at a lesson without stating one: corrections, conventions, returning requests.

Patterns are matched against a sentence as `features` reads it: lower case, contractions spelled out,
`,` for any pause, and `<code>` for what is in backticks.
"""

from __future__ import annotations

import re

from muse_memory.extract import prose
from muse_memory.extract.features import Sentence
from muse_memory.extract.word_lists import phrases
from muse_memory.search.terms import terms
from muse_memory.search.word_lists import EVERYDAY

STRONG, FAIR, WEAK = 3, 2, 1

_OPENING = r"^ (?:(?:ok|okay|no|nope|and|but|also|so|please|wait|actually|hmm+|,) )*"
_MEMORY = r"claude\.md|agents\.md|\S*learnings\S*|your (?:memory|notes|instructions)|memori[sz]e"
_LASTING = (
    r"from now on|going forward|in (?:the )?future|next time|(?:every|each|any) time|whenever"
    r"|(?:for|after|before|with|on) (?:each|every)|by default|as a rule|always|never|ever"
)
_REPEATS, _CORRECTS = "the user expected this unasked", "the user corrects you"
# A change is worded with one of these, so other prompts need no pattern.
_CHANGE_WORDS = phrases(
    "dropp|ditch|retir|movin|moved|switch|migrat|stop|longer|more|now|fine to|ok to|okay to"
    "|actually|my mind|scratch|forget|t need to|t have to"
)
# (strength, kind, what it shows, words of which one has to be there, pattern). The first match counts.
_REMARKS = (
    (
        STRONG,
        "rule",
        _REPEATS,
        phrases("told|said|again|times|keep|always|forgot|did not|does not|asked"),
        r" (?:i|we) (?:have |had )?(?:already |just )?(?:told you|said|asked you)|how many times"
        r"| you (?:keep \w+ing|always|forgot|still did not)| why did not you | why did you not "
        r"|^ (?:did|does) not (?:we|i|you|your) | (?:not|never) (?:ever )?do (?:that|this|it) again"
        r"|^ (?:once )?again , (?:use |it is )?\S+ (?:, )?not ",
    ),
    (
        STRONG,
        "rule",
        "the user speaks of what you should remember",
        (".md", "learnings", "memor", "your", "remember", "mind", "forget"),
        rf" (?:{_MEMORY}|make you remember|remember (?:to|that|this)|keep in mind|do not forget) ",
    ),
    (
        STRONG,
        "rule",
        "the user says how things are to be done from now on",
        ("now on", "forward", "future", "time", "whenever"),
        r" (?:from now on|going forward|in (?:the )?future|next time|whenever (?:you|we)"
        r"|(?:every|each) time (?:you|we)) ",
    ),
    (
        STRONG,
        "rule",
        _CORRECTS,
        ("no", "never", "stop", "wrong", "alone"),
        r"^ (?:no|nope|wrong) , (?:please )?(?:use|run|put|keep|call|we|do not|always|never) "
        r"|^ (?:no , )?(?:that is )?wrong , | (?:use|it is) (?:the )?\S+ , not \S+ $"
        rf"|(?:{_OPENING}| but )(?:do not|never|stop) (?!worry|mind|know|think|care|see|understand|it |the server)"
        r"\S+ .* (?:, (?:it|they|we|use)|because|since|instead) "
        rf"|{_OPENING}leave .* alone (?:, (?:it|they)|because|since) ",
    ),
    (
        STRONG,
        "fact",
        "the user mentions a convention",
        ("we ", "our "),
        r"(?<! should)(?<! do)(?<! can) we "
        r"(?:only|always|never|usually|no longer|do not (?:use|do|support|allow)|are on) "
        r"| (?:we use|we are using|our) .*(?:here|btw|fyi|in this (?:repo|project)) "
        r"| (?:btw|fyi|by the way) (?:, )?(?:we|our) ",
    ),
    (
        FAIR,
        "rule",
        "the user says what is not wanted",
        ("not", "never", "stop", "avoid", "hate", "ever"),
        r" (?:i|we) (?:do not (?:like|want)|hate|never want) | (?:should|must) (?:not|never) "
        rf"|{_OPENING}(?:do not|never|avoid) (?!worry|mind|know|think|care|see|understand|have|need)\S+ \S"
        r"| stop \w+ing | better not to | not what i ",
    ),
    (
        FAIR,
        "rule",
        "the user says how to work",
        ("instead", "rather", "before", "yourself", "you can", "always", "first", "without"),
        r" (?:use|run|write|put) .*(?:instead|rather than) | instead of \w+ing "
        r"| before (?:you |we )?(?:go|commit|push|merg|creat|open|releas|deploy)| yourself "
        r"| (?:you|we) (?:need to|have to|should|must) .*(?:always|first|before) "
        r"| you can (?:actually |also |just )?(?:use|run|check|test|ssh|find) | without having to ",
    ),
)
LONGEST_PROMPT, LONGEST_REQUEST, MOST_TERMS = 600, 100, 7
_BETWEEN = (",", ";", "，", "；", "。", " and ", " then ", " also ", " afterwards ")  # noqa: RUF001
# Asking for these is how any piece of work is steered, so their return says nothing.
_STEERING = """
    commit push merge pr pull request create open continue resume proceed implement plan following
    fix address resolve retry change changes issue issues error fail failing ci action attached
    check look log file work works working status finish finished feel free ship everything
""".split()


class Remark:
    def __init__(self, strength: int, kind: str, reason: str) -> None:
        self.strength, self.kind, self.reason = strength, kind, reason
        self.is_unmistakable = reason in (_REPEATS, _CORRECTS)


def remark_in(sentence: Sentence) -> Remark | None:
    for strength, kind, reason, words, pattern in _REMARKS:
        # Most prompts have none of the words, and then no pattern is compiled.
        if any(word in sentence.spaced for word in words) and re.search(pattern, sentence.spaced):
            return Remark(strength, kind, reason)
    return None


def consents(question: str, answer: str) -> bool:
    """Whether the user says yes to a way of working, as opposed to one piece of work."""
    is_yes = re.match(
        r"(?i)\W*(?:yes|yeah|yep|sure|ok|okay|please do|go ahead|sounds good)\b", answer
    )
    is_short_yes = is_yes and len(answer) < 200
    return bool(is_short_yes and re.search(rf"(?i)\b(?:{_LASTING})\b", f"{question} {answer[:60]}"))


def revises(text: str) -> bool:
    """Whether it is worded as a change of what held before."""
    return any(word in text.lower() for word in _CHANGE_WORDS) and bool(
        re.search(
            r"(?i)\b(?:(?:we|i)(?:'re|'m|'ve| are| am| have)? (?:dropp|ditch|retir|mov|switch|migrat|stopp)"
            r"(?:ing|ed)|no longer|any ?more|(?:fine|ok|okay|allowed|free|safe) (?:now )?to .* now"
            r"|(?:it'?s|it is) (?:now )?(?:fine|ok|okay) to|you (?:can|may) now|you (?:can|may) .* now"
            r"|actually,? (?:you|we) (?:can|may|do|use)|changed my mind|scratch that|forget (?:what|that|the rule)"
            r"|(?:don'?t|do not) (?:need|have) to|stop (?:using|running)|from now on)\b",
            text.replace("\u2019", "'"),
        )
    )


def requests_in(prompt: str) -> list[str]:
    said = [sentence for sentence, listed in prose.sentences(prompt) if not listed]
    if sum(map(len, said)) > LONGEST_PROMPT:
        return []
    text = "\n".join(f" {sentence[:1].lower()}{sentence[1:]}" for sentence in said)
    for mark in _BETWEEN:
        text = text.replace(mark, "\n ")
    clauses = (part.strip(" .!?") for part in text.split("\n"))
    return [clause for clause in clauses if len(clause) <= LONGEST_REQUEST and subject_of(clause)][
        :6
    ]


def subject_of(request: str) -> set[str]:
    """The terms that two wordings of one request share. Empty for chatter and mere steering."""
    words = [word for word in request.split() if "/" not in word and not word[0].isdigit()]
    telling = set(terms(" ".join(w for w in words if w.lower().strip(".,!?") not in EVERYDAY)))
    telling.discard("md")
    is_request = len(words) > 1 or not request.isascii()
    fits = is_request and len(telling) <= MOST_TERMS + 10 * (not request.isascii())
    return telling if fits and len(terms(request)) > 1 and _does_more_than_steer(telling) else set()


def is_same_request(one: set[str], other: set[str]) -> bool:
    shared = one & other
    return len(shared) >= 0.6 * len(one | other) and _does_more_than_steer(shared)


def _does_more_than_steer(stems: set[str]) -> bool:
    """Stemming the whole list would slow a hook, so only words that start alike are stemmed."""
    alike = {stem: " ".join(word for word in _STEERING if word[:2] == stem[:2]) for stem in stems}
    return any(stem not in terms(words) for stem, words in alike.items())
