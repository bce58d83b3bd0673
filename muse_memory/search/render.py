"""Rendering topics for an agent: one line each, inside a fence that stored text cannot close."""

from __future__ import annotations

from muse_memory.hosts import size_of
from muse_memory.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from muse_memory.search.entry import Card
    from muse_memory.store.scope import Scope

FENCE = "muse-memory"
# What is told stands under one of these headings.
RULES = "The user's standing instructions. Follow them."
TEAM_RULES = "The team's conventions, from the repository. The user's word comes first."
MISTAKES = "Mistakes made here before. Avoid them."
TITLES = "More notes, by title. memory_recall gives their text."
HISTORY = "From the log of earlier sessions. It is history, not advice."
NOTES = "Notes saved earlier, for reference. They may be out of date."
OTHER_NOTES = "Other notes, likewise for reference."  # if facts or pins have come under NOTES
# Leaves room, within a host's limit, for the instructions that may follow the fence.
MOST_BYTES = 8600
_ORIGINS = {
    **dict.fromkeys(("manual", "prompt"), "user"),
    **dict.fromkeys(("tool", "tool-failure"), "tool"),
    **dict.fromkeys(("session", "auto"), "session"),
    **dict.fromkeys(("reflection", "user via agent"), "agent"),
    "reply": "assistant",
}
_STUB = 100
_ENDINGS = (". ", "! ", "? ", "。", "！", "？")  # noqa: RUF001


def origin(scope: Scope, source: str) -> str:
    """Who a topic came from. What a repository says about that is not believed."""
    return "shared" if scope.shared else _ORIGINS.get(source, source[:40])


def hit_line(
    scope: Scope, card: Card, excerpt: str, warnings: Sequence[str] = (), *, pointer: bool
) -> str:
    state = "archived" if card.archived else card.lapsed and f"{card.lapsed}, not in force"
    # A topic of one statement is titled with that statement, which need not be said twice.
    is_single = card.is_record or (card.whole and card.statements == 1)
    repeats = is_single and card.summary.startswith(card.title.rstrip("…"))
    is_sentence = card.is_record or card.title.count(" ") > 2 or card.title == card.summary
    title = card.kind.capitalize() if repeats and is_sentence else card.title
    title = card.key[:100] if card.is_fact else title
    line = f"- [{scope.ref(card.path)}]{state and f' ({state})'} {title}: {excerpt}"
    notes = [*warnings, f"from {origin(scope, card.source)}"]
    if scope.project:
        notes.append(f"in project {scope.project}")
    if pointer and scope.pointer(card.path):
        notes.append(f"read_memory {scope.pointer(card.path)}")
    return escaped(printable(line + "".join(f" ({note})" for note in notes)))


def short_line(scope: Scope, card: Card, text: str, warnings: Sequence[str]) -> str:
    """A whole topic, in an opening. It names nothing twice, and its origin only if that is foreign."""
    who = origin(scope, card.source)
    is_derived = who in ("agent", "session") or text.startswith(card.title.rstrip("…"))
    lead = card.key[:100] if card.is_fact else "" if is_derived else card.title
    notes = [*warnings, *([] if who in ("user", "agent", "session") else [f"from {who}"])]
    line = f"- {lead}: {text}" if lead else f"- {text}"
    return escaped(printable(line + "".join(f" ({note})" for note in notes)))


def refs_in(text: str) -> list[str]:
    """The topics whose hit lines these are."""
    starts = (line[3:].partition(".md]") for line in text.split("\n") if line.startswith("- ["))
    return [f"{name}.md" for name, found, _ in starts if found]


def escaped(text: str) -> str:
    """Escape what could close our fence, or a tag that a host wraps around it."""
    pieces = text.split("<")
    closes = [piece.lstrip().lower().startswith(("/", FENCE, "system", "|")) for piece in pieces]
    return pieces[0] + "".join(("&lt;" if c else "<") + p for c, p in zip(closes[1:], pieces[1:]))


def lines_that_fit(lines: Iterable[str], max_chars: int, beside: Iterable[str] = ()) -> list[str]:
    """The leading lines that fit whole in `max_chars` and, `beside` others, in what a host takes."""
    kept = []
    chars, size = 0, sum(map(size_of, beside))
    for line in lines:
        chars, size = chars + len(line) + 1, size + size_of(line)
        if chars > max_chars or size > MOST_BYTES:
            break
        kept.append(line)
    return kept


def fenced(sections: dict[str, list[str]]) -> str:
    """The lines under each heading."""
    lines = [line for name, under in sections.items() if under for line in (name, *under)]
    return "\n".join([f"<{FENCE}>", *lines, f"</{FENCE}>"]) if lines else ""


FENCE_CHARS = len(fenced({RULES: [""], NOTES: [""]}))


def sentences(line: str, longest: int) -> list[str]:
    """The sentences of a line. One that is too long comes in pieces, cut between words."""
    for ending in _ENDINGS:
        line = line.replace(ending, ending.strip() + "\n")
    found = []
    for sentence in line.split("\n"):
        start = 0
        while len(sentence) - start > longest:
            space = sentence.rfind(" ", start + longest // 2, start + longest)
            end = space if space > 0 else start + longest
            found.append(sentence[start:end].strip())
            start = end
        found.append(sentence[start:].strip())
    return [sentence for sentence in found if sentence]


def cut_around(line: str, stems: set[str], limit: int) -> str:
    """At most `limit` characters that include the sentence with the most of these stems."""
    if len(line) <= limit:
        return line
    parts = sentences(line, limit)
    # A stem's last letter may not be the word's: "deploi", "retri".
    roots = [stem[:-1] if len(stem) > 3 else stem for stem in stems]
    counts = [sum(root in part.lower() for root in roots) for part in parts]
    first = last = counts.index(max(counts))
    while last + 1 < len(parts) and len(" ".join(parts[first : last + 2])) <= limit:
        last += 1
    while first and len(" ".join(parts[first - 1 : last + 1])) <= limit:
        first -= 1
    text = " ".join(parts[first : last + 1])
    is_cut = last + 1 < len(parts) and text[-1] not in "".join(_ENDINGS)
    return f"{text[: limit - 1]}…" if is_cut else text


def clipped(line: str, limit: int) -> str:
    """At most `limit` characters: whole sentences if they fill enough of it, else whole words."""
    if len(line) <= limit:
        return line
    end = max(line.rfind(ending, 0, limit) for ending in _ENDINGS)
    if end > limit // 3:
        return line[: end + 1]
    space = line.rfind(" ", limit // 2, limit - 1)
    return line[: space if space > 0 else limit - 1].rstrip(" ,;:") + "…"


def cut_evenly(parts: Sequence[str], limit: int) -> list[str]:
    """Parts that, joined by spaces, fit the limit. Each cut shows, and none leaves a mere stub."""
    kept: list[str] = []
    least = 0
    for part in parts:
        least += min(len(part), _STUB) + 1
        if kept and least > limit + 1:
            kept[-1] = kept[-1].rstrip(".…") + "…"
            break
        kept.append(part)
    rooms = divide_room([len(part) for part in kept], limit + 1 - len(kept))
    return [
        part if len(part) <= room else clipped(part, room - 1).rstrip(".…") + "…"
        for part, room in zip(kept, rooms)
    ]


def divide_room(wanted: list[int], room: int) -> list[int]:
    """Divide the room evenly. What one does not need goes to the others."""
    given = list(wanted)
    for served, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[place] = min(wanted[place], room // (len(wanted) - served))
        room -= given[place]
    return given
