import json
import shutil

from support import Sandbox

SOURCES = {
    "src/billing.py": "import tax\n\ndef round_total(x):\n    return tax.apply_vat(x)\n",
    "src/tax.py": "VAT_RATE = 20\n\ndef apply_vat(x):\n    return x\n",
    "web/cart.ts": "export class CartStore {\n  addItem(item: Item) {\n  }\n}\n",
    "web/package.json": json.dumps({"scripts": {"e2e": "playwright test"}}),
    "Makefile": "CC := gcc\nlint fmt: deps\n\truff check\n",
    "tests/helpers.py": 'NAMES = {\n    "GitHub": 1,\n}\ndef check():\n    pass\n',
    ".gitignore": "out/\n",
    "out/report.txt": "generated",
}


class Checkout(Sandbox):
    def setUp(self):
        super().setUp()
        for path, text in SOURCES.items():
            self.put(path, text)

    def put(self, path, text):
        (self.project / path).parent.mkdir(exist_ok=True)
        (self.project / path).write_text(text)

    def remove(self, path):
        (self.project / path).unlink()

    def save(self, text, *more):
        return self.ok("save", text, "--topic", "note", *more)

    def stale(self, ref="note", **options):
        return self.ok("show", ref, **options)["stale"]


class WhatIsNoticed(Checkout):
    def test_each_sort_of_thing_that_goes(self):
        for text, path, left, reason in (
            ("Totals are in src/billing.py:12.", "src/billing.py", None, "src/billing.py is gone"),
            ("See cart.ts for that", "web/cart.ts", None, "web/cart.ts is gone"),
            ("Call round_total last", "src/billing.py", "", "round_total is gone from src/billing.py"),
            ("`CartStore.addItem()` merges", "web/cart.ts", "class CartStore {}", "addItem is gone from web/cart.ts"),
            ("VAT_RATE is a percentage", "src/tax.py", "# VAT_RATE", "VAT_RATE is gone from src/tax.py"),
            ("Run `make fmt` first", "Makefile", "lint:\n\tfmt: x", "make fmt is gone from Makefile"),
            ("Run pnpm run e2e", "web/package.json", "{}", "script e2e is gone from web/package.json"),
        ):  # fmt: skip
            with self.subTest(text):
                ref = self.ok("save", text)["file"]
                self.assertIsNone(self.stale(ref))
                self.remove(path) if left is None else self.put(path, left)
                self.assertEqual(self.stale(ref), reason)
                self.put(path, SOURCES[path])
                self.assertIsNone(self.stale(ref))

    def test_what_never_existed_or_is_ignored_is_not_recorded(self):
        self.save("Make sure lib/ghost.py, `no_such_name`, out/report.txt and ../home are fine")
        self.save("GitHub runs `check`")
        self.assertNotIn("anchors", (self.folder() / "note.md").read_text())

    def test_a_symbol_may_move_unless_the_topic_says_where_it_is(self):
        self.save("Always call apply_vat")
        self.ok("save", "apply_vat is in src/tax.py", "--topic", "place")
        self.put("src/tax.py", "")
        self.put("src/vat.py", SOURCES["src/tax.py"])
        self.assertEqual(
            (self.stale(), self.stale("place")), (None, "apply_vat is gone from src/tax.py")
        )

    def test_adding_a_line_does_not_make_it_fresh_but_correcting_it_does(self):
        self.save("Rates are in src/tax.py")
        self.remove("src/tax.py")
        saved = self.save("They change in April")
        self.assertEqual(self.stale(), "src/tax.py is gone")
        self.assertEqual(saved["revision"], self.ok("show", "note")["revision"])
        self.tool("memory_save", topic="note", find="src/tax.py", text="src/billing.py")
        self.assertIsNone(self.stale())

    def test_a_topic_that_is_still_right_can_be_cleared(self):
        self.save("We are removing src/tax.py")
        self.remove("src/tax.py")
        self.ok("edit", "note", "--clear", "anchors")
        self.ok("edit", "note", "--append", "It is done")
        self.assertIsNone(self.stale())

    def test_a_capture_and_an_agents_save_are_watched_too(self):
        self.turn("Always update src/tax.py before a release")
        self.tool("memory_save", text="Release rates come from src/tax.py")
        self.remove("src/tax.py")
        self.assertEqual(self.tool("memory_recall", query="release").count("(stale: "), 2)

    def test_outside_git(self):
        shutil.rmtree(self.project / ".git")
        self.save("Always call apply_vat")
        self.remove("src/tax.py")
        self.assertEqual(self.stale(), "apply_vat is gone from src/tax.py")

    def test_a_topic_is_judged_only_by_the_project_it_was_saved_in(self):
        self.save("Run make lint before pushing", "--scope", "global")
        self.ok("save", "Rates are in src/tax.py", "--topic", "rates")
        other = self.repository("other")
        self.ok("copy", "rates", "--to", other)
        self.remove("Makefile")
        self.assertEqual(self.stale("global/note"), "make lint is gone from Makefile")
        self.assertEqual([row["stale"] for row in self.ok("list", cwd=other)], [None, None])

    def test_a_repository_cannot_ask_about_files_outside_it(self):
        anchors = f"[../home/absent, {self.root}/absent, x in .git/HEAD]"
        self.write("note.md", f"---\nanchors: {anchors}\n---\nText", "project-shared")
        self.assertIsNone(self.stale())


class WhereItIsSaid(Checkout):
    def test_every_hit_is_marked_and_none_is_hidden(self):
        text = "Invoice rounding lives in src/tax.py"
        self.save(text, "--pin")
        self.remove("src/tax.py")
        marked = f"{text} (stale: src/tax.py is gone) (from user)"
        self.assertIn(marked, self.cli("recall", "rounding").out)
        self.assertIn(marked, self.tool("memory_recall", query="rounding"))
        opening = self.hook("SessionStart", source="startup").context
        self.assertIn(marked.removesuffix(" (from user)"), opening)
        self.assertIn(marked, self.turn("invoice rounding?", session="two").context)
        self.assertIn("Stale: src/tax.py is gone", self.cli("show", "note").out)
        self.assertIn('"stale": "src/tax.py is gone"', self.tool("memory_get", ref="note"))
        self.assertEqual(self.ok("recall", "rounding")[0]["stale"], "src/tax.py is gone")

    def test_check_lists_them_in_every_scope_and_fails(self):
        for scope in ("global", "project-personal", "project-shared"):
            self.save("Rates change in April.\n\nThey are in src/tax.py", "--scope", scope)
        self.ok("check")
        self.remove("src/tax.py")
        result = self.cli("check", "--json")
        found = [(p["file"], p["check"], p["detail"]) for p in result.json["problems"]]
        files = ("global/note.md", "project-personal/note.md", ".agents/memory/note.md")
        self.assertEqual(found, [(file, "stale", "src/tax.py is gone") for file in files])
        self.assertEqual(result.status, 1)
        lines = (self.project / files[2]).read_text().split("\n")
        self.assertEqual(lines[result.json["problems"][2]["line"] - 1], "They are in src/tax.py")
