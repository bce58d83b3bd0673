"""The calls under /api/, where the page alone would not show what they promise."""

import inspect
import json
from itertools import product

from support.browser import Served

from muse_memory import hosts
from muse_memory.lifecycle.hook import respond
from muse_memory.store import database
from muse_memory.ui.routes import ROUTES

REF = "project-personal/deploy.md"
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


class Api(Served):
    def setUp(self):
        super().setUp()
        self.file = self.write(
            "deploy.md", "# Deploying\n\nRun the migrations before each release.\n"
        )

    def revision(self):
        return self.get("topic", ref=REF)["revision"]

    def stored(self):
        return {path: path.read_bytes() for path in self.root.rglob("*.md")}

    def test_bad_arguments_get_a_reason_and_change_nothing(self):
        before, at = self.stored(), {"ref": REF, "revision": self.revision()}
        for status, call, body, reason in (
            (400, "topics", {"text": " "}, "there is nothing to save"),
            (400, "topics", {"text": 1}, "text must be of type str"),
            (400, "topics", {"text": "a", "tags": [1]}, "tags must be of type array of strings"),
            (400, "topics", {"text": "a", "importance": True}, "importance must be of type int"),
            (400, "topics", {"text": "a", "importance": 9}, "importance must be from 1 to 5"),
            (400, "topics", {"text": "a", "path": "a.md"}, "path is not an argument"),
            (400, "topics", {"text": "a", "scope": "team"}, "'team' is not a scope"),
            (400, "topics", {"text": "a", "dry_run": "no"}, "dry_run must be of type bool"),
            (422, "topics", {"text": "a", "name": "Deploy"}, "already exists"),
            (422, "topics", {"text": "a" * 1_100_000}, "over 1 MiB"),
            (400, "edit", {"ref": REF, "text": "a"}, "revision is required"),
            (400, "edit", {"ref": REF, "revision": "", "text": "a"}, "revision is required"),
            (400, "edit", {**at, "expires": "soon"}, "is not a date"),
            (422, "edit", {**at, "text": ""}, "forget it instead"),
            (400, "manage", {**at, "action": "purge"}, "action must be one of"),
            (422, "manage", {**at, "ref": "deplyo", "action": "pin"}, f"nearest: {REF}"),
            (422, "revert", {**at, "version": 7}, "has no version 7"),
            (422, "reject", {"id": "all"}, "no proposal has the id"),
            (400, "undo", {"change": ""}, "change is required"),
        ):
            with self.subTest(call=call, reason=reason):
                self.assertIn(reason, self.post(call, status, **body)["error"])
        self.assertEqual((self.stored(), self.errors_logged()), (before, ""))

    def test_odd_text_in_any_argument_is_never_an_unexpected_error(self):
        usual = {"ref": REF, "revision": self.revision(), "action": "pin", "version": 1}
        for (method, call), route in ROUTES.items():
            parameters = list(inspect.signature(route).parameters.values())[1:]
            needed = {p.name: usual.get(p.name, "a") for p in parameters if p.default is p.empty}
            for name in (p.name for p in parameters):
                for odd in ("\0", "(?[\\", "é" * 5000):
                    with self.subTest(call=call, name=name, odd=odd[:5]):
                        status = self.call(method, call, {**needed, name: odd})[0]
                        self.assertIn(status, (200, 400, 409, 422), self.errors_logged())

    def test_no_argument_can_name_a_path(self):
        outside = self.repository("outside")
        (outside / "note.md").write_text("Private words")
        before, at = self.stored(), {"ref": REF, "revision": self.revision()}
        for ref in (outside / "note.md", "../" * 8 + "outside/note.md", "global/../x.md"):
            for call in ("topic", "draft", "history", "diff"):
                self.get(call, 422, ref=ref)
            self.post("topics", 422, text="a", name=str(ref))
        self.get("topics", 422, project=outside)
        self.post("copy", 422, **at, to=str(outside))
        self.post("import", 422, source=str(outside))
        self.assertEqual(self.stored(), before)

    def test_every_change_to_a_topic_checks_its_revision(self):
        other = self.repository("other")
        self.ok("list", cwd=other)
        (to,) = (p["id"] for p in self.get("overview")["projects"] if p["name"] == "other")
        at = {"ref": REF, "revision": self.revision()}
        self.file.write_text("Changed in an editor\n")
        before = self.stored()
        for call, more in (
            ("edit", {"text": "Mine"}),
            ("revert", {"version": 1}),
            ("copy", {"to": to}),
            ("rename", {"name": "other"}),
            *(("manage", {"action": action}) for action in ("pin", "archive", "forget", "share")),
        ):
            self.assertEqual(self.post(call, 409, **at, **more)["revision"], self.revision())
        self.assertEqual(self.stored(), before)

    def test_an_edit_is_the_users_change_and_keeps_what_it_does_not_name(self):
        head = b"---\r\nowner: ops  # by hand\r\ntags: [a]\r\n"
        self.file.write_bytes(head + b"---\r\nOld text\r\n")
        request = {"ref": REF, "revision": self.revision(), "text": "New text\nMore\n"}
        self.assertIn("-Old text\n+New text\n", self.post("edit", **request, dry_run=True)["diff"])
        change = self.post("edit", **request)["change"]
        self.assertTrue(self.file.read_bytes().startswith(head))
        self.assertTrue(self.file.read_bytes().endswith(b"---\r\nNew text\r\nMore\r\n"))
        last = self.get("history", ref=REF)["versions"][-1]
        self.assertEqual((last["actor"], last["verb"], last["change"]), ("user", "edit", change))
        self.ok("undo")
        self.assertEqual(self.file.read_bytes(), head + b"---\r\nOld text\r\n")

    def test_a_new_topic_does_not_take_on_the_history_of_one_in_the_trash(self):
        self.ok("forget", "deploy")
        self.post("topics", text="Ship on Mondays", name="deploy")
        self.assertEqual([v["verb"] for v in self.get("history", ref=REF)["versions"]], ["save"])
        self.assertEqual(self.topics("--trash"), ["deploy-2.md"])

    def test_a_new_secret_is_redacted_or_refused(self):
        text = f"The bot pushes with {SECRET} to the mirror"
        self.assertTrue(self.post("topics", text=text, title=f"Token {SECRET}")["redacted"])
        self.assertTrue(self.post("edit", ref=REF, revision=self.revision(), text=text)["redacted"])
        self.post("topics", 422, text="Fine", title=text, scope="project-shared")
        self.assertEqual(self.files_holding(SECRET) + self.files_holding(SECRET[4:].lower()), [])

    def test_a_title_can_be_all_that_marks_a_new_text_as_a_secret(self):
        word = "tr0ub4dor" + "-x91"
        text = f"{word} and it is rotated by the platform team every quarter"
        self.assertTrue(self.post("topics", text=text, title="Staging password")["redacted"])
        self.assertEqual(self.files_holding(word), [])

    def test_a_secret_typed_by_hand_is_shown_only_to_the_editor_and_survives_it(self):
        self.file.write_text(f"The bot pushes with {SECRET}\n")
        shown = [self.get("topics"), self.get("search", query="bot")]
        shown += [self.get(call, ref=REF) for call in ("topic", "diff")]
        self.assertNotIn(SECRET, str(shown))
        draft = self.get("draft", ref=REF)
        self.post(
            "edit", ref=REF, revision=draft["revision"], text=draft["text"] + "\nIt is rotated."
        )
        self.assertEqual(self.files_holding(SECRET), [self.file])

    def test_a_conflict_moved_to_the_shared_scope_cannot_claim_to_replace(self):
        self.ok("save", "Always squash before merging.")
        self.hold("Never squash before merging.")
        before, moved = self.stored(), {"id": self.proposals()[0]["id"], "scope": "project-shared"}
        self.assertIn(
            "cannot replace project-personal/", self.post("accept", 422, **moved)["error"]
        )
        self.assertEqual(self.stored(), before)
        self.post("accept", **moved, supersede=False)
        self.assertEqual(len(self.topics()), 3)

    def test_an_archived_topic_is_told_from_a_live_one_of_its_name(self):
        self.write(".archive/deploy.md", "The old way")
        self.assertEqual(self.get("topic", ref=REF, state="archived")["text"], "The old way")
        self.assertEqual(self.get("topic", ref=REF)["state"], "live")

    def test_search_marks_unfinished_words_stems_and_unspaced_scripts(self):
        self.write("plan.md", "# Plan\n\n我们的部署方案 uses C++ 🙂")
        self.write("long.md", "# Long\n\n" + "Nothing here. " * 500 + "The canary goes first.")
        for query, name, marked in (
            ("MIGRA", "deploy.md", ["migra"]),
            ("migrating releases", "deploy.md", ["migrations", "release"]),
            ("部署", "plan.md", ["部署"]),
            ("🙂", "plan.md", ["🙂"]),
            ("cana", "long.md", ["cana"]),
        ):
            (match,) = self.get("search", query=query)["matches"]
            self.assertEqual(
                (match["ref"], match["passage"][1::2]), (f"project-personal/{name}", marked)
            )
        for query in ("igrat", "", '"', "*"):
            self.assertEqual(self.get("search", query=query)["matches"], [])

    def test_trying_a_prompt_gives_what_each_hosts_hooks_give_and_writes_nothing(self):
        self.configure(session_start_max_chars=450)
        for number, tool in enumerate("ruff mypy bandit eslint shellcheck hadolint vale".split()):
            rule = f"Always run {tool} on the changed files before pushing to branch {number}."
            self.write(f"{tool}.md", f"---\nkind: rule\n---\n{rule}\n")
        prompts = (
            "When do we run the migrations? From now on, never commit the lock file.",
            "Should bandit run on the changed files?",
            "No, that's wrong, the fixtures live in the shared folder",
            "/remember --key port 8080",
        )
        said, kept = "", set()
        for host, prompt in product(hosts.every(), prompts):
            with self.subTest(host=host.name, prompt=prompt):
                tried = self.post("try", prompt=prompt, host=host.name)
                self.assertEqual(database.rows("SELECT id FROM proposals"), [])
                session = dict.fromkeys(("session_id", "sessionId"), f"{host.name} {prompt}")
                session["cwd"] = str(self.project)
                for event, fields, text in (
                    ("SessionStart", {"source": "startup"}, tried["digest"]),
                    ("UserPromptSubmit", {"prompt": prompt}, tried["injected"]),
                ):
                    output = respond(event, json.dumps({**session, **fields}).encode(), host.name)
                    self.assertEqual(context_in(json.loads(output.split(b"\n")[-1] or "{}")), text)
                queued = database.rows("SELECT id FROM proposals")
                captures = [c for c in tried["captures"] if c["action"] != "skip"]
                self.assertEqual(sum(bool(c.get("scope")) for c in captures), len(queued))
                said += tried["injected"]
                kept |= {(c["text"], c["action"]) for c in captures}
                database.write("DELETE FROM proposals")
        for part in ("deploy.md", "bandit.md", "call memory_reflect"):
            self.assertIn(part, said)
        expected = {("port: 8080", "file"), (prompts[0][31:], "file"), (prompts[2], "ask")}
        self.assertEqual(kept, expected)

    def test_trying_and_searching_change_no_file(self):
        def everything():
            paths = (path for path in self.home.rglob("*") if path.is_file())
            return {path: path.read_bytes() for path in paths if "index" not in path.name}

        self.hold("Never edit the generated client.")
        self.hook("PostToolUse", "other", tool_name="mcp__docs__fetch", tool_response="A page")
        self.hook("Stop", "other")
        self.get("topics")
        before = everything()
        tried = self.post(
            "try", prompt="When do we run the migrations? Never commit the lock file."
        )
        self.get("search", query="migrations")
        self.assertIn("Run the migrations", tried["digest"])
        self.assertIn("memory_reflect", tried["injected"])
        self.assertEqual(everything(), before)


def context_in(output):
    """Each host has its own place for it."""
    texts = (v if "context" in k.lower() else context_in(v) for k, v in _items(output))
    return "".join(texts)


def _items(value):
    return value.items() if isinstance(value, dict) else ()


class Merging(Served):
    def test_both_sides_changes_are_kept_to_the_letter_and_a_lost_line_is_named(self):
        for ours, theirs, text, replaced in (
            ("A\nb\nc\n", "a\nB\nc", "A\nB\nc\n", []),
            ("a\n\nb\nc\n", "a\nb\n", "a\n\nb\n", []),
            ("a\nb\nc\nd\n", "a\nb\nc\ne\n", "a\nb\nc\ne\nd\n", []),
            ("A\nb\nc\nd\n", "a\nb\nc\nd\n", "A\nb\nc\nd\n", []),
            ("a\nc\n", "a\nB\nc\n", "a\nc\n", ["B"]),
            ("a\nX\nc\n", "z\na\nY\nc\n", "z\na\nX\nc\n", ["Y"]),
        ):
            with self.subTest(ours=ours, theirs=theirs):
                found = self.post("merge", base="a\nb\nc\n", ours=ours, theirs=theirs)
                self.assertEqual((found["text"], found["replaced"]), (text, replaced))
