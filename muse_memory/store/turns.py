"""The session log's rows: turns, and their calls. Every text in them has been masked."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from muse_memory.record import Record
from muse_memory.store import database, files, locations, pending_calls

# How far reflection has come with a turn.
WAITING = "waiting"
EARLIER = "earlier"  # read from an old transcript: it waits until the user asks
PARTLY = "partly"  # it had not ended when it was reflected on, so the next brief has its end
DONE = "done"
# What came of a call.
OK, FAILED, REFUSED, INTERRUPTED, STOPPED = "ok", "failed", "refused", "interrupted", "stopped"
UNFINISHED = "unfinished"

COMMAND_CHARS = 300
MOST_CALLS, MOST_WITH_FAILURES = 80, 120  # in a turn


class Turn(Record):
    id: str = ""
    project: str = ""
    session: str = ""
    host: str = ""
    branch: str = ""  # its fingerprint
    time: float = 0.0
    logged: float = 0.0  # when its retention began
    mark: str = ""  # the same for every turn with these words
    prompt: str = ""  # empty if the host or another agent began the turn
    reply: str = ""
    is_open: int = 1
    read_outside: int = 0  # its session had read the web, or another server's tool
    state: str = WAITING
    seen_calls: int = 0  # how many a reflection has seen


class Call(Record):
    turn: str = ""
    number: int = 0
    kind: str = ""
    text: str = ""  # the command, the file, or else the tool's name
    outcome: str = OK
    error: str = ""
    signature: str = ""
    said: str = ""  # the reason that the user typed for refusing it


def _turns(condition: str, *values: object) -> list[Turn]:
    return database.select(Turn, "turns", condition, *values)


def add(turn: Turn) -> None:
    database.insert("turns", **vars(turn))


def update(turn_id: str, **fields: object) -> None:
    columns = ", ".join(f"{name} = ?" for name in fields)
    database.write(f"UPDATE turns SET {columns} WHERE id = ?", *fields.values(), turn_id)


def take_in_pending() -> None:
    """Before calls are added or read, so that they keep their order."""
    if pending_calls.has_news() and files.can_write(database.path()):
        with database.Transaction():
            for turn, kind, text in pending_calls.take():
                add_call(Call(turn=turn, kind=kind, text=text[:COMMAND_CHARS]))


def add_call(call: Call) -> None:
    """Nothing is added to a turn that is full, or has been erased."""
    most = MOST_CALLS if call.outcome == OK else MOST_WITH_FAILURES
    database.write(
        "INSERT INTO calls SELECT id, made + 1, ?, ?, ?, ?, ?, ? FROM turns,"
        " (SELECT count(*) AS made FROM calls WHERE turn = ?) WHERE id = ? AND made < ?",
        *(call.kind, call.text, call.outcome, call.error, call.signature, call.said),
        *(call.turn, call.turn, most),
    )


def calls_of(turn_id: str) -> list[Call]:
    return database.select(Call, "calls", "turn = ? ORDER BY number", turn_id)


def latest_calls(project: str, host: str, limit: int) -> list[tuple[Turn, Call]]:
    """Each with its turn, newest first. With no host, those of any."""
    take_in_pending()
    condition = "+project = ? AND ? IN ('', host) ORDER BY rowid DESC LIMIT ?"
    turns = _turns(condition, project, host, limit // 4)
    return [(turn, call) for turn in turns for call in calls_of(turn.id)][:limit]


def by_id(turn_id: str) -> Turn | None:
    return next(iter(_turns("id = ?", turn_id)), None)


def any_in(project: str) -> bool:
    return bool(database.value("SELECT 1 FROM turns WHERE project = ? LIMIT 1", project))


def by_number(number: int) -> Turn | None:
    return next(iter(_turns("rowid = ?", number)), None)


def between(project: str, start: float, end: float, limit: int) -> list[Turn]:
    """Newest first."""
    condition = "project = ? AND time BETWEEN ? AND ? AND prompt != '' ORDER BY time DESC LIMIT ?"
    return _turns(condition, project, start, end, limit)


def under_way(project: str, host: str) -> list[Turn]:
    """Of the last few that were logged."""
    recent = "rowid > (SELECT max(rowid) FROM turns) - 20"
    return _turns(f"{recent} AND is_open AND +project = ? AND +host = ?", project, host)


def oldest(project: str, host: str, state: str, limit: int) -> list[Turn]:
    condition = "project = ? AND host = ? AND state = ? ORDER BY time LIMIT ?"
    return _turns(condition, project, host, state, limit)


def count(project: str, host: str, state: str, most: int) -> int:
    """Counting stops at `most`, so that a long backlog costs a hook nothing."""
    some = "SELECT 1 FROM turns WHERE project = ? AND host = ? AND state = ? LIMIT ?"
    return database.value(f"SELECT count(*) FROM ({some})", project, host, state, most) or 0


def recent_prompts(project: str, host: str, longest: int) -> list[tuple[str, str]]:
    """The session and the prompt of the last few turns that wait, and of those that are done."""
    some = "SELECT session, prompt FROM turns WHERE project = ? AND host = ? AND state = ?"
    query = f"SELECT * FROM ({some} ORDER BY time DESC LIMIT 15) WHERE length(prompt) <= ?"
    found = (database.rows(query, project, host, state, longest) for state in (WAITING, DONE))
    return [row for rows in found for row in rows]


def latest(session: str, before: float = 1e18) -> Turn | None:
    found = _turns("session = ? AND time < ? ORDER BY time DESC LIMIT 1", session, before)
    return next(iter(found), None)


def number_in_session(turn: Turn) -> int:
    query = "SELECT count(*) FROM turns WHERE session = ? AND time <= ?"
    return database.value(query, turn.session, turn.time) or 0


def on_branch(project: str, branch: str, limit: int) -> list[Turn]:
    """Newest first."""
    condition = "project = ? AND branch = ? ORDER BY time DESC LIMIT ?"
    return _turns(condition, project, files.fingerprint(branch), limit)


def with_mark(project: str, mark: str) -> list[Turn]:
    return _turns("project = ? AND mark = ? ORDER BY rowid DESC LIMIT 200", project, mark)


def with_error(project: str, host: str, signature: str, limit: int) -> list[Turn]:
    """Newest first. With no host, those of any."""
    met = "SELECT turn FROM calls WHERE signature = ? AND signature != '' LIMIT 200"
    condition = f"id IN ({met}) AND +project = ? AND ? IN ('', host) ORDER BY time DESC LIMIT ?"
    return _turns(condition, signature, project, host, limit)


def repeated_prompts(project: str) -> list[tuple[str, int]]:
    """Each with its number of sessions, the commonest first."""
    return database.rows(
        "SELECT prompt, count(DISTINCT session) AS n FROM turns WHERE project = ? AND prompt != ''"
        " GROUP BY mark HAVING n > 1 ORDER BY n DESC LIMIT 100",
        project,
    )


def withdraw(turn_ids: Iterable[str]) -> None:
    """Nothing more is learned from these turns, even if a transcript has them too."""
    with database.Transaction():
        for turn in filter(None, map(by_id, turn_ids)):
            update(turn.id, state=DONE)
            database.insert("withdrawn_turns", project=turn.project, mark=turn.mark)


def is_withdrawn(project: str, mark: str) -> bool:
    query = "SELECT 1 FROM withdrawn_turns WHERE project = ? AND mark = ?"
    return bool(database.value(query, project, mark))


def erase(turn_ids: Iterable[str]) -> None:
    with database.Transaction():
        for turn_id in (gone := set(turn_ids)):
            database.write("DELETE FROM calls WHERE turn = ?", turn_id)
            database.write("DELETE FROM watch WHERE turn = ?", turn_id)
            database.write("DELETE FROM turns WHERE id = ?", turn_id)
    pending_calls.drop(gone)
    for name in files.names_in(index_folder()):
        files.remove(f"{index_folder()}/{name}")


def index_folder() -> str:
    return locations.state_path("log-index")


def that_say(is_wanted: Callable[[str], bool]) -> set[str]:
    """The ids of the turns, of any project, in which some text is wanted."""
    take_in_pending()
    said = database.rows("SELECT id, prompt || ' ' || reply FROM turns")
    made = database.rows("SELECT turn, text || ' ' || error || ' ' || said FROM calls")
    return {turn_id for turn_id, text in (*said, *made, *pending_calls.texts()) if is_wanted(text)}
