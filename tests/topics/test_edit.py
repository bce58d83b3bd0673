import os
import shlex
import sys
from pathlib import Path

from support import Sandbox

HEAD = "---\r\ntitle: Deploy\r\nowner:   ops # theirs\r\ntags: [ops]\r\nexpires: 2099-01-01\r\n"
BODY = "# Steps\r\n\r\nBuild the image.\r\nPush it to port 8443.\r\n\r\nTell the team, then the team lead.\r\n"
SECRET = "Tr0ub4dor-" + "fake-77"


class Edited(Sandbox):
    def setUp(self):
        super().setUp()
        self.path = self.write("ops/deploy.md", f"{HEAD}---\r\n{BODY}")

    def parts(self):
        head, _, body = self.path.read_bytes().decode().rpartition("---\r\n")
        return head.partition("updated:")[0], body

    def edit(self, *words, **options):
        return self.ok("edit", "ops/deploy", *words, **options)

    def shown(self, *keys):
        topic = self.ok("show", "ops/deploy")
        return [topic[key] for key in keys]


class Text(Edited):
    def test_one_passage_changes_and_every_other_byte_stays(self):
        result = self.edit("--find", "image.\nPush it", "--replace", "image.\nSign it.\nPush it")
        self.assertIn("Sign it.\nPush it to port 8443.", result["excerpt"])
        self.assertEqual(self.parts(), (HEAD, BODY.replace("Push", "Sign it.\r\nPush")))
        self.ok("undo")
        self.assertEqual(self.parts(), (HEAD, BODY))

    def test_an_agent_replaces_and_appends_without_reading(self):
        lines = "".join(f"Step {number} of many.\n" for number in range(500))
        self.write("long.md", lines)
        told = self.tool("memory_save", topic="long", find="Step 250 of", text="Half of", tags=[])
        self.assertIn("Step 249 of many.\nHalf of many.\nStep 251", told)
        self.assertLess(len(told), 700)
        self.tool("memory_save", topic="ops/deploy", text="Roll back by tag", append=True)
        self.assertEqual(self.parts(), (HEAD, f"{BODY}\r\n- Roll back by tag\r\n"))
        self.assertEqual(
            self.edit("--append", "-", stdin="Roll back by tag")["action"], "unchanged"
        )

    def test_what_cannot_be_done_exactly_is_refused(self):
        for *words, problem in (
            ("ops/deploy", "--find", "9443", "--replace", "x", "no such passage"),
            ("ops/deploy", "--find", "owner", "--replace", "x", "no such passage"),
            ("ops/deploy", "--find", "the team", "--replace", "x", "more than once"),
            ("ops/deploy", "--find", "", "--replace", "x", "give the passage"),
            ("ops/deploy", "--find", "8443", "go together"),
            ("ops/deploy", "--find", BODY, "--replace", "", "forget it instead"),
            ("ops/deploy", "--append", " ", "nothing to save"),
            ("ops/deploy", "--append", "x", "--expires", "soon", "not a date"),
            ("ops/deplyo", "--append", "x", "nearest: project-personal/ops/deploy.md"),
            ("ops/deploy", "set EDITOR"),
        ):
            self.assertIn(problem, self.cli("edit", *words, "--json").error)
        for arguments in ({"append": True}, {"find": "8443"}):
            self.assertIn("no topic", self.tool("memory_save", text="x", topic="new", **arguments))
            self.assertIn("name the topic", self.tool("memory_save", text="x", **arguments))
        self.assertEqual((self.ok("log"), self.topics()), ([], ["ops/deploy.md"]))

    def test_a_title_that_was_cut_from_the_text_follows_it(self):
        ref = self.ok("save", "Staging listens on port 8443.")["file"]
        self.tool("memory_save", topic=ref, find="8443", text="9443")
        shown = self.ok("show", ref)
        self.assertEqual(
            (shown["title"], shown["origin"]), ("Staging listens on port 9443", "agent")
        )

    def test_a_secret_is_redacted_even_if_only_the_result_is_one(self):
        self.edit("--append", "The staging password is in the vault")
        result = self.edit("--find", "in the vault", "--replace", SECRET)
        self.assertEqual((result["redacted"], SECRET in result["excerpt"]), (True, False))
        self.ok("save", "in the vault", "--key", "password")
        refusal = self.cli(
            "edit", "fact-password", "--find", "in the vault", "--replace", SECRET, "--json"
        )
        self.assertEqual(refusal.json["action"], "blocked-secret")
        self.assertEqual(self.files_holding(SECRET), [])


class Metadata(Edited):
    def test_flags_set_and_clear_it_and_keep_the_rest(self):
        self.edit("--title", "Go: live", "--tag", "ci", "--path", "k8s/**", "--clear", "expires")
        self.assertEqual(
            self.shown("title", "tags", "paths", "expires"),
            ["Go: live", ["ops", "ci"], ["k8s/**"], None],
        )
        self.edit("--clear", "tags", "--tag", "new", "--importance", "5")
        self.assertEqual(self.shown("tags", "importance", "paths"), [["new"], 5, ["k8s/**"]])
        self.assertIn("owner:   ops # theirs\r\n", self.parts()[0])
        self.assertEqual(self.parts()[1], BODY)

    def test_an_agent_sets_and_clears_it_with_an_empty_text(self):
        self.tool("memory_save", topic="ops/deploy", text="", pinned=True, tags=[], expires="")
        self.assertEqual(self.shown("pinned", "tags", "expires"), [True, [], None])
        self.assertEqual(self.parts()[1], BODY)

    def test_a_description_and_paths_bring_a_note_up(self):
        cues = {"description": "Shipping a release to production", "paths": ["k8s/**"]}
        self.tool("memory_save", topic="ops/deploy", text="Roll back by tag", **cues)
        said = self.hook("UserPromptSubmit", prompt="how is shipping a release to production done?")
        read = {"tool_name": "read_file", "tool_input": {"path": "k8s/web.yaml"}}
        self.assertEqual(
            said.files + self.hook("PostToolUse", "two", **read).files, ["ops/deploy.md"] * 2
        )


class InAnEditor(Edited):
    def typing(self, old, new, then=""):
        script = self.root / "editor.py"
        script.write_text(
            "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
            f"new = bytes.fromhex({new.encode().hex()!r})\n"  # so that no secret is in the script
            f"file.write_bytes(file.read_bytes().replace({old.encode()!r}, new))\n{then}"
        )
        os.environ["EDITOR"] = shlex.join(
            [Path(sys.executable).as_posix(), "-S", script.as_posix()]
        )
        return self.cli("edit", "ops/deploy", "--json").json

    def test_what_is_saved_there_is_one_redacted_change(self):
        self.assertEqual(self.typing("nothing", "")["action"], "unchanged")
        self.typing("Build", f"The password is {SECRET}\r\nBuild")
        self.assertIn("The password is [redacted:", self.parts()[1])
        self.assertEqual((len(self.ok("log")), self.files_holding(SECRET)), (1, []))

    def test_text_that_cannot_be_taken_is_kept_in_a_draft(self):
        meanwhile = f"open({str(self.path)!r}, 'ab').write(b'Theirs')"
        for old, then, problem in (
            ("2099-01-01", "", "line 5: expires: 'Mine' cannot be read"),
            ("Build", "sys.exit(3)", "ended with status 3"),
            ("Build", meanwhile, "is at revision"),
        ):
            error = self.typing(old, "Mine", then)["error"]
            draft = Path(error.rpartition("your text is in ")[2])
            self.addCleanup(draft.unlink)
            self.assertEqual((problem in error, "Mine" in draft.read_text()), (True, True), error)
        self.assertEqual(self.parts(), (HEAD, f"{BODY}Theirs"))


class Spelling(Sandbox):
    def setUp(self):
        super().setUp()
        self.write("Ops/Disk Full.md", "Delete old logs\n")

    def test_another_spelling_of_a_name_is_the_same_topic(self):
        self.ok("save", "Then rotate them", "--topic", "ops/disk-full")
        self.tool("memory_save", topic="OPS/disk_full", text="Then page", append=True)
        self.assertEqual(self.topics(), ["Ops/Disk Full.md"])
        self.assertRegex(self.ok("show", "ops/disk full")["text"], "(?s)logs.*rotate.*page")

    def test_the_name_in_a_link_is_enough_to_read_a_topic_but_not_to_change_it(self):
        self.assertIn("old logs", self.tool("memory_get", ref="Disk Full"))
        self.assertEqual(self.cli("forget", "Disk Full").status, 1)
        self.write("Laptops/Disk Full.md", "Empty the bin\n")
        self.assertIn("Laptops/Disk Full.md", self.cli("show", "Disk Full", "--json").error)
