"""Finding, listing and reading topics."""

from __future__ import annotations

from functools import partial

from muse_memory.admin import projects
from muse_memory.cli.command import REF, SCOPE, Args, Reply, between, command, flag, switch
from muse_memory.cli.replies import heading
from muse_memory.cli.terminal import joined, styled, table
from muse_memory.recall import on_request, past_turns
from muse_memory.search.render import clipped
from muse_memory.topics import browse
from muse_memory.workspace.scopes import Workspace

_SCORE_PARTS = {
    "Lexical": "lexical",
    "Meaning": "semantic_boost",
    "Importance": "importance_boost",
    "Recency": "recency_boost",
    "Use": "use_boost",
    "Final": "final",
}


@command(
    "recall",
    "Everyday",
    flag("query", nargs="+", metavar="QUERY"),
    flag(
        "--top-k", type=between(0, 1000), default=0, metavar="N", help="how many hits, at most 20"
    ),
    SCOPE,
    switch("--all-projects", "search your other projects too"),
    switch("--sessions", "search only past sessions, and list more of them"),
    switch("--include-archive", "search archived topics too"),
    flag("--since", metavar="DATE", help="only from this day"),
    flag("--until", metavar="DATE", help="only up to this day"),
    switch("--explain", "show the parts of each score, and whether the prompt hook would speak"),
    examples=('recall "how do we deploy"', "recall migrations --explain"),
)
def run_recall(ws: Workspace, args: Args) -> Reply:
    """Search memory and past sessions"""
    filters = {"include_archive": args.include_archive, "since": args.since, "until": args.until}
    query = " ".join(args.query)
    past = partial(past_turns.for_user, ws, query, args.since, args.until)
    if args.sessions:
        found = past(args.top_k or 10)
        return Reply(found, _past_text(found) or "No past turn matches.")
    elsewhere = projects.scopes_elsewhere(ws, args.scope) if args.all_projects else []
    scopes = [*ws.scopes(args.scope), *elsewhere]
    search = partial(on_request.recall, ws, query, scopes=scopes, **filters)
    hits = search(top_k=args.top_k, count_use=not args.explain)
    text, rest = on_request.as_text(ws, hits), ""
    if not args.explain and (left_out := sum(hit.line not in text for hit in hits)):
        rest = f"{left_out} more did not fit in recall_max_chars; --json lists them."
    elif len(hits) == on_request.MOST_HITS:
        rest = "No more are shown at once; to narrow the search, add words, --scope or --since."
    elif len(hits) == (args.top_k or ws.config["recall_top_k"]) and "json" not in args:
        has_more = len(search(top_k=len(hits) + 1, count_use=False)) > len(hits)
        rest = f"These are the best {len(hits)}; for more, raise --top-k." if has_more else ""
    if args.explain:
        hits = on_request.explained(ws, query, hits)
        text = _explanation(hits) if hits else text
    earlier = "" if args.explain or args.scope or "json" in args else _past_text(past())
    return Reply(
        hits, joined((hits or not earlier) and text, rest and styled(rest, "dim"), earlier)
    )


def _past_text(found: list[past_turns.PastTurn]) -> str:
    lines = [styled("From earlier sessions:", "bold")] if found else []
    for turn in found:
        lines += [
            f"{turn.time[:10]}  {clipped(turn.prompt, 200)}",
            f"  {turn.reply or '(it was interrupted)'}",
            styled(f"  {turn.open_with}", "dim"),
        ]
    return "\n".join(lines)


def _explanation(hits: list[on_request.RecallHit]) -> str:
    scores, verdicts = [], []
    for hit in hits:
        ref = f"{hit.scope}/{hit.file}"
        scores.append([ref, *(f"{getattr(hit, key):.2f}" for key in _SCORE_PARTS.values())])
        verdicts.append([ref, "injected" if hit.injected else "left out", hit.why])
    tables = table(["Topic", *_SCORE_PARTS], scores), table(["As a prompt", "", "Why"], verdicts)
    return "\n\n".join(tables)


@command(
    "list",
    "Everyday",
    SCOPE,
    flag("--tag", help="only topics with this tag or kind"),
    flag("--min-importance", type=between(0, 5), default=0, metavar="N"),
    flag(
        "--archived", dest="state", action="store_const", const="archived", help="list the archive"
    ),
    flag("--trash", dest="state", action="store_const", const="trash", help="list the trash"),
    switch("--facts", "only keyed facts, with their values"),
    flag("--format", choices=("table", "markdown"), default="table"),
    examples=("list --tag rule", "list --scope project-shared --format markdown"),
)
def run_list(ws: Workspace, args: Args) -> Reply:
    """List topics"""
    rows = browse.list_topics(ws, args.scope, args.tag, args.min_importance, args.state or "live")
    columns = browse.columns(ws)
    if args.facts:
        rows, columns = browse.facts_among(rows), browse.FACT_COLUMNS
    if args.format == "markdown":
        return Reply(rows, browse.markdown_table(rows, columns))
    if not rows:
        filtered = args.tag or args.min_importance or args.state
        text = "No topics match." if filtered else 'No topics. Add one with: muse-memory save "..."'
        if args.facts and not filtered:
            text = 'No facts. Set one with: muse-memory save "..." --key NAME'
        return Reply(rows, text)
    cells = [[getattr(row, key) for key in columns.values()] for row in rows]
    return Reply(rows, table(list(columns), cells, shrink=2 if args.facts else 4))


@command("show", "Everyday", REF, SCOPE, examples=("show deploy", "show global/style.md"))
def run_show(ws: Workspace, args: Args) -> Reply:
    """Print a topic"""
    topic = browse.show(ws, args.ref, args.scope)
    about = [topic.kind, f"importance {topic.importance}", f"from {topic.origin}"]
    about += [f"updated {topic.updated[:10]}", *(["pinned"] if topic.pinned else [])]
    about += [topic.state] if topic.state != "live" else []
    about += [f"#{tag}" for tag in topic.tags]
    for key in ("key", "agent", "commit", "expires", "supersedes", "superseded_by"):
        if value := getattr(topic, key):
            about.append(f"{key.replace('_', ' ')} {value}")
    about += [*(f"about {glob}" for glob in topic.paths), f"revision {topic.revision}"]
    stale = topic.stale and styled(f"Stale: {topic.stale}", "yellow")
    turn = topic.turn and styled(f"Learned in {topic.turn}", "dim")
    head = joined(heading(topic), styled(" · ".join(about), "dim"), turn, topic.description, stale)
    links = {
        "Links:": topic.links,
        "Backlinks:": topic.backlinks,
        "Broken links:": topic.broken_links,
    }
    foot = [f"{styled(label, 'dim')} {', '.join(refs)}" for label, refs in links.items() if refs]
    return Reply(topic, "\n\n".join(filter(None, [head, topic.text.strip(), joined(*foot)])))


@command("stats", "Maintain", examples=("stats",))
def run_stats(ws: Workspace, args: Args) -> Reply:
    """Count what each scope holds"""
    result = browse.stats(ws)
    headings = ["Scope", "Topics", "Statements", "Pending", "Archived", "Trash"]
    rows = [
        [name, s.files, s.bullets, s.pending, s.archived, s.trashed] for name, s in result.items()
    ]
    return Reply({"cwd": ws.project.start, "scopes": result}, table(headings, rows))
