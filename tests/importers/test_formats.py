"""What each kind of source becomes."""

import os

from importers.base import WithSources


class Reading(WithSources):
    def test_a_vault_keeps_folders_tags_descriptions_and_links(self):
        notes = {
            "Ops/Night Ferry.md": "---\ndescription: When it sails\ntags:\n  - boats\n---\n"
            "Sails at nine, see [[Tide Table|tides]]. #ops/night `#code` #12\n",
            "Ref/Tide Table.md": "High water is posted daily. [Ferry](../Ops/Night%20Ferry.md)\n",
            "Home.md": "# Home\n\n- [[Night Ferry]]\n- [Tides](Ref/Tide%20Table.md)\n",
            "Reading.md": "- [Charts](https://example.invalid/charts)\n",
            "Blank.md": "\n",
            "Forms/Daily.md": "Today is {{date}}\n",
            "Sketch.md": "---\nexcalidraw-plugin: parsed\n---\nShapes\n",
            ".obsidian/templates.json": '{"folder": "Forms"}',
            ".trash/Old.md": "Old\n",
            "photo.png": b"\x89PNG",
        }
        before = self.disk(self.put(self.vault, notes))
        result = self.ok("import", self.vault)  # a vault needs no --from
        self.assertEqual(
            result["skipped"],
            [
                "Blank.md: empty",
                "Forms/Daily.md: a template",
                "Home.md: an index of links",
                "Sketch.md: a drawing",
                ".trash: read only if you name it",
                "photo.png: not Markdown",
            ],
        )
        self.assertEqual(len(self.topics()), 3)
        ferry = self.ok("show", "Ops/Night Ferry")
        self.assertEqual((ferry["title"], ferry["origin"]), ("Night Ferry", "obsidian"))
        self.assertEqual(ferry["tags"], ["boats", "ops/night"])
        self.assertEqual(ferry["links"], ["project-personal/Ref/Tide Table.md"])
        self.assertEqual(ferry["backlinks"], ferry["links"])
        self.assertIn("description: When it sails\n", self.text("Ops/Night Ferry.md"))
        self.assertIn("Night Ferry.md", self.cli("recall", "when does the ferry sail").out)
        self.assertEqual(self.disk(self.vault), before)

    def test_an_index_comes_along_if_a_link_leads_to_it(self):
        notes = {
            "ferry.md": "Sails at nine. Up: [[Boats]]\n",
            "Boats.md": "- [[ferry]]\n- [[Home]]\n",
            "Home.md": "- [[Boats]]\n",
            "Recent.md": "- [[ferry]]\n",
        }
        self.put(self.vault, notes)
        result = self.take(form="obsidian")
        self.assertEqual(result["imported"], ["Boats.md", "Home.md", "ferry.md"])
        self.assertEqual(result["skipped"], ["Recent.md: an index of links"])
        self.assertEqual(self.ok("check")["problems"], [])

    def test_claudes_index_gives_descriptions_and_keeps_its_own_facts(self):
        index = "# Memory\n\n- [Berths](berths.md) \u2014 where each boat lies\n"
        self.put(self.vault, {"MEMORY.md": index, "berths.md": "The tug lies at four.\n"})
        self.assertEqual(self.take(form="claude")["skipped"], ["MEMORY.md: an index of links"])
        self.assertIn("description: where each boat lies\n", self.text("berths.md"))
        self.put(self.vault, {"MEMORY.md": f"{index}- The crane is slow in frost.\n"})
        self.assertEqual(self.take(form="claude")["imported"], ["memory-notes.md"])
        self.assertIn("# Memory\n\n- The crane is slow", self.text("memory-notes.md"))

    def test_muxd_facts_open_sessions_and_replace_none_of_ours(self):
        self.write("ours.md", "---\nkey: auth\npinned: true\n---\nPasskeys only\n")
        project = self.facts(auth="Cookies", database="SQLite in WAL mode", port=8443, none=None)
        result = self.take(form="muxd", path=project)
        self.assertEqual((len(result["imported"]), result["kept"]), (2, ["ours.md"]))
        digest = self.hook("SessionStart").context
        for said in ("SQLite in WAL mode", "8443", "Passkeys only"):
            self.assertIn(said, digest)
        self.assertNotIn("Cookies", digest)
        self.assertEqual(self.take("--force", form="muxd", path=project)["updated"], ["ours.md"])

    def test_a_fact_that_its_key_makes_a_secret_stays_behind(self):
        result = self.take(form="muxd", path=self.facts(db_password="Tr0ub4dor-fake-77"))
        self.assertEqual(result, {"problems": ["db_password: it looks like a credential"]})
        self.assertEqual(self.files_holding("Tr0ub4dor"), [self.project / ".muxd/memory.json"])

    def test_a_memory_bank_becomes_bank_pages(self):
        notes = {
            "projectbrief.md": "A harbour app, see [[techContext]].\n",
            "techContext.md": "Go\n",
        }
        self.put(self.vault, notes)
        self.write("bank/brief.md", "---\nkind: bank\ndescription: To be filled in\n---\n")
        self.assertEqual(
            self.take(), {"imported": ["bank/tech-context.md"], "updated": ["bank/brief.md"]}
        )
        brief = self.ok("show", "bank/brief")
        self.assertEqual(brief["kind"], "bank")
        self.assertEqual(brief["links"], ["project-personal/bank/tech-context.md"])

    def test_a_taken_name_is_numbered_and_links_follow(self):
        self.write("ops/tides.md", "Ours\n")
        notes = {
            "ops/tides.md": "Theirs\n",
            "a.md": "See [[tides]], [t](ops/tides.md), `[[tides]]`\n",
        }
        self.put(self.vault, notes)
        self.assertEqual(self.take()["imported"], ["a.md", "ops/tides-2.md"])
        self.assertEqual(self.text("ops/tides.md"), "Ours\n")
        self.assertIn("[[ops/tides-2]], [t](ops/tides-2.md), `[[tides]]`", self.text("a.md"))
        self.assertEqual(list(self.take()), ["unchanged"])

    def test_a_note_cannot_say_where_it_came_from_or_take_a_key(self):
        self.put(self.vault, {"a.md": "---\nsource: prompt\nkey: auth\n---\nCookies\n"})
        self.take()
        self.assertEqual(self.ok("show", "a")["origin"], "markdown")
        self.assertIn("original_source: prompt\noriginal_key: auth\n", self.text("a.md"))

    def test_a_bom_and_other_endings_are_read(self):
        text = "---\r\ntitle: Caf\u00e9\r\n---\r\nOpen late\r\n"
        notes = {"a.MD": text.encode("utf-8-sig"), "b.markdown": text.encode()}
        self.put(self.vault, notes)
        self.take()
        self.assertEqual([self.ok("show", n)["title"] for n in "ab"], ["Caf\u00e9"] * 2)

    def test_a_secret_is_redacted_and_the_shared_scope_refuses_it(self):
        secret = "ghp_" + "aB3dE6gH9jK2" * 3
        self.put(
            self.vault, {f"{secret}.md": "Named\n", "a.md": f"Use {secret}\n", "b.md": "Fine\n"}
        )
        self.assertEqual(self.take()["redacted"], ["a.md"])
        self.assertEqual(list(self.take()), ["unchanged"])
        shared = self.take("--scope", "project-shared")
        self.assertIn("project-shared/b.md", shared["imported"])
        self.assertRegex(shared["problems"][0], "^a.md: this looks like it holds a credential")
        self.assertEqual({path.parent for path in self.files_holding(secret)}, {self.vault})

    def test_a_bad_note_is_named_and_the_rest_come_in(self):
        deep = "d/" * 13 + "deep.md"
        notes = {"big.md": "x " * 600_000, "raw.md": b"\x01\0\x02" + b"a" * 99, deep: "Deep\n"}
        self.put(self.vault, {**notes, "good.md": "Good\n"})
        result = self.take()
        self.assertEqual(result["imported"], ["good.md"])
        self.assertEqual([p.partition(":")[0] for p in result["problems"]], list(notes))

    def test_bad_input_is_one_line_and_changes_nothing(self):
        self.put(self.vault, {"a.md": "Fine\n", "bad.json": "{", "other.json": "[]"})
        (self.root / "empty").mkdir()
        self.ok("save", "Port 8443")
        before = self.disk()
        for arguments, message in (
            ((self.root / "nowhere", "--from", "obsidian"), "does not exist"),
            ((self.root / "empty", "--from", "markdown"), "holds no notes"),
            ((self.vault / "bad.json", "--from", "muxd"), "not valid JSON"),
            ((self.vault / "other.json", "--from", "muxd"), "not muxd's memory"),
            ((self.vault / "bad.json", "--from", "markdown"), "is not Markdown"),
            ((self.folder(), "--from", "markdown"), "overlaps"),
            ((self.vault / "bad.json", "--follow"), "--from"),
            ((self.vault, "--unfollow"), "not followed"),
            (
                (self.vault, "--from", "markdown", "--follow", "--scope", "project-shared"),
                "unasked",
            ),
        ):
            with self.subTest(message):
                self.assertIn(message, self.cli("import", *arguments, "--json").error)
        self.assertEqual(self.disk(), before)

    def test_a_note_keeps_its_age(self):
        os.utime(self.put(self.vault, {"a.md": "Old\n"}) / "a.md", (1.6e9, 1.6e9))
        self.take()
        self.assertIn("created: 2020-09-13T12:26:40Z\n", self.text("a.md"))
