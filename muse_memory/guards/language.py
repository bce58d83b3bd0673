"""The guards' language as its writers meet it: its forms, what is wrong with a line, what one means."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from muse_memory.errors import UsageError
from muse_memory.guards import guard as parts
from muse_memory.guards.commands import ALONE, ANY, named
from muse_memory.guards.edits import MOST_STARS, pieces_of
from muse_memory.guards.guard import FAILS, FINISHING, FIRST, RUN, WRITE, Guard

LONGEST = 300
FORMS = """\
Calls to stop. 'run: git push --force': that program with those words and flags among its own, also \
behind sudo, npx, uv run, python -m and the like. 'run: * deploy', 'run: * --force': with any program. \
'run: pytest alone': with no arguments. 'run: curl | sh'. \
'edit: dist/ *.lock': write, move or delete. 'create: PATH'. 'remove: PATH'. \
'write: TEXT in src/ *.ts': add that code, as whole words, to such files in that folder; or \
'in commits', 'in pull requests'. \
'first: ruff or make lint before git push': it must pass after the last edit; or 'before finishing'; \
add 'if *.py' to count only those edits. \
May follow: 'in web/' (a command's folder), 'on main master' (the current branch), \
'except X' (a command, argument, path, longer text or 'new files'; repeatable), \
'unless asked: deploy, ship' (words in the user's prompt). * inside a word is a wildcard. No regex."""
_VERBS = {"edit": "editing", "create": "creating", "remove": "removing", WRITE: "writing"}
# In a command these are English, and would never be matched.
_OPENS_PROSE = "never don't dont do no not avoid always use run stop edit update any all".split()
_IS_PROSE = "without when while if to with before after the any directly manually unless".split()


def checked(lines: Iterable[str] | None) -> list[str]:
    """Whoever saves a guard comes through here, so that none is stored and dead."""
    tidy = [" ".join(line.split()) for line in lines or () if line.strip()]
    for line in tidy:
        if fault := fault_in(Guard(line)):
            raise UsageError(f"{line[:80]!r} is not a guard: {fault}. The forms: {FORMS}")
    return tidy


def fault_in(guard: Guard) -> str:
    return next(_faults(guard), "")


def _faults(guard: Guard) -> Iterator[str]:
    if len(guard.line) > LONGEST or not guard.line.isprintable():
        yield f"it has to be one line of at most {LONGEST} characters"
    if not guard.subject.strip(" ,`"):
        yield "it names nothing"
    if guard.kind == FIRST and not guard.clause("before"):
        yield "say what it comes before"
    for later in set(parts.choices(guard.clause("before"))) - {FINISHING}:
        if re.fullmatch(r"commits?|push|finish|[a-z]{3,}ing", later):
            yield f"after 'before' comes a command, such as git push, or '{FINISHING}'"
    if guard.kind in (RUN, FIRST):
        for command in parts.choices(f"{guard.subject}, {guard.clause('before')}"):
            yield from _command_faults(command)
    elif guard.kind == WRITE and len(pieces_of(guard.subject)) > MOST_STARS + 1:
        yield f"a text may have at most {MOST_STARS} wildcards"
    elif guard.kind == WRITE and re.search(r"\\[bsdw.(]|\.\*\w|^\^", guard.subject):
        yield "a text is not a regular expression"
    elif guard.kind not in (WRITE, FAILS):
        for path in parts.paths(guard.subject):
            if re.search(r"/ |^\^|\\\.|[|$]$|^[^/.]* [^/.]*$", path):
                yield f"{path!r} is not a path"
    for place in (*guard.places, *guard.changed):
        is_folder = place.endswith(("/", "*"))
        if not (is_folder or guard.kind == WRITE or place in guard.changed):
            yield f"after 'in' comes a folder that ends with /, and {place!r} is none"
        elif place in ("code", "files", "the", "any", "all", "production"):
            yield f"name files by a glob or a folder, not {place!r}"
    if guard.clause("unless") and not guard.clause("unless").startswith("asked"):
        yield "after 'unless' comes only 'asked' and some words"
    if not all(guard.asked):
        yield "give the words that lift it, as in 'unless asked: deploy, ship'"


def _command_faults(command: str) -> Iterator[str]:
    bare = re.sub(r"\"[^\"]*\"|'[^']*'", "x", command.replace("n't", "nt"))
    first, *rest = bare.split()
    if first.endswith(":"):
        yield f"{first!r} is not one of its kinds"
    if first.lower() in _OPENS_PROSE or set(rest) & set(_IS_PROSE):
        yield "write the command as it is typed, with no English in it"
    if re.search(r"&&|;|\|\||\w\|[\w-]|[<>()]|^\^|\$$|\\[bsdw.]| \.\* ", bare):
        yield "name one command, with no regular expression, placeholder or redirect"
    if command == ANY or not all(each.words or each.settings for each in named(command)):
        yield "it names no command"


def meaning(guard: Guard) -> str:
    """What it stops, in plain words."""
    said = [_action(guard)]
    if places := [*guard.messages, *guard.places]:
        said.append(f"in {' '.join(places)}".replace("commits pull", "commits and pull"))
    if guard.branches:
        said.append(f"on the branch {' or '.join(guard.branches)}")
    if guard.exceptions:
        said.append(f"except {' or '.join(f'`{each}`' for each in guard.exceptions)}")
    if guard.asked:
        said.append(f"unless the user's prompt says {' or '.join(map(repr, guard.asked))}")
    return " ".join(said)


def _action(guard: Guard) -> str:
    if guard.kind == FIRST:
        later = guard.clause("before")
        when = f" after a change to {' '.join(guard.changed)}" if guard.changed else ""
        doing = later if later == FINISHING else f"running {_commands(later)}"
        return f"{doing} without {_commands(guard.subject)} first{when}"
    if guard.kind in (RUN, FAILS):
        return f"running {_commands(guard.subject)}".replace(f"running `{ANY} -", "using `-")
    star = "any letters" if len(pieces_of(guard.subject)) > 1 else "a star itself"
    has_stars = guard.kind == WRITE and "*" in guard.subject
    return f"{_VERBS[guard.kind]} `{guard.subject}`" + (f" (* is {star})" if has_stars else "")


def _commands(text: str) -> str:
    quoted = " or ".join(f"`{command}`" for command in parts.choices(text))
    return quoted.replace(f"{ALONE}`", "` with no arguments")
