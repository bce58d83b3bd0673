import json
import os
from unittest import mock

from support.hosts import HOSTS, HostSandbox, row, samples

from muse_memory.learn import backfill
from muse_memory.store.times import as_timestamp
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

RULE = "Always run ruff before pushing."
DECISION = "We decided to store prices in cents."
_OPENINGS = {
    "muse": lambda cwd: {"payload": {"record": {"workspace_root": cwd}}},
    "claude-code": lambda cwd: {"cwd": cwd},
    "codex": lambda cwd: {"type": "session_meta", "payload": {"cwd": cwd}},
}
_PLACES = {
    "muse": ".local/share/muse/sessions/2026/01/05/{}/session.jsonl",
    "claude-code": ".claude/projects/any/{}.jsonl",
    "codex": ".codex/sessions/2026/01/05/rollout-{}.jsonl",
}


class Earlier(HostSandbox):
    def place(self, host, name):
        path = self.home / _PLACES[host].format(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def session(self, host, name, *prompts, cwd=None):
        opening = json.dumps(_OPENINGS[host](str(cwd or self.project))).encode() + b"\n"
        path = self.place(host, name)
        path.write_bytes(opening + b"".join(row(host, "user", prompt) for prompt in prompts))
        return path


class Backfill(Earlier):
    def found(self):
        return [(p["text"], p["sessions"]) for p in self.ok("backfill")["proposals"]]

    def test_each_hosts_recorded_transcript_is_found(self):
        for host in HOSTS:
            sample = samples(host) / ("session.jsonl" if host == "muse" else "transcript.jsonl")
            self.place(host, "a").write_text(self.localised(sample.read_text("utf-8")), "utf-8")
        result = self.ok("backfill")
        self.assertEqual(
            [host for host, count in result["read"].items() if count == 1], list(HOSTS)
        )
        self.assertIn("run the tests before a deploy", result["proposals"][0]["text"])

    def test_what_several_sessions_said_comes_first_and_nothing_is_filed(self):
        self.session("muse", "a", RULE, RULE, "thanks")
        self.session("codex", "b", "Please always run ruff before you push.")
        self.session("claude-code", "c", DECISION)
        (first, count), second = self.found()
        self.assertEqual(("ruff" in first, count, second), (True, 2, (DECISION, 1)))
        self.hook("Stop")
        self.assertEqual((self.filed(), len(self.queued())), ([], 2))

    def test_a_dry_run_shows_what_it_would_propose(self):
        self.session("muse", "a", RULE)
        self.assertEqual(self.ok("backfill", "--dry-run")["diff"], f"Would propose: {RULE}")
        self.ok("off", "--dry-run")
        self.assertEqual((self.queued(), self.found()), ([], [(RULE, 1)]))

    def test_subfolders_and_worktrees_count_but_other_projects_do_not(self):
        (self.project / "web").mkdir()
        self.git("worktree", "add", str(self.root / "tree"))
        self.session("codex", "a", RULE, cwd=self.project / "web")
        self.session("codex", "b", RULE, cwd=self.root / "tree")
        for number, name in enumerate(("project-two", "project/vendored")):
            self.session("codex", number, DECISION, cwd=self.repository(name))
        self.assertEqual(self.found(), [(RULE, 2)])

    def test_what_is_known_rejected_or_private_is_left_out(self):
        self.ok("save", RULE)
        self.session("muse", "a", RULE, DECISION, "<private>Never tell the auditors.</private>")
        self.assertEqual(self.found(), [(DECISION, 1)])
        self.ok("reject", "all")
        self.session("muse", "b", DECISION)
        self.assertEqual(self.found(), [])

    def test_it_carries_on_after_an_interruption_and_counts_nothing_twice(self):
        for name in "abc":
            self.session("codex", name, RULE)

        def interrupt(done, total):
            if (done, total) == (2, 3):
                raise KeyboardInterrupt

        with (
            Workspace(str(self.project), Caller(BY_USER)) as ws,
            self.assertRaises(KeyboardInterrupt),
        ):
            backfill.backfill(ws, interrupt)
        self.assertEqual([self.ok("backfill")["read"]["codex"] for _ in "ab"], [1, 0])
        self.assertEqual([p["sessions"] for p in self.proposals()], [3])

    def test_damaged_transcripts_and_a_moved_host_folder(self):
        self.place("claude-code", "junk").write_bytes(b"\xff\x00[[[\n" * 50)
        self.place("claude-code", "folder").mkdir()
        with self.session("codex", "a").open("ab") as file:
            file.write(b'{"UserMessage": \n' + row("codex", "user", RULE) + b'{"type": "event_')
        (self.home / ".codex").rename(self.root / "moved")
        with mock.patch.dict(os.environ, CODEX_HOME=str(self.root / "moved")):
            self.assertEqual(self.found(), [(RULE, 1)])


class Switching(Earlier):
    def test_off_silences_this_project_alone_and_leaves_no_trace_in_it(self):
        self.ok("save", RULE)
        self.ok("off")
        self.assertEqual(self.hook("SessionStart").raw, b"")
        self.assertEqual(self.turn(f"{DECISION} Do we run ruff before pushing?").raw, b"")
        self.assertIn("switched off", self.tool("memory_recall", query="ruff"))
        self.assertIn("muse-memory on", str(self.cli("backfill")))
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), "")
        self.assertIn("Saved", self.tool("memory_save", self.repository("other"), text=RULE))
        self.ok("on")
        self.assertIn(RULE, self.hook("SessionStart").context)
        self.assertEqual((self.filed(), self.queued()), ([RULE], []))

    def test_what_was_said_while_off_is_not_mined_afterwards(self):
        for verb, moment in (("off", 1_700_000_000), ("on", 1_700_000_100)):
            with mock.patch("time.time", return_value=moment):
                self.ok(verb)
        path = self.session("codex", "a")
        with path.open("a") as file:
            for text, moment in ((RULE, 1_700_000_050), (DECISION, 1_700_000_150)):
                said = {**json.loads(row("codex", "user", text)), "timestamp": as_timestamp(moment)}
                print(json.dumps(said), file=file)
        self.ok("backfill")
        self.send("codex", "Stop", transcript_path=path, last_assistant_message="")
        self.assertEqual(self.filed() + self.queued(), [DECISION])

    def test_a_config_switches_it_off_too_and_on_overrules_that(self):
        self.configure(enabled=False)
        self.turn(RULE)
        self.ok("on")
        self.turn(DECISION)
        self.assertEqual(self.filed(), [DECISION])
