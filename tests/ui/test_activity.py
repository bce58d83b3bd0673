"""Activity and the search of past turns, in Chromium."""

import re
import time

from support.browser import InBrowser
from support.teaching import HOST, Teaching

from muse_memory.store import database

LESSONS = {
    "Why is the build slow?": "The build cache lives in .turbo and must be kept.",
    "Why does login fail locally?": "Local login needs the mock identity server on port 9000.",
    "Where do invoices go?": "Invoices are written to the ledger bucket nightly.",
}


class Activity(InBrowser, Teaching):
    def turn_of(self, prompt):
        return self.page.locator(".visit .turn", has=self.page.locator(".asked", has_text=prompt))

    def saves_in_three_sessions(self):
        for number, (prompt, lesson) in enumerate(LESSONS.items()):
            self.opens(f"s{number}")
            self.says(prompt, f"s{number}")
            self.tool("memory_save", client=HOST, text=lesson, topic=f"lesson-{number}")
            self.replies("I have noted it.", f"s{number}")

    def test_what_the_agent_saves_is_under_its_own_turn_and_follows_a_rename(self):
        self.saves_in_three_sessions()
        self.ok("rename", "lesson-0", "cache")
        self.ok("save", "Lunch is at noon.", "--topic", "lesson-0")
        self.visit("activity")
        self.page.locator(".visit > summary").last.click()
        for number, prompt in enumerate(LESSONS):
            self.expect(self.turn_of(prompt)).to_contain_text(f"noted it.LearnedLesson {number}")
        self.sees(".visit:has-text('Outside a session')", "Saved by you")
        self.turn_of("build slow").get_by_role("link").click()
        self.sees(".topic .place", "cache.md")

    def test_with_no_session_log_a_save_is_still_under_its_session(self):
        self.configure(session_log_days=0)
        self.saves_in_three_sessions()
        self.visit("activity")
        self.sees(".visit", [f"LearnedLesson {number}" for number in (2, 1, 0)])

    def test_a_reflection_is_under_the_turns_that_taught_it_as_a_diff_that_can_be_undone(self):
        self.teaches("No, put the fixtures in testdata", session="one")
        self.teaches("Wrong, invoices are rounded half to even", session="two")
        self.says("/memorize", "three")
        self.reflects(
            {"text": "Fixtures go in testdata.", "because": "put the fixtures in testdata"},
            {
                "text": "Invoices round half to even.",
                "because": "invoices are rounded half to even",
            },
        )
        self.replies(session="three")
        self.visit("activity")
        self.expect(self.turn_of("Wrong, invoices")).to_contain_text("ReflectedInvoices round")
        self.sees(".tiles", "Learned2 topics")
        self.turn_of("put the fixtures").get_by_text("What changed").click()
        self.sees(".diff ins", ["Fixtures go in testdata.", "Invoices round half to even."])
        self.click("Undo all of this")
        self.expect(self.turn_of("put the fixtures")).to_contain_text("Undone")
        self.sees(".tiles", "Learned0 topics")
        self.assertEqual(self.topics(), [])

    def test_an_import_is_shown_and_counted_until_it_is_undone(self):
        (notes := self.root / "notes").mkdir()
        for name in ("Billing", "Shipping"):
            (notes / f"{name}.md").write_text(f"# {name}\n\nHow {name} works.\n")
        self.ok("import", notes)
        self.visit("activity")
        self.sees(".tiles", "Imported2 topics")
        self.sees(".visit li", "ImportedBillingShipping")
        self.ok("undo")
        self.come_back()
        self.sees(".visit li", "Undone")
        self.expect(self.page.locator(".tiles")).not_to_contain_text("Imported")

    def test_every_session_of_the_week_can_be_reached(self):
        for number in range(61):
            self.says(f"Look at part {number}", f"s{number}")
        self.visit("activity")
        self.sees(".tiles", "Sessions61")
        self.click("Show more (31 sessions left)")
        self.click("Show more (1 session left)")
        self.sees(".visit:last-of-type", "Look at part 0")

    def test_past_turns_are_found_by_words_and_dates(self):
        then = time.time() - 20 * 86_400
        day = time.strftime("%Y-%m-%d", time.gmtime(then))
        self.teaches("Why does the webhook time out?", "The proxy cuts it at 5 s.", "old")
        database.write("UPDATE turns SET time = ?", then)
        self.teaches("Add a retry to the webhook", "It retries three times.", "new")
        self.teaches("Rename the button", "Renamed.", "new")
        self.visit("browse")
        self.control("Search").fill("webhook")
        self.page.get_by_text("2 past turns").click()
        self.sees(
            ".past .turn:has-text('time out')",
            re.compile(f"^{day} .*Claude CodeWhy does.*cuts it at 5 s.claude --resume old$"),
        )
        self.click("Narrow by date", "link")
        found = self.page.locator("[aria-label='Past turns'] .asked")
        self.expect(found).to_have_count(2)
        self.control("To").fill(day)
        self.expect(found).to_have_text(["Why does the webhook time out?"])
        self.control("To").fill("")
        self.expect(found).to_have_count(2)
        self.control("Search past turns").fill(day)
        self.expect(found).to_have_text(["Why does the webhook time out?"])
        self.control("Search past turns").fill("zebra")
        self.sees("main", "No past turn matches")
