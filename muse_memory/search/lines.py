"""How a topic is shown to an agent: one line each, inside a fence that stored text cannot close."""

from __future__ import annotations

from muse_memory.hosts.output import size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from muse_memory.search.entry import Card
    from muse_memory.store.scope import Scope

FENCE = "muse-memory"
# What is told stands under one of these headings.
RULES = "The user's standing instructions. Follow them."
TEAM_RULES = "The team's conventions, from the repository. The user's word comes first."
MISTAKES = "Mistakes made here before. Avoid them."
NOTES = "Notes saved earlier, for reference. They may be out of date."
# Leaves room, within a host's limit, for the instructions that may follow the fence.
MOST_BYTES = 8600
_ORIGINS = {
    **dict.fromkeys(("manual", "prompt"), "user"),
    **dict.fromkeys(("tool", "tool-failure"), "tool"),
    **dict.fromkeys(("session", "auto"), "session"),
    "reply": "assistant",
}


def origin(scope: Scope, source: str) -> str:
    """Who a topic came from. What a repository says about that is not believed."""
    return "shared" if scope.shared else _ORIGINS.get(source, source[:40])


def hit_line(
    scope: Scope,
    card: Card,
    excerpt: str,
    *,
    pointer: bool,
    stale: str = "",
    disputed: bool = False,
    opposite: str = "",
) -> str:
    archived = " (archived)" if card.archived else ""
    # A topic of one statement is titled with that statement, which need not be said twice.
    is_single = card.is_record or (card.whole and card.statements == 1)
    repeats = is_single and card.summary.startswith(card.title.rstrip("…"))
    is_sentence = card.is_record or card.title.count(" ") > 2 or card.title == card.summary
    title = card.kind.capitalize() if repeats and is_sentence else card.title
    title = card.key[:100] if card.is_fact else title
    line = f"- [{scope.ref(card.path)}]{archived} {title}: {excerpt}"
    if stale:
        line += f" (stale: {stale})"
    if disputed:
        line += " (the user has since spoken against this; ask before you rely on it)"
    elif opposite:
        line += f" (conflicts with {opposite}; ask the user which holds)"
    line += f" (from {origin(scope, card.source)})"
    if scope.project:
        line += f" (in project {scope.project})"
    if pointer and scope.pointer(card.path):
        line += f" (read_memory {scope.pointer(card.path)})"
    return inert(line if line.isprintable() else "".join(filter(str.isprintable, line)))


def refs_in(text: str) -> list[str]:
    """The topics whose hit lines these are."""
    starts = (line[3:].partition(".md]") for line in text.split("\n") if line.startswith("- ["))
    return [f"{name}.md" for name, found, _ in starts if found]


def inert(text: str) -> str:
    """Stored text can neither close our fence nor any tag that a host wraps around it."""
    pieces = text.split("<")
    closes = [piece.lstrip().lower().startswith(("/", FENCE, "system", "|")) for piece in pieces]
    return pieces[0] + "".join(("&lt;" if c else "<") + p for c, p in zip(closes[1:], pieces[1:]))


def fitting(lines: Iterable[str], max_chars: int, beside: Iterable[str] = ()) -> list[str]:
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
