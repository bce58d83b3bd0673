"""Whether a new statement takes back an earlier one: clearly, possibly, or not at all."""

from __future__ import annotations

from muse_memory.extract.similarity import Statement
from muse_memory.search.terms import terms

NONE, POSSIBLE, CLEAR = range(3)
# What follows one of these is a choice, so another name there may be another choice.
_CHOOSING = frozenset("use uses using prefer is are in on with as at to from via".split())
_BEING = frozenset("is are was were has have".split())
_COMPARING = frozenset("over before after than".split())
_ADDING = frozenset("also too another additionally".split())
_CONDITIONS = frozenset("without unless until".split())
_CODES = frozenset("http status code error errno exit signal issue ticket rfc rule warning".split())
# A number after one of these says which, of several that exist side by side.
_NUMBERED = frozenset(
    "module service package component shard phase step stage team tier area migration".split()
)
_ANSWERING = frozenset("return respond answer use".split())
_OF_MANY = frozenset("if when whenever support handle allow ignore block skip catch accept".split())
_ONE_OF_SEVERAL = frozenset("open expose publish build compile tests".split())
_TARGETING = frozenset("for on against port".split())
_SERVING = frozenset("port listen listens run runs serve serves is".split())
_PRESCRIBING = frozenset("always must should may can use uses prefer decided".split())
_PERMITTING = frozenset("allowed required fine ok okay".split())
_BETWEEN = frozenset("a an the you we i someone somebody anyone".split())
_ASIDE = frozenset("after before if when because about during".split())
_OPPOSITES = [
    Statement(pair).terms
    for pair in ("before after", "above below", "enable disable", "run skip", "include exclude")
]
# A project picks one of each.
_RIVALS = [
    Statement(group).terms
    for group in (
        *("npm pnpm yarn bun", "pip uv poetry pipenv conda", "maven gradle", "docker podman"),
        *("jest vitest mocha", "pytest unittest", "postgres mysql mariadb sqlite"),
        *("tabs spaces", "main master develop", "single double"),
        "monday tuesday wednesday thursday friday saturday sunday",
    )
]


def contradiction(new: Statement, old: Statement) -> int:
    if new.denials or old.denials:
        return max(_negated(new, old), _changed(new, old) if new.denials == old.denials else NONE)
    return _changed(new, old)


def opposes(one: Statement, other: Statement) -> bool:
    """Whether just one of them forbids, or they differ by rival choices."""
    differing = one.terms ^ other.terms
    are_rivals = len(differing) == 2 and any(
        differing <= group for group in (*_RIVALS, *_OPPOSITES)
    )
    return are_rivals or bool(one.denials) != bool(other.denials)


def _negated(new: Statement, old: Statement) -> int:
    if _CONDITIONS.intersection(new.words) != _CONDITIONS.intersection(old.words):
        return NONE  # "never push without running ruff" agrees with "run ruff, then push"
    if _only_mentions(old, new) or _only_mentions(new, old):
        return NONE
    takes_back, allows = _denies(new, old), _denies(old, new)
    if (takes_back or allows) and new.terms == old.terms:
        return CLEAR
    added = {slot for slot, _ in new.slots} - {slot for slot, _ in old.slots}
    if takes_back and old.terms <= new.terms and len(added) == 1:
        return CLEAR  # "use pnpm, not npm", after "use npm"
    overlap = len(new.terms & old.terms) / max(1, min(len(new.terms), len(old.terms)))
    if (takes_back or allows) and overlap > 0.6:
        # "We no longer use Jest" ends every use of it, but says nothing of what shares its line.
        ends_it = takes_back and new.revises and "and" not in old.words
        return CLEAR if ends_it and len(added) <= bool(new.affirmed) else POSSIBLE
    return POSSIBLE if _excepts(new, old) or _excepts(old, new) else NONE


def _only_mentions(text: Statement, ban: Statement) -> bool:
    """Whether it speaks of what is forbidden, in a label or a story, without asking for it."""
    words = text.words
    if text.denials or ban.revises or not ban.denials or _PRESCRIBING.intersection(words[:3]):
        return False
    places = [n for n, word in enumerate(words[:200]) if ban.denied.intersection(terms(word))]
    if not places or _PERMITTING.intersection(words):
        return False
    if places[0] == 0:  # it opens with it, as an order does
        return len(words) == 1 or (words[0].endswith("ing") and words[0] not in ban.words)
    leads = [word for word in words[: places[0]] if word not in _BETWEEN]
    is_asked_for = _PRESCRIBING.intersection(leads[-2:])
    is_long = len(text.terms - ban.terms) > 6
    return not _ASIDE.isdisjoint(leads[-1:]) or (is_long and not is_asked_for)


def _denies(one: Statement, other: Statement) -> bool:
    return any(
        other.affirmed.issuperset(denial) and denied not in one.affirmed
        for denial in one.denials
        for denied in one.denied.intersection(denial)
    )


def _excepts(one: Statement, other: Statement) -> bool:
    """Whether `one` denies `other` in some case only: "never use npm in CI"."""
    disputed = other.affirmed - one.affirmed
    covers = len(other.terms) > 1 and other.terms <= one.terms
    return covers and bool(disputed) and any(disputed <= set(denial) for denial in one.denials)


def _changed(new: Statement, old: Statement) -> int:
    """The same sentence, with another number, name or order."""
    if _ADDING.intersection(new.words):
        return NONE
    if new.core == old.core and (new.quotes_other_code(old) or new.symbols != old.symbols):
        return POSSIBLE
    ours, theirs = ([slot for slot, _ in side.slots] for side in (new, old))
    places = [n for n, (a, b) in enumerate(zip(ours, theirs)) if a != b]
    if len(ours) != len(theirs) or len(places) > 2:
        return _renumbered(new, old)
    if len(places) == 2:
        traded = [ours[n] for n in places] == [theirs[n] for n in reversed(places)]
        return CLEAR if traded and _COMPARING.intersection(new.words) else _renumbered(new, old)
    if not places:
        return NONE
    (place,) = places
    if _has_digit(ours[place]) and _has_digit(theirs[place]):
        if any(_is_one_case(new, number) for number in set(new.numbers) - set(old.numbers)):
            return NONE
        # Early in a sentence, a number tends to name its subject: "worker 2 sends the mail".
        is_value = ours[place][0].isdigit() and (place > 1 or place == len(ours) - 1)
        after = new.words[new.words.index(ours[place]) :] if ours[place] in new.words else ()
        is_value = is_value and not _may_be_one_of_several(new)
        return CLEAR if is_value and _BEING.isdisjoint(after) else POSSIBLE
    if {ours[place], theirs[place]} in _OPPOSITES:
        return POSSIBLE
    if not _CHOOSING.issuperset((new.slots[place][1], old.slots[place][1])):
        renamed = ours[place] in new.proper and theirs[place] in old.proper
        return POSSIBLE if renamed and len(ours) > 2 and not new.denials else NONE
    # "Use pnpm" and "use TypeScript" share too little to be about one choice.
    rivals = any({ours[place], theirs[place]} <= group for group in _RIVALS)
    signs = [len(ours) > 2, rivals or new.revises]
    return CLEAR if all(signs) else POSSIBLE if any(signs) else NONE


def _may_be_one_of_several(statement: Statement) -> bool:
    """A port to open or a version to build for, unless it is worded as a change."""
    words = statement.words
    is_target = not _TARGETING.isdisjoint(words) and not _ONE_OF_SEVERAL.isdisjoint(words[:4])
    return is_target and _BEING.isdisjoint(words) and not statement.revises


def _is_one_case(statement: Statement, number: str) -> bool:
    """Whether the number picks a case, of which a rule may have many, instead of setting a value."""
    before = statement.words[: statement.words.index(number)] if number in statement.words else []
    if not _NUMBERED.isdisjoint(before[-1:]):
        return True
    is_code = not _CODES.isdisjoint(before[-2:]) and _ANSWERING.isdisjoint(before)
    is_status = len(number) == 3 and number[0] in "45" and before[-1:] == ["on"]
    is_code = is_code or (is_status and _SERVING.isdisjoint(before))
    is_target = any(a == "test" and b in ("on", "against") for a, b in zip(before, before[1:]))
    return is_code or is_target or not _OF_MANY.isdisjoint(before) or bool(statement.denials)


def _renumbered(new: Statement, old: Statement) -> int:
    ours, theirs = ({term for term in side.terms if not _has_digit(term)} for side in (new, old))
    differ = len(set(new.numbers) - set(old.numbers)) == 1 and set(old.numbers) - set(new.numbers)
    alike = (ours <= theirs or theirs <= ours) and len(ours & theirs) > len(ours ^ theirs)
    is_case = any(_is_one_case(new, number) for number in set(new.numbers) - set(old.numbers))
    return POSSIBLE if differ and alike and not is_case else NONE


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def speaks_against(remark: str, said: str) -> bool:
    """Whether a remark that is worded as a change is about what a stored statement says."""
    ours = Statement(remark)
    claim = Statement(said.partition(";")[0].partition(" because ")[0].partition(": ")[0])
    shared = ours.core & claim.core
    names_it = bool(shared & claim.proper) and len(claim.core) <= 4
    return names_it or len(shared) >= max(min(2, len(claim.core)), len(claim.core) / 2, 1)
