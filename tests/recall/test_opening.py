"""What a session opens with."""

from support.teaching import Teaching

from muse_memory.search import render

ZONES = "Store timestamps in UTC; the browser converts them to the local time zone."
RULE = "Never force-push to main."
FIX = "Start Postgres with `make db` before the tests."
ERROR = "psycopg.OperationalError: connection to server at localhost failed"


class TheOpening(Teaching):
    def put(self, name, text, **fields):
        header = "".join(f"{key}: {value}\n" for key, value in fields.items())
        self.write(f"{name}.md", f"---\n{header}---\n{text}\n")

    def put_notes(self, count):
        """Returns their texts, by title."""
        notes = {
            f"Pier {n} depth": f"Ships that draw over {n} feet wait for high water off pier {n}."
            for n in range(count)
        }
        for number, (title, text) in enumerate(notes.items()):
            self.put(f"pier-{number}", text, title=title, source="reflection")
        return notes

    def learn_a_mistake_that_recurs(self):
        for session in ("one", "two"):
            self.says("run the tests", session)
            self.fails("pytest", ERROR, session)
            self.passes("make db && pytest", session=session)
            self.replies(session=session)
        self.reflects({"text": FIX, "kind": "fix", "because": ERROR})

    def test_it_has_pins_then_rules_then_the_other_notes(self):
        self.ok("save", "The cache is Redis")
        self.ok("save", "Squash on merge", "--kind", "rule", "--importance", "2")
        self.ok("save", "Never force push", "--kind", "rule", "--importance", "4")
        self.ok("save", "Always freeze staging", "--pin")
        self.ok("save", "Always sign tags", "--pin", "--scope", "project-shared")
        rules = ["Always freeze staging", "Never force push", "Squash on merge"]
        team, notes = ["Always sign tags (from shared)"], ["The cache is Redis"]
        said = self.opens()
        self.assertEqual((said.lines, said.files, said.titles), (rules + team + notes, [], []))

    def test_a_rule_is_told_whole_and_never_by_its_description_alone(self):
        steps = " ".join(f"Check gauge {n} before you open the lock." for n in range(25))
        self.put("locks", steps, kind="rule", description="How to work the locks")
        self.put("push", RULE, kind="rule", description="About pushing")
        self.put_notes(200)
        rules = self.opens().context.partition(render.NOTES)[0]
        for part in (render.RULES, steps, RULE):
            self.assertIn(part, rules)

    def test_a_note_is_told_by_its_text_or_only_named(self):
        self.put("zones", ZONES, title="Zones", description="About clocks")
        self.put("handbook", "Ropes are coiled. " * 200, title="Deck", description="About ropes")
        said = self.opens()
        self.assertEqual((len(said.lines), said.titles), (1, ["Deck"]))
        self.assertIn(ZONES, said.lines[0])

    def test_mistakes_that_recur_come_after_the_rules_and_before_other_notes(self):
        self.learn_a_mistake_that_recurs()
        self.ok("save", RULE)
        self.put_notes(200)
        self.put("zones", ZONES, importance=4, source="reflection")
        self.assertEqual(
            self.opens().context.split("\n")[1:7],
            [render.RULES, f"- {RULE}", render.MISTAKES, f"- {FIX}", render.NOTES, f"- {ZONES}"],
        )

    def test_a_fact_comes_first_and_draws_no_other_note_ahead_of_the_rules(self):
        self.learn_a_mistake_that_recurs()
        self.ok("save", RULE)
        self.ok("save", "passkeys only", "--key", "auth")
        self.put_notes(200)
        said = self.opens()
        self.assertEqual(said.lines[:3], ["auth: passkeys only", RULE, FIX])
        self.assertLessEqual(len(said.context), 6000)

    def test_notes_that_fit_are_all_told(self):
        notes, said = self.put_notes(60), self.opens()
        self.assertEqual((sorted(said.lines), said.titles), (sorted(notes.values()), []))
        self.assertNotIn("not shown", said.context)

    def test_of_two_hundred_notes_each_is_told_named_or_counted_within_the_budget(self):
        self.learn_a_mistake_that_recurs()
        self.ok("save", RULE)
        self.ok("save", "Always sign tags", "--scope", "project-shared")
        notes, said = self.put_notes(200), self.opens()
        self.assertTrue(5500 < len(said.context) <= 6000, len(said.context))
        told, named = set(said.lines[3:]), {notes[title] for title in said.titles}
        self.assertLessEqual(told, set(notes.values()))
        self.assertEqual((len(told) > 60, len(named) > 20, told & named), (True, True, set()))
        self.assertIn(f"({200 - len(told) - len(named)} more not shown", said.context)

    def test_notes_whose_titles_take_up_the_room_still_leave_some_for_the_rest(self):
        for n in range(70):
            self.put(
                f"buoy-{n}",
                f"It is checked on day {n} of the year, from the launch.",
                title=f"The light and bell of channel buoy {n}",
            )
        self.assertTrue(self.opens().titles)

    def test_a_note_that_was_only_named_still_comes_with_a_prompt(self):
        self.put_notes(100)
        self.put("zones", ZONES, importance=1)
        self.assertNotIn(ZONES, self.opens("one").context)
        self.assertEqual(self.says("which time zone are timestamps in?").files, ["zones.md"])

    def test_what_it_gave_whole_is_not_repeated_by_a_prompt(self):
        self.ok("save", ZONES, "--pin")
        self.ok("save", "The session cache is Redis")
        self.assertEqual(self.opens("one").lines, [ZONES, "The session cache is Redis"])
        for prompt in ("which time zone are timestamps stored in?", "what is the session cache?"):
            self.assertEqual(self.says(prompt).raw, b"")

    def test_keywords_are_searched_but_never_shown(self):
        self.put("zones", ZONES, keywords="[daylight, savings]")
        self.put("push", RULE, kind="rule", keywords="[rewrite, history]")
        for shown in (
            self.opens().context,
            self.says("what about daylight savings?").context,
            self.cli("recall", "daylight").out,
            self.tool("memory_recall", query="daylight"),
        ):
            self.assertIn(ZONES, shown)
            self.assertNotRegex(shown, "daylight|savings|rewrite|keywords")

    def test_many_pins_give_whole_entries_within_every_hosts_limit(self):
        self.configure(session_start_max_chars=50_000)
        folder = self.write("0.md", "").parent
        for number in range(300):
            text = f"---\npinned: true\n---\n# 规则{number}\n\n{'部署前必须运行全部测试' * 8}完"
            (folder / f"{number}.md").write_bytes(text.encode())
        said = self.hook("SessionStart", source="startup")
        self.assertLess(len(said.raw), 10_000)
        self.assertEqual({line[-1] for line in said.lines}, {"完"})
        self.assertIn(f"({300 - len(said.lines) - len(said.titles)} more not shown", said.context)
