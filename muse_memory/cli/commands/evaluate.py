"""Measuring recall and capture."""

from __future__ import annotations

from muse_memory.admin import evaluate
from muse_memory.cli.command import Args, Reply, command, flag
from muse_memory.cli.terminal import styled, table
from muse_memory.errors import UsageError


@command(
    "eval",
    "Maintain",
    flag("--recall", metavar="DIR", help="score a collection, or a folder of collections"),
    flag("--capture", metavar="FILE", help="score labelled messages, one JSON object a line"),
    needs_workspace=False,
    examples=("eval", "eval --recall my-collection", "eval --capture messages.jsonl"),
)
def run_evaluate(args: Args) -> Reply:
    """Measure recall and capture, in a scratch store

    Alone it is a smoke check on a small invented set, not a benchmark, and exits 1
    below its floors. It always uses the default settings.

    A collection is `notes/*.md` and `prompts.jsonl`, whose lines have `prompt` and
    `relevant` (file names; empty when nothing should be said). A message has `role`,
    `text` and `label` (durable, transient or unsure).
    """
    if args.recall is not None and args.capture is not None:
        raise UsageError("give --recall or --capture, not both")
    if args.recall is not None:
        result = evaluate.score_recall(args.recall)
        named = [*result.collections.items(), ("all", result.all)]
        rows = [[name, *map(_figure, scores.values())] for name, scores in named]
        return Reply(result, table(["collection", *result.all], rows))
    if args.capture is not None:
        found = evaluate.score_capture(args.capture)
        return Reply(found, table([], [[key, _figure(value)] for key, value in found.items()]))
    found, is_ok = evaluate.smoke_check()
    data = {**found, "floors": evaluate.FLOORS, "ok": is_ok}
    return Reply(data, _smoke_text(found), status=0 if is_ok else 1)


def _smoke_text(result: evaluate.Scores) -> str:
    rows = []
    for key, floor in evaluate.FLOORS.items():
        mark = styled("ok", "green") if (result[key] or 0) >= floor else styled("FAILED", "red")
        rows.append([key, _figure(result[key]), _figure(floor), mark])
    caveat = (
        f"A smoke check on {result['prompts']} prompts and {result['messages']} messages, "
        "all invented; not a benchmark."
    )
    return f"{table(['Measure', 'Score', 'Floor', ''], rows)}\n{styled(caveat, 'dim')}"


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
