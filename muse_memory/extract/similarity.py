"""Whether two statements say the same thing. Not if a negation, number, name or order differs."""

from __future__ import annotations

import re

from muse_memory.search.terms import terms
from muse_memory.search.word_lists import EVERYDAY

_NEGATIONS = frozenset("not no never cannot without instead rather nor".split())
_LEAVING = frozenset("switched moved migrated".split())  # "from" one thing "to" another
_NUMERALS = {w: str(n) for n, w in enumerate("two three four five six seven eight nine".split(), 2)}
# Stop words for search, but they change what a rule means.
_ORDERING = frozenset("before after only above below off".split())
_EMPHASIS = frozenset(
    terms(
        "always ever please must remember need really every actually anymore decided agreed chose"
        " ensure kindly definitely btw"
    )
)
_LIGHT_VERBS = frozenset(terms("use run prefer like want"))
# Adding one of these leaves a rule as it was. Putting one in another's place does not.
_PADDING = frozenset(
    terms("code make suite directly branch package project repo repository codebase command")
)
# Ways of putting a rule that leave it the same rule.
_REWORDINGS = {
    "\u2019": "'",
    "can't": "cannot",
    "n't": " not",
    " dont ": " do not ",
    " do not forget ": " ",
    " never forget ": " ",
    " no longer ": " not ",
    " decided against ": " do not use ",
    " straight to ": " directly to ",
    " prior to ": " before ",
    **dict.fromkeys((" make sure ", " be sure ", " every time ", " each time "), " "),
    **dict.fromkeys((" from now on", " going forward", " in this project", " in this repo "), " "),
    **dict.fromkeys((" in all my projects", " in all projects", " in every project"), " "),
}
# How a speaker leads up to a rule that they are taking back, or saying again.
_LEAD_INS = (
    *("correction", "update", "scratch that", "change of plan", "i changed my mind"),
    *("i've changed my mind", "forget what i said earlier", "forget what i said", "i was wrong"),
    *("like i said", "as i said", "i told you to", "i told you", "i already told you"),
    *("reminder", "one more time", "for the last time"),
)
# Operators and options. Search drops them, but `==` is not `===`, nor `-f` `-F`.
_SYMBOLS = (
    r"(?<![\w=!<>&|?*+/%^~-])(?:[=!<>&|?*+/%^~]{2,3}|[=<>+*/%^~]|-{1,2}[a-z](?![\w-]))(?![=<>/])"
)
_PUNCTUATION = ".,;:!?()`\"'*"


class Statement:
    def __init__(self, text: str) -> None:
        spelled = f" {' '.join(text.lower().split())} "
        for opener in _LEAD_INS:
            endings = (":", ",", ".", " -", " " if " " in opener else ":")
            if spelled.startswith(tuple(f" {opener}{ending}" for ending in endings)):
                spelled = f" {spelled[len(opener) + 1 :].lstrip(':,.- ')}"
        # In code, a word that means little in English is a name: `make lint`, `just lint`.
        self.quoted = {w.strip(_PUNCTUATION) for w in " ".join(spelled.split("`")[1::2]).split()}
        for wording, plain in _REWORDINGS.items():
            spelled = spelled.replace(wording, plain)
        written = spelled.split()
        self.words = [_NUMERALS.get(w, w) for w in (raw.strip(_PUNCTUATION) for raw in written)]
        self.slots: list[tuple[str, str]] = []  # each word that counts, and the word before it
        self.affirmed: set[str] = set()
        self.denials: list[list[str]] = []  # the terms from each negation to its clause's end
        in_order: list[str] = []
        denying, leaving, lead = False, False, ""
        for raw, word, following in zip(written, self.words, [*self.words[1:], ""]):
            found = [word] if word in _ORDERING else [t for t in terms(word) if t not in _EMPHASIS]
            refrains = word == "avoid" or (word == "stop" and following.endswith("ing"))
            if word in _LEAVING and following == "from":
                found, leaving = terms("use"), True
            elif leaving and word == "to":
                denying = leaving = False
            elif word in _NEGATIONS or (refrains and not denying) or (leaving and word == "from"):
                found = []
                if word != "instead" or following == "of":
                    denying = True
                    self.denials.append([])
            if found:
                in_order += found
                self.slots.append((" ".join(found), lead))
                (self.denials[-1].extend if denying else self.affirmed.update)(found)
            if word == "but" or raw[-1] in ",;:.":
                denying = False
            lead = lead if word in ("a", "an", "the", "now") else word
        self.denials = [denial for denial in self.denials if denial]
        self.denied = {min(denial, key=_LIGHT_VERBS.__contains__) for denial in self.denials}
        self.sequence = list(dict.fromkeys(in_order))
        self.terms = set(in_order)
        self.named = self.terms - _LIGHT_VERBS
        self.core = self.named - _PADDING or self.terms
        self.symbols = set(re.findall(_SYMBOLS, spelled))
        self.numbers = [word for word in self.words if any(map(str.isdigit, word))]

    def quotes_other_code(self, other: Statement) -> bool:
        return not (self.quoted <= set(other.words) or other.quoted <= set(self.words))


def similarity(one: Statement, other: Statement) -> float:
    """The share of terms in common; 0 if one says something where the other says something else."""
    if one.denied != other.denied or one.numbers != other.numbers:
        return 0
    if one.quotes_other_code(other) or one.symbols != other.symbols:
        return 0
    if not (one.named <= other.named or other.named <= one.named) or _swapped(one, other):
        return 0
    if one.core != other.core and not (one.terms <= other.terms or other.terms <= one.terms):
        return 0  # another verb stands where a light one stood: "skip" for "run"
    return len(one.core & other.core) / max(1, len(one.core | other.core))


def is_alike(one: Statement, other: Statement, threshold: float) -> bool:
    """Even at a threshold of 0, statements that disagree or share nothing are not."""
    share = similarity(one, other)
    return share > 0 and share >= threshold


def _swapped(one: Statement, other: Statement) -> bool:
    """Whether terms trade places, as in "tabs over spaces". Moving a clause to the front is fine."""
    turned = {
        (slot, "to" if lead == "from" else "from")
        for slot, lead in one.slots
        if lead in ("to", "from")
    }
    if turned.intersection(other.slots).difference(one.slots):
        return True
    ours = [term for term in one.sequence if term in other.named]
    theirs = [term for term in other.sequence if term in one.named]
    turn = theirs.index(ours[0]) if len(ours) > 2 else 0
    return ours != theirs[turn:] + theirs[:turn]


def covers(text: str, statement: str) -> bool:
    """Whether a text, in whatever words, has most of what the statement is about."""
    ours = Statement(statement)
    shared = ours.core.intersection(terms(text))
    agrees = all(number in text.lower() for number in ours.numbers)
    return agrees and len(shared) >= max(min(2, len(ours.core)), 0.6 * len(ours.core), 1)


def subject_words(text: str) -> set[str]:
    """The terms that say what a text is about: no everyday word, and nothing from an address."""
    words = (word for word in text.split() if "://" not in word and "[redacted:" not in word)
    return set(terms(" ".join(w for w in words if w.lower().strip(_PUNCTUATION) not in EVERYDAY)))


def share_a_subject(one: str, other: str) -> bool:
    """Whether half of the shorter text's subject is in the other, as in two wordings of a lesson."""
    ours, theirs = subject_words(one), subject_words(other)
    return 2 * len(ours & theirs) >= max(min(len(ours), len(theirs)), 1)
