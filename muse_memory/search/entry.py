"""What an index holds about a topic. All of it is redacted, so it can be shown as it is."""

from __future__ import annotations

from itertools import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

PASSAGE_BREAK = "\n"
MOST_ANCHORS = 24
# The kinds that have sections. Work notes lie in a folder named for theirs.
DECISION, HANDOFF, BANK = "decision", "handoff", "bank"
GUARD = "guard"  # a topic that only holds the guards for a rule that lies elsewhere
RULE_KINDS = ("rule", "preference")
HOSTS_OWN = "claude"  # the source of a copy from the memory that a host keeps itself
COMMITS = "Commits"  # the section of a work note that Stop writes

LIVE_TOPICS, ARCHIVED, STANDING, FACTS, KEYED = "live", "archived", "standing", "facts", "keyed"
SWEEPABLE, IN_OVERVIEW = "sweepable", "overview"
BY_GLOB, BY_PATH, BY_FOLDER = 3, 2, 1  # how surely a topic is about a file
ABOUT_FILE = "file:"  # before a file's or a folder's name; alone, for globs, which could fit any


class Card:
    """A topic's metadata, enough to list, sweep or introduce it without opening the file."""

    path: str
    name: str
    stamp: int
    archived: bool
    title: str
    summary: str  # the description, or else the opening
    whole: bool  # the summary is all that the topic says
    kind: str
    key: str
    tags: list[str]
    importance: int
    source: str
    pinned: bool
    automatic: bool
    standing: bool  # belongs in the opening digest
    updated: float
    expires: float
    statements: int
    chars: int
    globs: list[str]  # the files that it says it is about
    mentions: list[str]  # the files and folders that it names
    links: list[tuple[str, bool, bool]]  # the first fields of each `Link` in it
    aliases: list[str]  # other names that a link may use
    problem: str  # why the file cannot be used as it is, if so
    # Few topics have these, so they are stored only when they are set.
    anchors: Sequence[str] = ()  # what it names that existed when it was saved
    anchored_in: str = ""  # in which project, if its scope serves several
    outline: Sequence[str] = ()  # the summary, section by section
    openings: Sequence[str] = ()  # how each statement of a short topic begins
    has_guard: bool = False  # in its frontmatter
    has_keywords: bool = False
    is_record: bool = False  # a decision with its rationale, not one said in passing
    lapsed: str = ""  # its own word for not being in force, such as "superseded"
    branch: str = ""  # a work note is told on this one alone
    phase: str = ""
    commit: str = ""  # up to which a work note lists the commits

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields

    @property
    def is_fact(self) -> bool:
        return bool(self.key) and self.pinned

    @property
    def is_rule(self) -> bool:
        return self.kind in RULE_KINDS

    @property
    def is_blank(self) -> bool:
        """It has nothing to tell."""
        return self.kind == GUARD or (self.kind == BANK and not self.statements)

    def is_expired(self, now: float) -> bool:
        return 0 < self.expires < now and not self.pinned

    def file_forms(self) -> dict[str, int]:
        """It is about a file if `^/PATH$` has one of these in it. Each comes with how surely."""
        forms = {}
        for mention in self.mentions:
            if "/" in (folder := mention.rstrip("/")):
                forms[f"/{folder}/"] = BY_FOLDER
            if mention.endswith("/"):
                forms[f"^/{mention}"] = BY_FOLDER
            else:  # in a long note, a bare name is too weak to mean a file in any folder
                forms[f"/{mention}$" if self.whole or "/" in mention else f"^/{mention}$"] = BY_PATH
        return forms

    def labels(self) -> dict[str, float]:
        """What an index finds it by without a search, each with its rank there."""
        if self.archived:
            return {ARCHIVED: 0}
        holds = {
            LIVE_TOPICS: True,
            STANDING: self.standing,
            FACTS: self.standing and self.is_fact,
            KEYED: self.key,
            GUARD: self.kind == GUARD,
            SWEEPABLE: (self.automatic or self.expires) and not self.pinned,
            ABOUT_FILE: self.globs,
            **{ABOUT_FILE + path.rstrip("/").rpartition("/")[2]: True for path in self.mentions},
        }
        labels: dict[str, float] = {label: 0 for label in holds if holds[label]}
        if not (self.kind == HANDOFF or self.is_blank):
            labels[IN_OVERVIEW] = (10 * self.pinned + self.importance) * 1e11 + self.updated
        return labels


class IndexEntry:
    """A card and what can be searched, as terms with spaces between them.

    `head` has two lines: the name, then the description and opening. `terms` and `text` have a
    line for each passage. The first passage is the frontmatter, which has terms but no text.
    """

    def __init__(self, card: Card, head: str, terms: str, text: str) -> None:
        self.card = card
        self.head = head
        self.terms = terms
        self.text = text

    def views(self) -> tuple[list[str], list[str], list[list[str]]]:
        """The terms of the whole topic, of its head, and of each passage under its name."""
        name = self.head.partition(PASSAGE_BREAK)[0].split()
        lines = [line.split() for line in self.terms.split(PASSAGE_BREAK)]
        return list(chain(name, *lines)), self.head.split(), [name + line for line in lines]

    def passage(self, number: int) -> str:
        """What to show for a match there. A short topic is given whole."""
        passages = self.text.split(PASSAGE_BREAK)
        if self.card.whole or (self.card.outline and not number):
            return self.card.summary
        if number:
            return passages[number]
        # A description says when a topic matters, not what it says.
        opening = "".join(passages[1:2])
        is_described = self.card.summary[-30:].rstrip("…") not in " ".join(passages[:4])
        return f"{self.card.summary} {opening}".strip() if is_described else self.card.summary
