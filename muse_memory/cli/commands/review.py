"""`pending`, `approve`, `reject`, `consolidate` and `extract`."""

from __future__ import annotations

import json
import sys

from muse_memory.cli.command import DRY_RUN, Args, Reply, between, command, flag, read_text, switch
from muse_memory.cli.replies import filed
from muse_memory.cli.terminal import rest_in_json, styled, table
from muse_memory.hosts.event import ROLES, USER
from muse_memory.learn import proposals, review
from muse_memory.learn.pending import pending
from muse_memory.record import parse_json
from muse_memory.text import counted, encodable
from muse_memory.workspace.scopes import Workspace


@command(
    "pending",
    "Review",
    flag(
        "--limit",
        type=between(0, 100_000),
        default=5,
        metavar="N",
        help="how many to show for each scope",
    ),
    examples=("pending --limit 20",),
)
def run_pending(ws: Workspace, args: Args) -> Reply:
    """Show the captures that wait for review"""
    queues = pending(ws, args.limit)
    rows = []
    for name, queue in queues.items():
        for item in queue.items:
            other = item.contradicts and styled(f" (contradicts {item.contradicts})", "yellow")
            rows.append([item.id, name, item.origin, item.expires, item.text + (other or "")])
    total = sum(queue.queued for queue in queues.values())
    rest = f"; for the rest: muse-memory pending --limit {total}" if len(rows) < total else ""
    steps = "Next: muse-memory review, or approve ID, or reject ID"
    footer = styled(f"{len(rows)} of {total} shown{rest}. {steps}", "dim")
    text = f"{table(['Id', 'Scope', 'From', 'Expires', 'Text'], rows)}\n{footer}"
    return Reply({"scopes": queues}, text if total else "Nothing is waiting.")


@command(
    "approve",
    "Review",
    flag("ids", nargs="*", metavar="ID"),
    DRY_RUN,
    examples=("approve", "approve 3fa94c1e"),
)
def run_approve(ws: Workspace, args: Args) -> Reply:
    """File proposals: those named, or all but conflicts and text from outside"""
    return filed(review.approve(ws, args.ids))


@command(
    "reject",
    "Review",
    flag("ids", nargs="+", metavar="ID"),
    DRY_RUN,
    examples=("reject 3fa94c1e", "reject all"),
)
def run_reject(ws: Workspace, args: Args) -> Reply:
    """Drop proposals, so that they do not come back"""
    ids = review.reject(ws, args.ids)
    return Reply({"action": "rejected", "ids": ids}, f"Rejected {counted(len(ids), 'proposal')}.")


@command("consolidate", "Maintain", DRY_RUN, examples=("consolidate",))
def run_consolidate(ws: Workspace, args: Args) -> Reply:
    """File the certain proposals now"""
    return filed(review.consolidate(ws))


@command(
    "extract",
    "For hosts and scripts",
    flag("text", nargs="?", metavar="TEXT", help="default: standard input"),
    flag("--role", choices=ROLES, default=USER, help="who said it"),
    switch("--jsonl", 'answer each {"role", "text"} line of standard input with one line'),
    examples=('extract "We decided to store prices in cents"', "extract --jsonl < messages.jsonl"),
)
def run_extract(ws: Workspace, args: Args) -> Reply | None:
    """Show what the hooks would take from a message, writing nothing"""
    if args.jsonl:
        for number, line in enumerate(sys.stdin.buffer, 1):
            print(json.dumps(_answer(ws, line, number)), flush=True)
        return None
    text = encodable(read_text("-") if args.text is None else args.text)
    captures, passed = proposals.explain(ws.config, args.role, text)
    lines = [
        f"{c['action']} ({c['kind']}): {c['text']}\n  {styled(c['reason'], 'dim')}"
        for c in captures
    ] or ["The hooks would take nothing from it by themselves."]
    for item in passed[:20]:
        lines += [f"passed over: {item['text']}"] if item["text"] else []
        lines.append(f"  {styled(item['reason'], 'dim')}")
    lines += rest_in_json(passed, 20)
    return Reply({"captures": captures, "passed_over": passed}, "\n".join(lines))


def _answer(ws: Workspace, line: bytes, number: int) -> dict[str, object]:
    """A bad line is answered too, so that the answers stay in step with the lines."""
    message = parse_json(line, role=str, text=str)
    if message.get("role") in ROLES:
        captures, _ = proposals.explain(ws.config, message["role"], encodable(message["text"]))
        return {"captures": captures}
    problem = f'line {number} must be {{"role": "user", "assistant" or "tool", "text": "..."}}'
    return {"captures": [], "error": problem}
