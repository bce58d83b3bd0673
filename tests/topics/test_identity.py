"""A topic keeps its own history and links, whatever happens to its name."""

from support import Sandbox
from support.teaching import in_turn

from muse_memory.store.names import ascii_slug


class Identity(Sandbox):
    def setUp(self):
        super().setUp()
        self.other = self.repository("other")

    def tearDown(self):
        self.assertEqual(self.errors_logged(), "")

    def save(self, name, text, *more, cwd=None):
        self.ok("save", text, "--topic", name, *more, cwd=cwd)

    def past(self, ref):
        """The names of the vessels that any of its versions mentions."""
        numbers = [version["version"] for version in self.ok("history", ref)["versions"]]
        diffs = "".join(self.ok("diff", ref, numbers[0], n)["diff"] for n in numbers[1:])
        text = diffs + self.ok("show", ref)["text"]
        return [name for name in ("ferry", "tug") if f"The {name}" in text]

    def linked(self, ref, cwd=None):
        """The text of each topic that it links to."""
        refs = self.ok("show", ref, cwd=cwd)["links"]
        return "".join(self.ok("show", each, cwd=cwd)["text"] for each in refs)

    @in_turn("archive", "forget")
    def test_a_rename_onto_a_shelved_name_is_undone(self, verb):
        self.save("a", "The ferry leaves at nine")
        self.save("b", "The tug leaves at ten")
        self.save("index", "See [[a]]")
        self.ok(verb, "b")
        self.ok("rename", "a", "b")
        self.assertEqual(self.past("project-personal/b.md"), ["ferry"])
        self.ok("undo")
        self.ok("restore", "b")
        self.assertEqual((self.past("a"), self.past("b")), (["ferry"], ["tug"]))
        self.assertIn("ferry", self.linked("index"))
        for name, vessel in (("a", "ferry"), ("b", "tug")):
            self.save(name, "It is late today")
            self.ok("revert", name, 1)
            self.assertIn(vessel, self.ok("show", name)["text"])

    @in_turn("archive", "forget")
    def test_a_topic_is_shared_onto_a_shelved_name(self, verb):
        self.save("a", "The tug leaves at ten", "--scope", "project-shared")
        self.ok(verb, "project-shared/a")
        self.save("a", "The ferry leaves at nine")
        self.ok("share", "project-personal/a")
        self.assertEqual(self.past("project-shared/a.md"), ["ferry"])
        self.ok("undo")
        self.ok("restore", "project-shared/a")
        self.assertEqual(self.past("project-personal/a.md"), ["ferry"])
        self.assertEqual(self.past("project-shared/a.md"), ["tug"])

    @in_turn(("archive", "a"), ("forget", "a"), ("rename", "a", "a-2"))
    def test_a_name_is_used_again_while_links_point_to_the_old_topic(self, verb, *names):
        self.save("a", "The ferry leaves at nine")
        self.save("index", "See [[a]]")
        self.ok(verb, *names)
        self.save("a", "The tug leaves at ten")
        if verb != "rename":
            self.ok("restore", "a-2")
        self.assertEqual((self.past("a"), self.past("a-2")), (["tug"], ["ferry"]))
        self.assertIn("ferry", self.linked("index"))

    def test_a_global_topic_is_renamed_for_every_project(self):
        self.save("a", "The ferry leaves at nine", "--scope", "global")
        for place in (self.project, self.other):
            self.save("index", "See [[a]]", cwd=place)
        for command, name in ((("rename", "global/a", "b"), "b"), (("undo",), "a")):
            self.ok(*command)
            for place in (self.project, self.other):
                self.assertIn(f"[[{name}]]", self.ok("show", "index", cwd=place)["text"])
                self.assertIn("ferry", self.linked("index", place))
                self.assertEqual(self.ok("history", name, cwd=place)["versions"][0]["verb"], "save")

    def test_history_follows_a_rename_even_if_the_database_is_lost(self):
        self.save("a", "The ferry leaves at nine")
        self.ok("rename", "a", "b")
        self.save("a", "The tug leaves at ten")
        (self.state / "state.db").write_text("not a database, " * 500)
        self.save("b", "It is late today")
        self.assertEqual((self.past("a"), self.past("b")), (["tug"], ["ferry"]))
        self.assertEqual(self.ok("history", "b")["versions"][0]["file"], "project-personal/a.md")


class Names(Sandbox):
    def test_signs_and_scripts_keep_names_apart_and_readable(self):
        names = (
            ".env",
            "env",
            "A*",
            "A",
            "_config",
            "config",
            "save!",
            "save",
            "デプロイ手順",
            "हिंदी",
        )
        for number, name in enumerate(names):
            self.ok("save", f"Note number {number}", "--topic", name)
        for number, name in enumerate(names):
            self.assertEqual(self.ok("show", name)["text"], f"- Note number {number}\n")
        self.assertLess(
            {"dot-env.md", "a-star.md", "デプロイ手順.md", "हिंदी.md"}, set(self.topics())
        )
        self.ok("forget", ".env")
        self.assertEqual(self.ok("restore", ".env")["file"], "dot-env.md")

    def test_a_topic_that_the_last_release_named_is_found_and_linked_by_its_name(self):
        for name, file, title in (
            ("C# & .NET", "c-sharp-net.md", "C# & .NET"),
            ("C++/Q&A", "c-plus-plus/q-a.md", "Q&A"),
            ("S&P", "s-p.md", "The index"),
        ):
            self.write(file, f"---\ntitle: {title}\n---\n- Old\n")
            self.assertEqual(self.ok("show", name)["file"], file)
        self.write("env.md", "# Env\n\nSee [[S&P]]\n")
        self.assertEqual(self.ok("show", "env")["links"], ["project-personal/s-p.md"])
        self.assertEqual(self.cli("show", ".env").status, 1)

    def test_a_topic_that_an_earlier_release_named_answers_to_its_name(self):
        for name in ("C#", ".env", "デプロイ"):
            file = self.write(f"{ascii_slug(name)}.md", f"---\ntitle: {name}\n---\n- Old\n").name
            self.assertEqual(self.ok("save", "New", "--topic", name)["action"], "appended")
            self.assertEqual(self.ok("show", name)["file"], file)
        self.ok("save", "Pointers", "--topic", "C")
        self.assertEqual(self.ok("show", "C")["text"], "- Pointers\n")
        self.assertEqual(self.ok("show", "C#")["text"].split(), ["-", "Old", "-", "New"])
