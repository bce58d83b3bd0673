"""No secret reaches the disk, and ordinary talk about secrets is left alone."""

import unittest

from support import Sandbox

from muse_memory.redaction import redact

RANDOM = "".join(a + b + c for a, b, c in zip("qzmxkvbwnrtj", "QHZLDKWPGYFS", "739158204673"))
TOKEN = "ghp" + "_" + RANDOM
PASSWORD = RANDOM[:9]


class Patterns(unittest.TestCase):
    def test_only_the_value_is_replaced(self):
        key = "PRIVATE KEY-----"
        cases = [
            ("Use {} in CI", TOKEN, "github-token"),
            ("Key ({})", "AKIA" + RANDOM[:16].upper(), "aws-key"),
            ("DB_PASSWORD={} make run", PASSWORD, "secret"),
            ('{{"api_key": "{}"}}', RANDOM, "secret"),
            ("The password for staging is {}.", PASSWORD, "secret"),
            ("postgres://app:{}@db.invalid/app", PASSWORD, "url-password"),
            ("Authorization: Bearer {}", RANDOM, "bearer-token"),
            ("Before\n{}\nAfter", f"-----BEGIN {key}\n{RANDOM}\n-----END {key}", "private-key"),
        ]
        for template, value, kind in cases:
            with self.subTest(template):
                expected = template.format(f"[redacted:{kind}]")
                self.assertEqual(redact(template.format(value)), expected)
                self.assertEqual(redact(expected), expected)

    def test_talk_about_secrets_is_left_alone(self):
        for text in (
            "The token is refreshed hourly",
            "Token: see the vault",
            "Keep the token budget under 4000",
            "max_token=4096",
            "export GITHUB_TOKEN=$CI_TOKEN",
            "password = os.environ['DB_PASSWORD']",
            "The API key is in ~/.config/app/key",
            "Use basic authentication-middleware here",
            "sk-learn-compatible-estimators are fine",
        ):
            self.assertEqual(redact(text), text)


class OnDisk(Sandbox):
    def assert_nowhere(self, but=()):
        for form in (RANDOM[:15], RANDOM[:15].lower()):
            self.assertEqual([path for path in self.files_holding(form) if path not in but], [])

    def test_a_secret_in_any_part_of_a_save_is_redacted(self):
        self.assertTrue(self.ok("save", f"{TOKEN} deploys the site")["redacted"])
        for flag in ("--topic", "--tag", "--source", "--kind"):
            self.assertTrue(self.ok("save", f"Given as {flag}", flag, TOKEN)["redacted"], flag)
        self.ok("rename", self.topics()[0], f"key {TOKEN}")
        self.assert_nowhere()

    def test_a_bare_credential_is_refused(self):
        result = self.cli("save", TOKEN)
        self.assertEqual((result.status, result.json["action"]), (1, "blocked-secret"))
        self.assert_nowhere()

    def test_the_shared_scope_refuses_credentials_and_random_strings(self):
        for words in ([f"Deploy with {TOKEN}"], [f"Use {RANDOM}"], ["Text", "--tag", TOKEN]):
            result = self.cli("save", *words, "--scope", "project-shared")
            self.assertEqual((result.status, result.json["action"]), (1, "blocked-secret"))
        self.assertFalse((self.project / ".agents").exists())
        self.assert_nowhere()

    def test_the_shared_scope_takes_hashes_paths_and_the_word_token(self):
        commit = self.git("rev-parse", "HEAD").strip()
        text = f"The token check moved to src/Auth/TokenRefreshMiddlewareV2 in {commit}"
        saved = self.ok("save", text, "--scope", "project-shared")
        self.assertEqual(self.ok("show", saved["file"])["text"], f"- {text}\n")

    def test_one_typed_by_hand_stays_in_that_file_alone(self):
        path = self.write("ci.md", f"# Deploy {TOKEN}\n\nDeploy with {TOKEN}\n")
        self.ok("save", "Rotate it yearly", "--topic", "ci")
        for words in ("show ci", "list", "recall deploy", "export", "forget ci --dry-run"):
            output = self.cli(*words.split()).out
            self.assertIn("redacted:github-token", output, words)
            self.assertNotIn(RANDOM, output, words)
        self.assertEqual(self.cli("share", "ci").json["action"], "blocked-secret")
        self.assertEqual(path.read_text().count(TOKEN), 2)
        self.assert_nowhere(but=[path])

    def test_an_import_is_redacted(self):
        bundle = f"<<<< MEMORY-FILE: ci.md >>>>\nDeploy with {TOKEN}\n"
        self.assertEqual(
            self.ok("import", "-", stdin=bundle)["redacted"], ["project-personal/ci.md"]
        )
        self.assert_nowhere()

    def test_an_error_does_not_repeat_a_secret(self):
        for words in (["show", TOKEN], ["save", "a", TOKEN], ["list", "--scope", TOKEN]):
            result = self.cli(*words)
            self.assertNotIn(RANDOM[:15], result.out + result.err)
