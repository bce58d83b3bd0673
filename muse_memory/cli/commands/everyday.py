"""Saving, finding and reading topics."""

from __future__ import annotations

from muse_memory.admin import other_projects
from muse_memory.cli.command import (
    DRY_RUN,
    IF_REVISION,
    REF,
    SCOPE,
    Args,
    Reply,
    between,
    command,
    flag,
    read_text,
    switch,
)
from muse_memory.cli.replies import heading, report_text, saved
from muse_memory.cli.terminal import styled, table
from muse_memory.errors import UsageError
from muse_memory.learn import answers, to_topic
from muse_memory.recall import on_request
from muse_memory.topics import browse, facts, save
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
    "save",
    "Everyday",
    flag("text", nargs="?", default="", metavar="TEXT", help="what to remember, in quotes"),
    switch("--stdin", "add standard input to TEXT"),
    flag("--file", metavar="PATH", help="add this file's text to TEXT"),
    flag("--topic", default="", help="the topic to create, or to add to"),
    flag("--key", help="set or replace this fact, which every session and subagent is told"),
    flag("--description", default="", metavar="TEXT", help="when it should be recalled"),
    flag("--path", action="append", default=[], metavar="GLOB", help="files that it is about"),
    SCOPE,
    flag(
        "--kind",
        default="",
        help="rule, preference, decision, fix, fact... (default: from the text)",
    ),
    flag("--tag", action="append", default=[], help="may be repeated"),
    flag("--importance", type=between(1, 5), metavar="1-5", help="default 3"),
    flag("--source", default="", help="where this came from, such as a ticket"),
    flag("--expires", default="", metavar="DATE", help="archive it on this day"),
    switch("--pin", "tell every session, and never sweep it"),
    flag("--supersedes", default="", metavar="REF", help="archive this topic in its favour"),
    switch("--auto", "pick the lasting statements out of the text, and save each"),
    DRY_RUN,
    IF_REVISION,
    examples=(
        'save "Always run ruff before pushing"',
        'save "Staging listens on 8443" --topic deploy --scope project-shared',
        'save "passkeys only" --key auth',
        "save --file notes/release.md --source 'release retro'",
    ),
)
def run_save(ws: Workspace, args: Args) -> Reply:
    """Remember something"""
    parts = [args.text, *(read_text(path) for path in (args.file, args.stdin and "-") if path)]
    text = "\n".join(filter(None, parts))
    note = save.Note(
        text, args.topic, args.kind, args.tag, args.importance, args.source, args.expires, args.pin
    )
    key = "" if args.key is None else facts.checked_key(args.key, "")
    note = note._replace(key=key, description=args.description, paths=args.path)
    if args.auto:
        if args.supersedes or args.if_revision or key:
            raise UsageError(
                "--auto saves many topics; leave out --key, --supersedes and --if-revision"
            )
        report = to_topic.file_text(ws, note, args.scope)
        return Reply(report, report_text(report))
    return saved(answers.save(ws, note, args.scope, supersedes=args.supersedes))


@command(
    "recall",
    "Everyday",
    flag("query", nargs="+", metavar="QUERY"),
    flag(
        "--top-k", type=between(0, 1000), default=0, metavar="N", help="how many hits, at most 20"
    ),
    SCOPE,
    switch("--all-projects", "search your other projects too"),
    switch("--include-archive", "search archived topics too"),
    flag("--since", metavar="DATE", help="only topics updated from this day"),
    flag("--until", metavar="DATE", help="only topics updated up to this day"),
    switch("--explain", "show the parts of each score, and whether the prompt hook would speak"),
    examples=('recall "how do we deploy"', "recall migrations --explain"),
)
def run_recall(ws: Workspace, args: Args) -> Reply:
    """Search memory"""
    filters = {"include_archive": args.include_archive, "since": args.since, "until": args.until}
    query = " ".join(args.query)
    elsewhere = other_projects.scopes_elsewhere(ws, args.scope) if args.all_projects else []
    scopes = [*ws.scopes_named(args.scope), *elsewhere]
    hits = on_request.recall(ws, query, args.top_k, scopes, **filters, count_use=not args.explain)
    if not args.explain:
        return Reply(hits, on_request.as_text(ws, hits))
    hits = on_request.explained(ws, query, hits)
    scores, verdicts = [], []
    for hit in hits:
        ref = f"{hit['scope']}/{hit['file']}"
        scores.append([ref, *(f"{hit[key]:.2f}" for key in _SCORE_PARTS.values())])
        verdicts.append([ref, "injected" if hit["injected"] else "left out", hit["why"]])
    tables = table(["Topic", *_SCORE_PARTS], scores), table(["As a prompt", "", "Why"], verdicts)
    return Reply(hits, "\n\n".join(tables) if hits else on_request.NOTHING)


@command(
    "list",
    "Everyday",
    SCOPE,
    flag("--tag", help="only topics with this tag or kind"),
    flag("--min-importance", type=between(0, 5), default=0, metavar="N"),
    flag(
        "--archived",
        dest="state",
        action="store_const",
        const="archived",
        default="live",
        help="list the archive",
    ),
    flag("--trash", dest="state", action="store_const", const="trash", help="list the trash"),
    switch("--facts", "only keyed facts, with their values"),
    flag("--format", choices=("table", "markdown"), default="table"),
    examples=("list --tag rule", "list --scope project-shared --format markdown"),
)
def run_list_topics(ws: Workspace, args: Args) -> Reply:
    """List topics"""
    rows = browse.list_topics(ws, args.scope, args.tag, args.min_importance, args.state)
    columns = browse.columns(ws)
    if args.facts:
        rows, columns = facts.among(rows), facts.COLUMNS
    if args.format == "markdown":
        return Reply(rows, browse.markdown_table(rows, columns))
    if not rows:
        filtered = args.tag or args.min_importance or args.state != "live"
        text = "No topics match." if filtered else 'No topics. Add one with: muse-memory save "..."'
        if args.facts and not filtered:
            text = 'No facts. Set one with: muse-memory save "..." --key NAME'
        return Reply(rows, text)
    cells = [[row[key] for key in columns.values()] for row in rows]
    return Reply(rows, table(list(columns), cells, shrink=2 if args.facts else 4))


@command("show", "Everyday", REF, SCOPE, examples=("show deploy", "show global/style.md"))
def run_show(ws: Workspace, args: Args) -> Reply:
    """Print a topic"""
    topic = browse.show(ws, args.ref, args.scope)
    about = [
        topic["kind"],
        f"importance {topic['importance']}",
        f"from {topic['origin']}",
        f"updated {topic['updated'][:10]}",
        *(["pinned"] if topic["pinned"] else []),
        *([topic["state"]] if topic["state"] != "live" else []),
        *(f"#{tag}" for tag in topic["tags"]),
        *(
            f"{key.replace('_', ' ')} {topic[key]}"
            for key in ("key", "agent", "commit", "expires", "supersedes", "superseded_by")
            if topic.get(key)
        ),
        *(f"about {glob}" for glob in topic["paths"]),
        f"revision {topic['revision']}",
    ]
    links = [
        f"{styled(key.replace('_', ' ').capitalize() + ':', 'dim')} {', '.join(topic[key])}"
        for key in ("links", "backlinks", "broken_links")
        if topic[key]
    ]
    head = [heading(topic), styled(" · ".join(about), "dim"), topic["description"]]
    head += [styled(f"Stale: {topic['stale']}", "yellow")] if topic["stale"] else []
    parts = ["\n".join(filter(None, head)), topic["text"].strip(), "\n".join(links)]
    return Reply(topic, "\n\n".join(filter(None, parts)))
