"""A lesson that Claude Code's auto memory has too is told once."""

import json
import re

from support.teaching import Teaching, in_turn

LESSON = "Run the migrations with `make migrate`, never with alembic directly"
OURS = "Run migrations with `make migrate`, never alembic directly, because it loads the env."


def write_auto_memory(test, line=LESSON, text=LESSON):
    folder = test.home / ".claude/projects" / re.sub(r"\W|_", "-", str(test.project)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text(f"- [Schema changes](schema.md) — {line}\n")
    front = "---\nname: Schema changes\ndescription: How to change the schema\ntype: feedback\n---"
    (folder / "schema.md").write_text(f"{front}\n\n{text}.\n\n**Why:** the user asked.\n")
    return folder


class Twins(Teaching):
    def follow(self, *line_and_text):
        self.ok("import", write_auto_memory(self, *line_and_text), "--from", "claude", "--follow")

    def told(self, host):
        opening = self.send(host, "SessionStart", session_id=host).context
        prompt = "How do I run the migrations, with alembic or make migrate?"
        return opening + self.send(host, "UserPromptSubmit", prompt=prompt, session_id=host).context

    def times(self):
        return [self.told(host).count("alembic") for host in ("claude-code", "codex")]

    @in_turn((True, False), (False, True), (True, True))
    def test_claude_has_it_from_its_own_memory_and_codex_once_from_ours(self, follows, learns):
        (self.follow if follows else lambda: write_auto_memory(self))()
        if learns:
            self.ok("save", OURS, "--kind", "rule")
        self.assertEqual(self.times(), [0, 1])

    def test_a_rule_does_not_give_way_to_a_mere_note(self):
        self.follow()
        self.ok("save", OURS, "--kind", "fix")
        told = self.told("codex")
        self.assertEqual((told.count("alembic"), LESSON in told), (1, True))

    def test_claude_is_told_what_its_own_line_only_points_to(self):
        self.follow("how to change it")
        self.ok("save", OURS, "--kind", "rule")
        self.assertEqual(self.times(), [1, 1])

    def test_claude_is_told_when_its_auto_memory_is_off(self):
        self.follow()
        (self.home / ".claude/settings.json").write_text(json.dumps({"autoMemoryEnabled": False}))
        self.assertEqual(self.times(), [1, 1])

    @in_turn(
        ("Use pnpm, never npm", "Use npm, never pnpm"),
        ("Never squash the commits of a release", "Always squash the commits of a release"),
        ("Prefer tabs over spaces", "Prefer spaces over tabs"),
        ("Staging listens on port 8080", "Staging listens on port 9090"),
        (
            "Run ruff on the changed files before pushing",
            "Run mypy on the changed files before pushing",
        ),
    )
    def test_a_lesson_that_differs_is_still_told(self, theirs, ours):
        self.follow(theirs, theirs)
        self.ok("save", ours, "--kind", "rule")
        self.assertIn(ours, self.told("claude-code"))
        self.assertIn(theirs, self.told("codex"))

    def test_reflection_is_shown_twins_in_other_words_once_and_merges_them(self):
        self.follow()
        self.ok("save", "Alembic must go through `make migrate`.", "--topic", "mine")
        self.says("/memorize")
        brief = self.brief()
        self.assertRegex(brief, r"<twins>\nCopy: schema.*alembic.*\nOther: mine \(user\)")
        said = self.reflects({"archive": "schema"}, {"archive": "mine"}, brief=brief)
        self.assertIn("2. refused", said)
        self.replies()
        self.assertEqual((self.topics(), self.proposals()), (["mine.md"], []))
        self.says("/memorize")
        self.assertNotIn("<twins>", self.brief())

    def test_a_copy_that_the_user_has_edited_is_not_archived_unasked(self):
        self.follow()
        self.ok("save", "Except on staging.", "--topic", "schema")
        self.ok("save", OURS, "--topic", "mine")
        self.says("/memorize")
        self.assertIn("waits for the user", self.reflects({"archive": "schema"}))
