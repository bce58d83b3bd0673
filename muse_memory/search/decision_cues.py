"""Whether a prompt questions a recorded decision, which then needs fewer words to be recalled."""

from __future__ import annotations

from muse_memory.search.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muse_memory.search.query import Query
    from muse_memory.search.rank import Hit

_CUES = """
    why should shouldn't shall instead rather versus vs switch switching swap replace replacing move
    moving migrate migrating adopt drop ditch reconsider revisit rethink choose chose pick picked
    consider considering decide decided alternative alternatives better
""".split()
_PHRASES = (
    *("what about", "how about", "what if", "let's use", "let's try", "could we", "can we use"),
    *("thinking about", "thinking of", "go back to", "go with", "get rid of", "remind me"),
)
ENOUGH_WORDS, COVERAGE = 2, 0.5


def reopens(query: Query, hit: Hit) -> bool:
    words = [word.strip(".,;:!?()\"'") for word in query.text.lower().split()]
    if set(words).isdisjoint(_CUES) and not any(cue in " ".join(words) for cue in _PHRASES):
        return False
    cues = terms(" ".join(_CUES))
    subject = {term for term in hit.sentence if query.weights[term] == 1 and term not in cues}
    shared = len(subject & hit.matched)
    return shared >= ENOUGH_WORDS or shared >= COVERAGE * len(subject) > 0
