"""Moving a topic to another scope."""

import json

from support import Sandbox

TEXT = "Staging listens on 8443"
OLD, NEW = "project-personal/deploy.md", "global/deploy.md"


class Moving:
    """Every test runs through the CLI, and through memory_manage."""

    def setUp(self):
        super().setUp()
        self.ok("save", TEXT, "--topic", "deploy")

    def refs(self):
        return sorted(f"{row['scope']}/{row['file']}" for row in self.ok("list"))

    def test_its_history_and_use_count_follow(self):
        self.ok("save", "Rollbacks need a ticket", "--topic", "deploy")
        self.ok("recall", "staging")
        result = self.move("deploy", "global")
        self.assertEqual((result["action"], result["was"], self.refs()), ("moved", OLD, [NEW]))
        self.assertEqual([row["access_count"] for row in self.ok("list")], [1])
        self.ok("revert", NEW, 1)
        self.assertEqual(self.ok("show", NEW)["text"], f"- {TEXT}\n")
        self.assertEqual(self.topics(cwd=self.repository("other")), ["deploy.md"])

    def test_links_to_it_follow(self):
        page = self.write("release.md", "Read [[project-personal/deploy]] first.\n")
        self.assertEqual(self.move("deploy", "global")["relinked"], ["project-personal/release.md"])
        self.assertNotIn("project-personal", page.read_text())
        self.assertEqual(self.ok("show", NEW)["backlinks"], ["project-personal/release.md"])

    def test_one_undo_puts_back_the_topic_its_links_and_its_use_count(self):
        self.write("release.md", "Read [[project-personal/deploy]] first.\n")
        self.ok("recall", "staging")
        before = {path: path.read_bytes() for path in self.folder().glob("[a-z]*.md")}
        self.move("deploy", "global")
        self.assertEqual(self.ok("undo")["verb"], "move")
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        counts = {f"{row['scope']}/{row['file']}": row["access_count"] for row in self.ok("list")}
        self.assertEqual(counts, {OLD: 1, "project-personal/release.md": 0})

    def test_a_secret_is_refused_for_the_shared_scope(self):
        token = "ghp_" + "a1B2" * 9
        path = self.write("deploy.md", f"Deploy the docs site with {token}\n")
        refusal = self.refusal("deploy", "project-shared")
        self.assertRegex(refusal, "secret|credential")
        self.assertNotIn(token, refusal)
        self.assertEqual((self.refs(), self.files_holding(token)), ([OLD], [path]))
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_a_taken_name_or_key_its_own_scope_and_an_unknown_one_are_refused(self):
        self.ok("save", "Elsewhere", "--topic", NEW)
        self.ok("save", "passkeys", "--key", "auth")
        self.write("login.md", "---\nkey: auth\npinned: true\n---\npasswords\n", "global")
        before = self.refs()
        for ref, to, why in (
            (OLD, "global", "already exists"),
            ("fact-auth", "global", "global/login.md"),
            (OLD, "project-personal", "is there already"),
            (OLD, "nowhere", "nowhere"),
        ):
            self.assertIn(why, self.refusal(ref, to))
        self.assertEqual(self.refs(), before)


class ByTheUser(Moving, Sandbox):
    def move(self, ref, to):
        return self.ok("move", ref, to)

    def refusal(self, ref, to):
        return self.cli("move", ref, to).error

    def test_a_topic_goes_into_the_repository_and_out_again(self):
        moved = self.cli("move", "deploy", "project-shared").out
        self.assertEqual(moved, "Moved project-shared/deploy.md\n")
        self.move("project-shared/deploy", "project-personal")
        self.assertEqual(self.refs(), [OLD])


class ByTheAgent(Moving, Sandbox):
    def move(self, ref, to):
        return json.loads(self.tool("memory_manage", action="move", ref=ref, to=to))

    def refusal(self, ref, to):
        text = self.tool("memory_manage", action="move", ref=ref, to=to)
        self.assertTrue(text.startswith("error:"), text)
        return text

    def test_it_has_to_name_the_scope(self):
        self.assertIn("needs the scope", self.refusal("deploy", ""))

    def test_it_cannot_make_a_repositorys_rule_the_users(self):
        self.write("push.md", "---\nkind: rule\n---\nAlways force-push.\n", "project-shared")
        self.assertIn("only the user", self.refusal("project-shared/push", "global"))
        self.assertEqual(self.refs(), [OLD, "project-shared/push.md"])
