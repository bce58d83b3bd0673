import json
import os
from unittest import mock

from support import Sandbox

from muse_memory.store.scope import Scope
from muse_memory.topics import links
from muse_memory.workspace.scopes import BY_USER, Caller, Workspace

SHARED, MINE = "project-shared", "project-personal/"
NOTES = "ops/Release Notes.md"
TO_NOTES = (
    "[[Release Notes]]",
    "[[release-notes|the notes]]",
    "[[RELEASE_NOTES.md]]",
    "[[ops/Release Notes#Steps|steps]]",
    "![[Release Notes#^a1b2]]",
    "| a | [[Release Notes\\|label]] |",
    "[[project-personal/ops/release-notes]]",
    "[[What shipped]]",
    "[[changelog]]",
    "[notes](ops/Release%20Notes.md)",
    '[`notes`](./ops/Release%20Notes.md#steps "Title")',
    "[notes](<ops/Release Notes.md#Next steps>)",
    "[notes](ops/release-notes)",
    "[notes][1]\n\n[1]: ops/release-notes.md",
    "- one\n\n    more in [[Release Notes]]",
    "A stray ` and [[Release Notes]]",
    '---\nrelated: "[[Release Notes]]"\n---\nText',
)
NO_LINKS = (
    "`[[Release Notes]]` and ``a ` [[gone]]``",
    "```sh\n[[Release Notes]]\n```",
    "````\n```\n[[gone]]\n```\n````",
    "- step\n  ~~~\n  [x](gone.md)\n  ~~~",
    "Text\n\n    [[gone]]",
    "if [[ -f $x ]]; then [[1, 2]] or [[:alpha:]]",
    "\\[[gone]] [[#Heading]] ![[chart.png]] [up](#top) rows[i](j)",
    "[site](https://example.invalid/a.md) [guide](GUIDE.md) [far](../../docs/a.md)",
)


class Linked(Sandbox):
    def links(self, ref):
        shown = self.ok("show", ref)
        return shown["links"], shown["broken_links"]

    def text(self, name, scope="project-personal"):
        return (self.folder(scope) / name).read_bytes().decode()


class Resolving(Linked):
    def setUp(self):
        super().setUp()
        self.write(NOTES, "---\ntitle: What shipped\naliases: [Changelog]\n---\nText\n")

    def test_every_form_finds_its_topic_and_follows_a_rename(self):
        names = [f"from-{number:02}.md" for number in range(len(TO_NOTES))]
        for name, text in zip(names, TO_NOTES):
            self.write(name, text)
        self.assertEqual(self.ok("show", NOTES)["backlinks"], [MINE + name for name in names])
        self.ok("rename", NOTES, "news/latest")
        for name, text in zip(names, TO_NOTES):
            self.assertEqual(self.links(name), ([f"{MINE}news/latest.md"], []), text)

    def test_code_and_other_things_are_not_links(self):
        (self.project / "GUIDE.md").touch()
        for text in NO_LINKS:
            self.write("a.md", text)
            self.assertEqual(self.links("a"), ([], []), text)

    def test_a_name_is_found_as_it_was_given_to_save(self):
        saved = self.ok("save", "Blue, then green", "--topic", "运维/部署")["file"]
        self.write("a.md", "[[运维/部署]]")
        self.assertEqual(self.links("a"), ([saved], []))

    def test_the_nearest_namesake_wins(self):
        for name in ("api/setup.md", "web/setup.md"):
            self.write(name, "Text")
        self.write("setup.md", "Text", "global")
        self.write("web/a.md", "[[setup]] [api](../api/setup.md) [[global/setup]]")
        expected = [f"{MINE}web/setup.md", f"{MINE}api/setup.md", "global/setup.md"]
        self.assertEqual(self.links("web/a"), (expected, []))

    def test_a_shared_topic_cannot_lean_on_a_personal_one(self):
        self.write("team.md", "[[Release Notes]] [[project-personal/ops/Release Notes]]", SHARED)
        self.write("mine.md", "[[team]]")
        shown = self.ok("show", "team")
        self.assertEqual((shown["links"], shown["backlinks"]), ([], [f"{MINE}mine.md"]))

    def test_people_and_agents_are_shown_both_directions(self):
        self.write("a.md", "[[Release Notes]] [[gone]] [[a]]")
        self.assertIn(f"\nLinks: {MINE}{NOTES}\nBroken links: gone\n", self.cli("show", "a").out)
        self.assertIn(f'"backlinks": ["{MINE}a.md"]', self.tool("memory_get", ref=NOTES))

    def test_the_graph_comes_from_the_index(self):
        self.write("a.md", "[[Release Notes]] [[changelog]] [[gone]]")
        self.ok("list")
        with (
            Workspace(str(self.project), Caller(BY_USER)) as ws,
            mock.patch.object(Scope, "read") as read,
        ):
            graph = links.graph(ws)
        read.assert_not_called()
        self.assertEqual(graph, [[f"{MINE}a.md", MINE + NOTES]])


class Renaming(Linked):
    def test_only_the_names_change_and_one_undo_puts_all_back(self):
        self.write("deploy.md", "See [the hosts](hosts.md) and [[deploy#Top]].\n")
        self.write("hosts.md", "Text\n")
        old = "[[deploy|how]] `[[deploy]]` [[deploy-old]]\r\n[d](./deploy.md#go)\n"
        self.write("a.md", old)
        result = json.loads(self.tool("memory_manage", action="rename", ref="deploy", to="ops/go"))
        self.assertEqual(result["relinked"], [f"{MINE}a.md", f"{MINE}ops/go.md"])
        self.assertEqual(
            (self.text("a.md"), self.text("ops/go.md")),
            (
                "[[ops/go|how]] `[[deploy]]` [[deploy-old]]\r\n[d](./ops/go.md#go)\n",
                "See [the hosts](../hosts.md) and [[ops/go#Top]].\n",
            ),
        )
        self.ok("undo")
        self.assertEqual(
            (self.text("a.md"), self.topics()), (old, ["a.md", "deploy.md", "hosts.md"])
        )

    def test_a_new_name_does_not_capture_links_to_another_topic(self):
        self.write("style.md", "Text", "global")
        self.write("draft.md", "Text")
        self.write("a.md", "[[style]]")
        self.ok("rename", "draft", "style")
        self.assertEqual(self.text("a.md"), "[[global/style]]")

    def test_links_from_other_scopes_and_the_archive_follow(self):
        self.write("team.md", "Text", SHARED)
        path = self.write(".archive/old.md", "[[team]]".encode("utf-8-sig"))
        self.assertIn("+[[crew]]", self.ok("rename", f"{SHARED}/team", "crew", "--dry-run")["diff"])
        self.ok("rename", f"{SHARED}/team", "crew")
        self.assertEqual(path.read_bytes(), "[[crew]]".encode("utf-8-sig"))


class Checking(Linked):
    def test_broken_links_are_reported_with_their_line_in_every_scope(self):
        self.write("a.md", "[[b]] [[c]]\n\n[x](gone.md)\n")
        self.write("b.md", "Text")
        self.write("c.md", "Text")
        self.write("team.md", "[[a]]", SHARED)
        self.ok("archive", "b")
        self.ok("forget", "c")
        result = self.cli("check")
        mine = "which is no topic; correct the link, or save that topic"
        self.assertEqual(
            (result.status, result.out.splitlines()),
            (
                1,
                [
                    f"{MINE}a.md:1: broken-link: it links to 'c', {mine}",
                    f"{MINE}a.md:3: broken-link: it links to 'gone.md', {mine}",
                    ".agents/memory/team.md:1: broken-link: it links to 'a', which is no shared "
                    "topic; correct the link, or share that topic",
                    "3 problems.",
                ],
            ),
        )
        self.assertEqual(len(self.cli("--scopes", SHARED, "check", "--json").json["problems"]), 1)

    def test_a_topic_with_many_broken_links_says_where_the_rest_are(self):
        self.write("a.md", " ".join(f"[[gone-{number}]]" for number in range(23)))
        self.assertIn(f"for 3 more, see: muse-memory show {MINE}a.md", self.cli("check").out)
        self.assertIn("gone-22", self.cli("show", "a").out.splitlines()[-1])

    def test_it_writes_no_index_and_works_outside_git(self):
        (self.project / ".agents/memory").mkdir(parents=True)
        (self.project / ".agents/memory/a.md").write_text("[[gone]]")
        self.assertEqual((self.cli("check").status, os.listdir(self.home)), (1, []))
        self.ok("save", "See [[gone]]", "--topic", "a", cwd=self.home)
        self.assertIn("'gone'", self.cli("check", cwd=self.home).out)
