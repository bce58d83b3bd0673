"""A topic: one Markdown file on one subject. Reading is lenient and never rewrites it."""

from __future__ import annotations

import re
import time
import zlib

from muse_memory.store import frontmatter
from muse_memory.store.old_encodings import stored_text
from muse_memory.store.times import as_timestamp, parse_time
from muse_memory.text import boolean, encodable, tidy, with_newlines_of

# The sources of what a reflection writes: the user's word in the agent's wording, and its own notes.
USER_VIA_AGENT, REFLECTION = "user via agent", "reflection"
# Sources that mean "captured, not written". The last three are also what 1.1.0 wrote.
AUTOMATIC_SOURCES = (REFLECTION, "prompt", "reply", "tool", "tool-failure", "session", "auto")
_KIND_TAGS = ("rule", "decision", "fix", "gotcha", "preference", "milestone", "fact")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t\xa0]+")
_HEADING = re.compile(r"#{1,6}[ \t\xa0]+")


def revision(data: bytes | None) -> str:
    """The hash of a file's bytes; empty if there is no file."""
    import hashlib

    return "" if data is None else hashlib.sha256(data).hexdigest()[:16]


class Topic:
    def __init__(self, path: str, data: bytes, modified: float = 0) -> None:
        self.path = path
        self.data = data
        self.modified = modified
        self.text = stored_text(data)
        _, header, _, self.body = frontmatter.split(tidy(self.text))
        self.fields = frontmatter.parse(header)

    def field(self, *keys: str) -> str:
        """The first of these keys that has a value, as one line."""
        value = next(filter(None, map(self.fields.get, keys)), "")
        return " ".join(encodable(value if isinstance(value, str) else ", ".join(value)).split())

    def setting(self, *keys: str) -> str:
        """A number, date, switch or keyword, without a comment after it. In text, # may be meant."""
        return f" {self.field(*keys)}".partition(" #")[0].strip(" \"'")

    def items(self, key: str) -> list[str]:
        value = self.fields.get(key, [])
        values = value.split(",") if isinstance(value, str) else value
        return [encodable(item.strip()) for item in values if item.strip()]

    @property
    def title(self) -> str:
        if given := self.field("title", "name"):
            return given
        parts = blocks(self.body[:20_000])
        first = next(filter(_HEADING.match, parts), parts[0] if parts else "")
        line = plain(_HEADING.sub("", first.partition("\n")[0], count=1))
        return line or self.path.rpartition("/")[2].removesuffix(".md")

    @property
    def tags(self) -> list[str]:
        return [tag.lstrip("#") for tag in self.items("tags")]

    @property
    def kind(self) -> str:
        tagged = filter(self.tags.__contains__, _KIND_TAGS)
        return self.setting("kind", "type").lower() or next(tagged, "note")

    @property
    def importance(self) -> int:
        number = re.match(r"\d{1,9}", self.setting("importance"))
        return min(5, max(1, int(number[0]))) if number else 3

    @property
    def source(self) -> str:
        return self.field("source") or "manual"

    @property
    def pinned(self) -> bool:
        return bool(boolean(self.setting("pinned")))

    @property
    def created(self) -> float:
        return parse_time(self.setting("created", "date")) or self.modified

    @property
    def updated(self) -> float:
        return parse_time(self.setting("updated")) or self.created

    @property
    def expires(self) -> float:
        return parse_time(self.setting("expires")) or 0

    @property
    def expired(self) -> bool:
        return 0 < self.expires <= time.time()

    @property
    def automatic(self) -> bool:
        """Captured, and not edited by anyone since. Sweeps touch nothing else."""
        is_captured = self.source in AUTOMATIC_SOURCES
        return is_captured and self.field("captured") in ("", checksum(self.body))

    def statements(self) -> list[str]:
        """Each bullet or paragraph as one line, without the trailing #tags that 1.1.0 added."""
        tags = {f"#{tag}" for tag in self.tags}
        found = []
        for block in blocks(self.body):
            words = [] if is_heading(block) else plain(block).split(" ")
            while words and words[-1] in tags:
                words.pop()
            if words:
                found.append(" ".join(words))
        return found

    def with_fields(self, **changes: object) -> Topic:
        return self.with_text(frontmatter.updated(self.text, changes))

    def with_body(self, body: str) -> Topic:
        *head, old = frontmatter.split(self.text)
        if "\r" in self.text and "\n" in tidy(old):
            from muse_memory.store.diff import with_endings_of

            return self.with_text("".join(head) + with_endings_of(old, body))
        gap = "\n" if head[2] and head[2][-1] not in "\r\n" else ""  # the file ended at its fence
        return self.with_text("".join(head) + with_newlines_of(self.text, gap + body))

    def with_statement(self, text: str) -> Topic:
        """The topic with `text` at its end, and every earlier byte as it was."""
        ending = tidy(self.text[-4:])
        gap = "\n" * (2 - min(2, len(ending) - len(ending.rstrip("\n")))) if self.text else ""
        return self.with_text(self.text + with_newlines_of(self.text, gap + as_block(text)))

    def touched(self) -> Topic:
        return self.with_fields(updated=as_timestamp(time.time()))

    def sealed(self) -> Topic:
        """Note the body as captured, so that a later edit by hand can be told from it."""
        return self.with_fields(captured=checksum(self.body))

    def with_text(self, text: str) -> Topic:
        return Topic(self.path, text.encode("utf-8", "replace"), self.modified)


def new_topic(path: str, body: str, **fields: object) -> Topic:
    now = as_timestamp(time.time())
    header = frontmatter.updated("", {**fields, "created": now, "updated": now})
    return Topic(path, (header + body).encode("utf-8", "replace"))


def checksum(body: str) -> str:
    return f"c{zlib.crc32(' '.join(body.split()).encode('utf-8', 'replace')):08x}"


def as_block(text: str) -> str:
    """One line becomes a bullet; longer Markdown stays as it was written."""
    text = text.strip("\n").rstrip()
    is_prose = "\n" not in text and not _BULLET.match(text) and not is_heading(text)
    return f"- {text.strip()}\n" if is_prose else f"{text}\n"


def blocks(body: str) -> list[str]:
    """The headings, top-level bullets, paragraphs and code fences of a body, as written."""
    found: list[list[str]] = [[]]
    fenced = False
    for line in body.split("\n"):
        if not fenced and (not line.strip() or _BULLET.match(line) or _HEADING.match(line)):
            found.append([])
        if is_fence(line):
            fenced = not fenced
        if fenced or line.strip():
            found[-1].append(line)
        if not fenced and _HEADING.match(line):
            found.append([])
    return ["\n".join(lines) for lines in found if lines]


def is_fence(line: str) -> bool:
    """Whether it opens or closes a block of code. One that does both is a span."""
    return line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2


def is_heading(block: str) -> bool:
    return bool(_HEADING.match(block))


def plain(block: str) -> str:
    marker = _BULLET.match(block)
    return " ".join(block[marker.end() if marker else 0 :].split())
