"""Is it working, and what has it done this week? Every number is a count from the timeline."""

from __future__ import annotations

import time
from collections import Counter
from typing import NamedTuple

from muse_memory import hosts
from muse_memory.admin.host_health import hook_runs
from muse_memory.history import activity
from muse_memory.learn.reflection.program import Spent, spent_today
from muse_memory.learn.review import waiting
from muse_memory.store import timeline
from muse_memory.store.times import DAY, as_timestamp
from muse_memory.workspace import diagnostics
from muse_memory.workspace.scopes import Workspace

DAYS = 7
OFTEN = 5  # sessions
MOST_NAMED = 3
_WHY = {
    "digest": "at the start",
    "prompt": "for a prompt",
    "file": "for a file",
    "error": "beside an error",
    "subagent": "to a subagent",
}
_AFTER = {
    activity.CHANGED_COURSE: "not tried again that turn",
    timeline.REPEATED: "tried again",
    activity.OPEN: "in a turn that has not ended",
}


class LastHook(NamedTuple):
    host: str
    event: str
    time: str
    failed: list[str]  # the events whose last run failed


class Status(NamedTuple):
    enabled: bool
    hosts: list[LastHook]  # in any project; the rest is about this one
    days: int
    sessions: int
    learned: list[str]
    told: dict[str, int]  # times that a topic was told, by why
    looked_up: int
    asked: dict[str, int]  # by outcome
    stopped: dict[str, int]  # by outcome
    came_back: dict[str, int]  # sessions, by topic
    waiting: int
    characters: int
    unused: dict[str, int]  # sessions that were told it, by topic
    full_days: int
    spent: Spent  # today, by `reflect`


def status(ws: Workspace) -> Status:
    lines = activity.lines(ws, DAYS)

    def of(*verbs: str) -> list[activity.Line]:
        return [line for line in lines if line.verb in verbs]

    def sessions_by_ref(*verbs: str) -> dict[str, int]:
        pairs = sorted({(ref, line.session) for line in of(*verbs) for ref in line.refs})
        return dict(Counter(ref for ref, _ in pairs).most_common())

    used = sessions_by_ref(timeline.LOOKED_UP, timeline.STOPPED)
    unused = {
        ref: count
        for ref, count in sessions_by_ref(timeline.TOLD).items()
        if count >= OFTEN and ref not in used and ws.has(ref)
    }
    learned = dict.fromkeys(ref for line in of(timeline.LEARNED) for ref in line.refs)
    return Status(
        enabled=ws.config["enabled"],
        hosts=_last_hooks(),
        days=DAYS,
        sessions=len({line.session for line in lines} - {""}),
        learned=list(filter(ws.has, learned)),  # not what was undone or forgotten since
        told=dict(Counter(line.why for line in of(timeline.TOLD) for _ in line.refs)),
        looked_up=len(of(timeline.LOOKED_UP)),
        asked=dict(Counter(line.outcome for line in of(timeline.ASKED))),
        stopped=dict(Counter(line.outcome for line in of(timeline.STOPPED))),
        came_back=sessions_by_ref(timeline.CAME_BACK),
        waiting=len(waiting(ws)),
        characters=sum(line.chars for line in lines),
        unused=unused,
        full_days=timeline.full_days(time.time() - DAYS * DAY),
        spent=spent_today(),
    )


def _last_hooks() -> list[LastHook]:
    runs = sorted(hook_runs(), key=lambda run: run.time)
    failed = [run for run in runs if run.outcome == diagnostics.FAILED]
    return [
        LastHook(host, event, as_timestamp(when), [run.event for run in failed if run.host == host])
        for host, event, when, _ in sorted({run.host: run for run in runs}.values())
    ]


def as_text(found: Status) -> str:
    head = [] if found.enabled else ["Memory is off here. To switch it on, run: muse-memory on"]
    for last in found.hosts:
        when = f"{last.time[:16].replace('T', ' ')} UTC"
        head.append(f"{hosts.named(last.host).label}: last hook {last.event}, {when}")
        if last.failed:
            head.append(f"  {', '.join(last.failed)} failed; run: muse-memory doctor")
    if not found.hosts:
        head.append("No hook has ever run, so no agent has been told anything.")
        head.append("Run muse-memory install and start a new session, or run muse-memory doctor.")
    answered = found.asked.get(timeline.ANSWERED, 0)
    after = [f"{found.stopped[key]} {how}" for key, how in _AFTER.items() if key in found.stopped]
    rows = {
        "Sessions": str(found.sessions),
        "Learned": _named(found.learned),
        "Told": _total(found.told, [f"{n} {_WHY.get(why, why)}" for why, n in found.told.items()]),
        "Looked up": str(found.looked_up),
        "Asked": _total(found.asked, [f"{answered} answered"]),
        "Stopped": _total(found.stopped, after),
        "Came back": _named([f"{ref} ({n})" for ref, n in found.came_back.items()]),
        "Not used": _named([f"{ref} ({n})" for ref, n in found.unused.items()]),
        "Cost": f"{found.characters:,} characters of topics, requests, briefs and reasons",
        "Waiting": f"{found.waiting}; run: muse-memory review" if found.waiting else "0",
    }
    notes, spent = [], found.spent
    if spent.requests:
        rows["Reflect"] = (
            f"{spent.requests} requests today, {spent.in_background} of them in the background; "
            f"{spent.sent:,} characters sent and {spent.received:,} received"
        )
    if spent.problem:
        notes.append(
            f"The last reflection did not finish, and its turns still wait: {spent.problem}"
        )
    if found.came_back:
        notes.append("Came back: its error or its correction recurred, in this many sessions.")
    if found.unused:
        notes.append(
            f"Not used: told in {OFTEN} or more sessions, and it stopped no call and was never\n"
            "looked up. An agent may follow a topic without doing either."
        )
    if found.full_days:
        notes.append(f"The record was full on {found.full_days} of these days, so counts are low.")
    table = [f"  {name:<11}{value}" for name, value in rows.items()]
    parts = (head, [f"This project, in the last {found.days} days", *table], notes)
    return "\n\n".join("\n".join(part) for part in parts if part)


def _total(counts: dict[str, int], parts: list[str]) -> str:
    return f"{sum(counts.values())}: {', '.join(parts)}" if counts else "0"


def _named(names: list[str]) -> str:
    more = " …" if len(names) > MOST_NAMED else ""
    return f"\n{'':15}".join([str(len(names)), *names[:MOST_NAMED]]) + more
