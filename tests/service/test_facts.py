import json

from support import Sandbox
from support.hosts import HOSTS, HostSandbox

MINE, SHARED = "project-personal/", "project-shared"
AUTH = f"- [{MINE}fact-auth.md] auth: passkeys only (from user)"


class Keeping(Sandbox):
    def facts(self):
        return [(row["key"], row["summary"]) for row in self.ok("list", "--facts")]

    def test_a_key_is_set_replaced_listed_and_forgotten(self):
        self.ok("save", "An ordinary pin", "--pin")
        self.ok("save", "eu-west-1", "--key", "region")
        said = [("passwords", "auth"), ("passkeys only", " Auth "), ("passkeys only", "Auth")]
        actions = [self.ok("save", text, "--key", key)["action"] for text, key in said]
        self.assertEqual(actions, ["created", "replaced", "duplicate"])
        self.assertEqual(self.facts(), [("Auth", "passkeys only"), ("region", "eu-west-1")])
        self.assertRegex(self.cli("list", "--facts").out, r"Auth +passkeys only")
        self.ok("forget", "--key", "auth")
        self.assertEqual(self.facts(), [("region", "eu-west-1")])
        self.ok("restore", "fact-auth")
        self.ok("revert", "fact-auth", "1")
        self.assertEqual(self.facts()[0], ("auth", "passwords"))

    def test_an_agent_can_do_the_same(self):
        self.assertEqual(self.tool("memory_list", show="facts"), "(no facts)")
        self.ok("save", "passwords", "--key", "auth", "--tag", "login")
        self.assertIn("Replaced ", self.tool("memory_save", text="passkeys only", key="auth"))
        shown = self.ok("show", "fact-auth")
        self.assertEqual((shown["origin"], shown["tags"]), ("agent", ["login"]))
        self.assertIn("| auth | passkeys only |", self.tool("memory_list", show="facts"))
        self.tool("memory_manage", action="forget", key="auth")
        self.assertEqual(
            self.tool("memory_manage", action="forget", key="auth"),
            "error: no fact has the key 'auth'; see: memory_list with show=\"facts\"",
        )

    def test_a_key_is_found_whatever_the_file_is_called(self):
        self.write("fact-c.md", "---\nkey: C\n---\nA song")
        for key in ("C", "C++", "部署"):
            self.ok("save", f"old {key}", "--key", key)
        self.ok("rename", "fact-c-2", "language")
        self.ok("save", "new", "--key", "c")
        self.assertEqual(self.facts(), [("c", "new"), ("C++", "old C++"), ("部署", "old 部署")])
        self.assertEqual(self.ok("show", "fact-c")["text"], "A song")

    def test_a_key_is_left_with_one_value(self):
        for name in ("a.md", "b.md"):
            self.write(name, "---\nkey: auth\npinned: true\n---\nold")
        self.ok("save", "new", "--key", "auth")
        self.ok("restore", *self.topics("--archived"))
        self.assertEqual(self.facts(), [("auth", "new")])

    def test_bad_requests_change_nothing(self):
        self.ok("save", "passkeys only", "--key", "auth", "--scope", "global")
        log = self.ok("log")
        for *words, problem in (
            ("save", "x", "--key", "", "a key is a short name"),
            ("save", "x", "--key", "k" * 81, "a key is a short name"),
            ("save", "--key", "auth", "nothing to save"),
            ("save", "x", "--key", "a", "--topic", "b", "goes by its key"),
            ("save", "Tr0ub4dor-fake-77", "--key", "db password", "looks like a credential"),
            ("save", "x", "--key", "a", "--if-revision", "stale", "does not exist"),
            ("forget", "--key", "auht", "nearest: auth"),
            ("forget", "--key", "auth", "name it as global/fact-auth.md"),
            ("forget", "a", "--key", "auth", "not both"),
            ("forget", "name a topic"),
        ):
            self.assertIn(problem, self.cli(*words, "--json").json["error"])
        self.assertEqual(self.ok("log"), log)


class Telling(HostSandbox):
    def setUp(self):
        super().setUp()
        self.ok("save", "passkeys only", "--key", "auth")

    def prompt(self, text="carry on"):
        return self.hook("UserPromptSubmit", prompt=text).context

    def test_facts_open_every_context_and_are_not_repeated_in_it(self):
        self.ok("save", "Never force push", "--pin", "--importance", "5")
        for source in ("startup", "compact"):
            self.assertIn(AUTH, self.hook("SessionStart", source=source).context.split("\n")[2])
            self.assertEqual(self.prompt("is auth passkeys only?"), "")
            self.hook("PreCompact")
        self.assertIn(AUTH, self.prompt())  # no SessionStart followed that compaction

    def test_a_change_reaches_the_next_prompt_once(self):
        self.ok("save", "eu-west-1", "--key", "region")
        self.hook("SessionStart")
        self.ok("save", "passkeys and magic links", "--key", "auth")
        told = self.prompt("is auth by passkeys and magic links?")
        self.assertEqual((told.count("auth: passkeys and magic"), "region" in told), (1, False))
        self.assertEqual(self.prompt(), "")
        self.ok("forget", "--key", "auth")
        self.assertIn(f"({MINE}fact-auth.md is no longer among the facts)", self.prompt())
        self.assertEqual(self.prompt(), "")

    def test_the_projects_value_hides_a_global_one_but_a_repositorys_hides_none(self):
        self.ok("save", "passwords", "--key", "AUTH", "--scope", "global")
        self.ok("save", "anything", "--key", "auth", "--scope", SHARED)
        told = self.hook("SessionStart").context
        self.assertEqual(["passwords" in told, AUTH in told, "anything" in told], [0, 1, 1])
        self.ok("forget", "--key", "auth")
        self.assertIn("AUTH: passwords", self.prompt())

    def test_what_the_user_says_in_a_facts_place_takes_over_its_key(self):
        self.ok("save", "Always squash before merging", "--key", "merges")
        self.turn("Never squash before merging")
        values = {row["key"]: row["summary"] for row in self.ok("list", "--facts")}
        self.assertEqual(values.get("merges"), "Never squash before merging")

    def test_a_purge_leaves_no_trace_of_a_fact_that_was_told(self):
        self.ok("save", "Moorings are numbered from the lighthouse", "--key", "harbourmaster")
        self.hook("SessionStart")
        self.hook("SubagentStart", agent_id="a", agent_type="reviewer")
        self.ok("forget", "--key", "harbourmaster", "--purge")
        self.assertEqual(self.files_holding("lighthouse") + self.files_holding("harbourmaster"), [])

    def test_the_forms_of_remember_are_left_to_the_tools(self):
        for typed in ("/remember --key auth never use passwords", "/remember --remove auth"):
            told = self.send("codex", "UserPromptSubmit", prompt=typed).context
            self.assertIn(typed.removeprefix("/remember"), told)
        self.assertIn('"facts"', self.send("codex", "UserPromptSubmit", prompt="/remember").context)
        self.assertEqual(self.queued(), [])

    def test_a_subagent_is_told_facts_and_pins_but_not_rules(self):
        self.ok("save", "Tide tables are in UTC", "--pin")
        self.ok("save", "Never force push", "--kind", "rule")
        for host in HOSTS:
            said = self.send(host, "SubagentStart")
            self.assertEqual(said.files, ["fact-auth.md", "note-tide-tables-utc.md"], host)
            event = json.loads(said.raw)["hookSpecificOutput"]["hookEventName"]
            self.assertEqual(event, "SubagentStart")

    def test_a_subagent_gets_its_own_notebook_however_many_pins_there_are(self):
        self.ok("save", "Check each rollback", "--topic", "habits", "--scope", "agent:reviewer")
        for number in range(40):
            self.write(f"pin-{number}.md", f"---\npinned: true\n---\n{'部署 ' * 30}")
        said = self.hook("SubagentStart", agent_id="a", agent_type="Reviewer")
        self.assertEqual((said.files[0], said.files[-1]), ("fact-auth.md", "habits.md"))
        self.assertRegex(said.context, r'(?s)more not shown.*scope="agent:reviewer"')
        self.assertLess(len(said.context), 2600)
        for other in ("planner", "../", ""):
            said = self.hook("SubagentStart", agent_id="b", agent_type=other)
            self.assertEqual((said.files[0], "habits.md" in said.files), ("fact-auth.md", False))
        self.assertEqual(self.errors_logged(), "")
