import os
import sqlite3
import time
from unittest import mock

from support import Sandbox, files_named


def days_ago(days):
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() - days * 86_400))


class Searching(Sandbox):
    engine = "fts5"

    def found(self, query, *flags):
        return [hit["file"] for hit in self.ok("recall", *flags, "--", query)]

    def ok(self, *args, **options):
        # `--json` cannot follow `--`.
        result = self.cli("--json", *args, **options)
        self.assertEqual(result.status, 0, result)
        return result.json

    def test_the_expected_engine_answers(self):
        self.write("a.md", "Deploys go through staging.")
        self.assertEqual(
            self.ok("stats")["scopes"]["project-personal"]["index"]["engine"], self.engine
        )

    def test_query_syntax_is_only_text(self):
        self.write("a.md", "Deploys go through staging.")
        for query in (
            "don't",
            "TODO: fix",
            "NOT",
            '"',
            "*",
            "\U0001f680",
            "",
            "a OR (",
            "x" * 9000,
        ):
            with self.subTest(query[:20]):
                self.assertEqual(self.found(query), [])

    def test_identifiers_find_the_notes_that_have_them(self):
        notes = {
            "POL-358": "ticket.md",
            "src/app.py": "entry.md",
            "C++": "native.md",
            "C#": "desk.md",
        }
        for word, name in notes.items():
            self.write(name, f"Mind the oddity in {word} here.")
        self.write("decoy.md", "Mind POL-911, src/cli.py and plain C here.")
        for word, name in notes.items():
            with self.subTest(word):
                self.assertEqual(self.found(word)[0], name)

    def test_words_are_stemmed_and_need_not_all_match(self):
        self.write("db.md", "Each migration is reviewed by hand.")
        self.assertEqual(self.found("how do we run the migrations"), ["db.md"])

    def test_other_scripts_accents_and_identifier_styles_match(self):
        notes = [
            "我们的部署方案",
            "重跑pytest后通过",
            "The café opens late",
            "See RetryPolicy",
            "See retry_policy",
        ]
        for number, text in enumerate(notes):
            self.write(f"{number}.md", text)
        wanted = {
            "部署": "0",
            "部署方案是什么": "0",
            "pytest": "1",
            "cafe": "2",
            "retry policy": "34",
        }
        for query, numbers in wanted.items():
            with self.subTest(query):
                self.assertEqual(sorted(self.found(query)), [f"{n}.md" for n in numbers])

    def test_it_follows_files_that_are_added_edited_and_removed(self):
        note = self.write("a.md", "The cache is Redis.")
        self.assertEqual(self.found("redis"), ["a.md"])
        before = note.stat()
        note.write_text("The cache is Valky.")
        os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt") * 1000))
        self.assertEqual((self.found("redis"), self.found("valky")), ([], ["a.md"]))
        note.rename(note.with_name("b.md"))
        self.assertEqual(self.found("valky"), ["b.md"])
        note.with_name("b.md").unlink()
        self.assertEqual(self.found("valky"), [])

    def test_scores_compare_across_scopes_of_different_sizes(self):
        folder = self.write("weak.md", "The invoice template has a footer and a logo.").parent
        for number in range(500):
            (folder / f"filler-{number}.md").write_text(f"Widget {number} is painted blue.")
        self.write("good.md", "Invoice rounding is done in cents.", scope="global")
        self.write("other.md", "Tabs are four spaces wide.", scope="global")
        self.assertEqual(self.found("invoice rounding"), ["good.md", "weak.md"])

    def test_a_large_note_gives_the_paragraph_that_matched(self):
        filler = "".join(f"Paragraph {n} is about gardening and soil.\n\n" for n in range(1200))
        self.write(
            "big.md", f"# Handbook\n\n{filler}## Keys\n\nRotate the signing certificate in March.\n"
        )
        [hit] = self.ok("recall", "when is the signing certificate rotated")
        self.assertIn("Rotate the signing certificate in March.", hit["text"])
        self.assertNotIn("gardening", hit["text"])

    def test_a_large_note_does_not_win_by_size(self):
        filler = "".join(f"Step {n} touches item{n} in the warehouse.\n\n" for n in range(900))
        self.write("big.md", f"{filler}The webhook is new.\n\n{filler[:9000]}Retries are common.")
        self.write("small.md", "Webhook retries stop after five attempts.")
        self.assertEqual(self.found("webhook retries"), ["small.md", "big.md"])

    def test_date_words_raise_a_topic_and_hide_none(self):
        for name, age in (("old.md", 400), ("new.md", 0), ("recent.md", 1)):
            self.write(name, f"---\nupdated: {days_ago(age)}\n---\nThe deploy needs a tag.")
        self.assertEqual(self.found("fix the deploy today"), ["new.md", "recent.md", "old.md"])
        self.assertEqual(self.found("the deploy yesterday"), ["recent.md", "new.md", "old.md"])

    def test_since_and_until_are_inclusive_filters(self):
        for age in (1, 2, 3):
            self.write(
                f"{age}.md",
                f"---\nupdated: {days_ago(age)}T23:00:00Z\n---\nThe deploy needs a tag.",
            )
        self.assertEqual(
            self.found("deploy", "--since", days_ago(2), "--until", days_ago(2)), ["2.md"]
        )

    def test_importance_and_use_break_ties_but_do_not_beat_a_better_match(self):
        self.write("e.md", "---\nupdated: 2026-01-01\n---\nBackups run nightly at lisbon.")
        self.write("b.md", "---\nupdated: 2026-01-01\n---\nBackups run nightly at oslo.")
        self.found("oslo")
        self.assertEqual(self.found("backups", "--explain"), ["b.md", "e.md"])
        self.write(
            "c.md", "---\nupdated: 2026-01-01\nimportance: 5\n---\nBackups run nightly at rome."
        )
        self.assertEqual(self.found("backups")[0], "c.md")
        self.assertEqual(self.found("backups lisbon")[0], "e.md")

    def test_explain_shows_parts_that_add_up_to_the_score_used(self):
        self.ok("save", "Backups run nightly", "--importance", "5")
        self.found("backups")
        [hit] = self.ok("recall", "backups", "--explain")
        parts = [hit[key] for key in ("lexical", "importance_boost", "recency_boost", "use_boost")]
        self.assertTrue(all(part > 0 for part in parts), parts)
        self.assertAlmostEqual(sum(parts), hit["final"], 2)
        self.assertAlmostEqual(self.ok("recall", "backups")[0]["final"], hit["final"], 2)

    def test_recall_counts_as_use_but_listing_and_showing_do_not(self):
        self.write("a.md", "Backups run nightly.")
        self.found("backups")
        self.ok("show", "a")
        self.tool("memory_list")
        self.assertEqual([row["access_count"] for row in self.ok("list")], [1])

    def test_archived_and_expired_topics_are_found_only_on_request(self):
        self.write(".archive/old.md", "The broker is Redis.")
        self.write("lapsed.md", "---\nexpires: 2020-01-01\n---\nThe broker is frozen.")
        self.assertEqual(self.found("broker"), [])
        text = self.tool("memory_recall", query="broker", include_archive=True)
        self.assertEqual(sorted(files_named(text)), ["lapsed.md", "old.md"])
        self.assertIn("- [project-personal/old.md] (archived) ", text)

    def test_a_secret_typed_by_hand_stays_in_its_file_alone(self):
        secret = "ghp_" + "a1B2" * 9
        note = self.write("ci.md", f"The release job signs in with {secret} each night.")
        self.assertIn("[redacted:github-token]", self.cli("recall", "release job").out)
        self.assertEqual(self.files_holding(secret), [note])


class SearchingWithoutFts5(Searching):
    engine = "memory"

    def setUp(self):
        super().setUp()

        class WithoutFts5(sqlite3.Connection):
            def executescript(self, script):
                return super().executescript(script.replace("USING fts5(", "USING fts5_absent("))

        connect = sqlite3.connect
        patch = mock.patch("sqlite3.connect", lambda *a, **k: connect(*a, **k, factory=WithoutFts5))
        patch.start()
        self.addCleanup(patch.stop)
