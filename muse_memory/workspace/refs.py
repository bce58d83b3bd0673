"""Finding the topic that a REF names: `file.md`, `file`, or `SCOPE/file.md`.

A name with no scope means project-personal. Only a request to read looks further, because other
projects and other people rely on what is in the other scopes.
"""

from __future__ import annotations

import difflib
import re
from itertools import product

from muse_memory.config import AGENT, FOLDER, PERSONAL, SCOPE_NAMES
from muse_memory.errors import ConflictError, Remedy, UsageError, UserError
from muse_memory.store import versions
from muse_memory.store.change import Change
from muse_memory.store.names import earlier_paths, folded, folded_word, is_named_for, path_for
from muse_memory.store.scope import ARCHIVE, LIVE, TRASH, Scope, is_topic_name, split_shelf
from muse_memory.store.topic import Topic, revision
from muse_memory.workspace.scopes import Workspace

LONGEST_NAME = 4096
ANYWHERE = (LIVE, ARCHIVE, TRASH)
PLACES = {LIVE: "live", ARCHIVE: "archived", TRASH: "in the trash"}


def split_scope(ref: str, scope_name: str | None = None) -> tuple[str | None, str]:
    """The scope's name, and the rest. A prefix beats `scope_name`."""
    prefix, slash, rest = ref.strip().partition("/")
    is_scope = prefix in (*SCOPE_NAMES, FOLDER) or prefix.startswith(f"{AGENT}:")
    return (prefix, rest) if slash and is_scope else (scope_name, ref.strip())


def parse(ws: Workspace, ref: str, scope_name: str | None = None) -> tuple[list[Scope], str]:
    """The scopes to look in, the personal one first, and the topic's name."""
    scope_name, ref = split_scope(ref, scope_name)
    name = ref.strip().removesuffix(".md") + ".md"
    if name == ".md":
        raise UsageError("name a topic", Remedy("list"))
    if len(name) > LONGEST_NAME or split_shelf(name)[0] or not is_topic_name(name):
        raise UserError(f"{ref[:80]!r} is not a topic", Remedy("list"))
    if scope_name == AGENT:
        raise UsageError(f"say whose notebook, as in {AGENT}:reviewer")
    scopes = sorted(ws.scopes(scope_name), key=lambda scope: scope.name != PERSONAL)
    scopes[0].locate(re.sub(r"(?<![^/])\.(?=\w)", "", name))  # refuses a name that leads outside
    return scopes, name


def saved_as(scopes: list[Scope], name: str, *, to_read: bool = False) -> str:
    """The path that a save under this name has, or was given by an earlier release."""
    safe, parts = path_for(name), name.strip().removesuffix(".md").split("/")
    places = (place for earlier in earlier_paths(name) for place in _places(scopes, earlier))
    for scope, path in () if _places(scopes, safe) else places:
        # `c.md` may be C or C#, and only its title says which. A hash leaves no doubt.
        topic = scope.read(path)
        is_hashed = not "".join(parts).isascii() and re.search(r"-[0-9a-f]{6}\b", path)
        is_titled = topic and folded_word(topic.title) == folded_word(parts[-1])
        if is_hashed or is_titled or (to_read and topic and not is_named_for(path, topic.title)):
            return split_shelf(path)[1]
    return safe


def find(
    ws: Workspace,
    ref: str,
    scope_name: str | None = None,
    shelves: tuple[str, ...] = (LIVE,),
    *,
    to_read: bool = False,
) -> tuple[Scope, str]:
    """The scope and path of a topic that is on one of these shelves."""
    scopes, name = parse(ws, ref, scope_name)
    # What was saved as --topic "Release notes" answers to that name too.
    found = _places(scopes, name) or _places(scopes, saved_as(scopes, name))
    found = found or _places(scopes, respelled(scopes, name, anywhere=to_read))
    found = found or _places(scopes, saved_as(scopes, name, to_read=to_read))
    if not found:
        raise UserError(f"no topic is named {name[:100]}", _nearest(ws, name))
    name = split_shelf(found[0][1])[1]
    names = list(dict.fromkeys(scope.name for scope, _ in found))
    if not _is_meant(names[0], ref, scope_name) and (len(names) > 1 or not to_read):
        where = "in several scopes" if len(names) > 1 else f"not in {PERSONAL}"
        raise UserError(f"{name} is {where}; say {' or '.join(f'{n}/{name}' for n in names)}")
    for shelf in shelves:
        for scope, path in found:
            if scope.name == names[0] and path == shelf + name:
                return scope, path
    scope, path = found[0]
    shelf = split_shelf(path)[0]
    restore = Remedy("restore", scope.ref(path), lead="to bring it back")
    raise UserError(f"{scope.ref(path)} is {PLACES[shelf]}", restore if shelf else "nothing to do")


def find_shelved(ws: Workspace, ref: str, scope_name: str | None, wanted: str) -> tuple[Scope, str]:
    """Of the shelved topics that have or had this name: the one at revision `wanted`, or the latest."""
    scopes, name = parse(ws, ref, scope_name)
    found = [
        (scope, path)
        for scope in scopes
        if _is_meant(scope.name, ref, scope_name)
        for spelling in dict.fromkeys((name, saved_as([scope], name)))
        for path in _shelved_as(scope, spelling)
    ]
    for scope, path in found:
        if wanted and (topic := scope.read(path)) and revision(topic.data) == wanted:
            return scope, path
    return found[0] if found else find(ws, ref, scope_name, (TRASH, ARCHIVE))


def find_remembered(
    ws: Workspace, ref: str, scope_name: str | None = None, *, to_read: bool = False
) -> tuple[Scope, str]:
    """A topic on any shelf, or one that was deleted and of which only the history is left."""
    scopes, name = parse(ws, ref, scope_name)
    spellings = (name, saved_as(scopes, name))
    meant = [scope for scope in scopes if _is_meant(scope.name, ref, scope_name)]
    for searched in (meant, scopes) if to_read else (meant,):
        if any(_places(searched, spelling) for spelling in spellings):
            break
        for scope, spelling in product(searched, spellings):
            if versions.paths_of(versions.id_at(scope.key, spelling)):
                return scope, spelling
    return find(ws, ref, scope_name, ANYWHERE, to_read=to_read)


def _shelved_as(scope: Scope, name: str) -> list[str]:
    """Those that still have the name, then those that were numbered when another took it."""
    numbered = {}
    for path in scope.listing(TRASH, ARCHIVE):
        now = split_shelf(path)[1]
        number = re.fullmatch(rf"{re.escape(name[:-3])}-(\d{{1,9}})\.md", now)
        if number and any(version.name == name for version in versions.of(scope.key, now)):
            numbered[path] = int(number[1])
    own = [shelf + name for shelf in (TRASH, ARCHIVE) if scope.stamp(shelf + name)]
    return own + sorted(numbered, key=lambda path: -numbered[path])


def respelled(scopes: list[Scope], name: str, *, anywhere: bool = False) -> str:
    """The name of the one live topic that is spelled like this or, `anywhere`, ends like it."""
    wanted = folded(name)
    known = {path: f"/{folded(path)}" for scope in scopes for path in scope.listing(LIVE)}
    alike = [path for path in known if known[path] == f"/{wanted}"]
    if anywhere and not alike:
        alike = [path for path in known if known[path].endswith(f"/{wanted}")]
    return alike[0] if len(alike) == 1 else name


def _is_meant(found_in: str, ref: str, scope_name: str | None) -> bool:
    return found_in == PERSONAL or bool(split_scope(ref, scope_name)[0])


def _places(scopes: list[Scope], name: str) -> list[tuple[Scope, str]]:
    places = ((scope, shelf + name) for scope in scopes for shelf in ANYWHERE)
    return [(scope, path) for scope, path in places if scope.stamp(path) is not None]


def to_change(change: Change, scope: Scope, path: str, if_revision: str) -> Topic:
    """The topic that a request is about to change, provided it is at the revision asked for."""
    topic = at_revision(change, scope, path, if_revision)
    if topic is None:
        raise ConflictError(f"{scope.ref(path)} does not exist", Remedy("list"), revision="")
    return topic


def at_revision(change: Change, scope: Scope, path: str, if_revision: str) -> Topic | None:
    topic = change.read(scope, path)
    current = revision(topic.data if topic else None)
    if if_revision not in ("", current):
        now = f"is at revision {current}" if topic else "does not exist"
        raise ConflictError(f"{scope.ref(path)} {now}; read it again and retry", revision=current)
    return topic


def _nearest(ws: Workspace, name: str) -> Remedy | str:

    known = {
        split_shelf(path)[1][:-3]: s.ref(path) for s in ws.scopes() for path in s.listing(*ANYWHERE)
    }
    stem = name[:-3][:100]
    near = difflib.get_close_matches(stem, known, 3, 0.5) or [n for n in known if stem in n][:3]
    return f"nearest: {', '.join(known[n] for n in near)}" if near else Remedy("list")
