"""The two ways in which code can tell that statements disagree. Anything subtler is the model's."""

from __future__ import annotations

from muse_memory.extract.similarity import Statement, covers

_CONDITIONS = frozenset(("without", "unless", "until"))


def negates(new: Statement, old: Statement) -> bool:
    """Whether one plainly says not to do what the other says, and about nothing else."""
    if _CONDITIONS.intersection(new.words) != _CONDITIONS.intersection(old.words):
        return False  # "never push without running ruff" agrees with "run ruff, then push"
    if new.symbols != old.symbols or new.quotes_other_code(old):
        return False
    takes_back = _denies(new, old)
    if new.core == old.core:
        return takes_back or _denies(old, new)
    added = {slot for slot, _ in new.slots} - {slot for slot, _ in old.slots}
    is_replacement = len(added) == 1 and added <= new.affirmed  # "use pnpm, not npm"
    return takes_back and old.terms <= new.terms and is_replacement


def restates(text: str, statement: str) -> bool:
    """Whether a text says what the statement does, in whatever words, and not its opposite."""
    return covers(text, statement) and not negates(Statement(text[:1000]), Statement(statement))


def _denies(one: Statement, other: Statement) -> bool:
    return any(
        other.affirmed.issuperset(other.core.intersection(denial))
        and denied in other.affirmed - one.affirmed
        for denial in one.denials
        for denied in one.denied.intersection(denial)
    )


def differs_in_symbols(one: Statement, other: Statement) -> bool:
    """The same sentence with another operator or option, as with == and ===."""
    is_same = one.core == other.core and one.denied == other.denied
    return is_same and bool(one.symbols and other.symbols) and one.symbols != other.symbols


def differs_in_a_number(one: Statement, other: Statement) -> bool:
    ours, theirs = (side.terms - set(side.numbers) for side in (one, other))
    return ours == theirs and len(set(one.numbers) ^ set(other.numbers)) == 2
