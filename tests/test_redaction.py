"""No secret reaches the disk, and ordinary talk about secrets is left alone."""

import random
import unittest
from unittest import mock

from support import Sandbox, credentials, secret_shapes
from support.properties import for_all

from muse_memory.redaction import find_secrets, masked, random_strings, redact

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
            ("https://{}@host.invalid/a.git", RANDOM, "url-password"),
            ("Authorization: Bearer {}", RANDOM, "bearer-token"),
            ("Before\n{}\nAfter", f"-----BEGIN {key}\n{RANDOM}\n-----END {key}", "private-key"),
        ]
        for template, value, kind in cases:
            with self.subTest(template):
                expected = template.format(f"[redacted:{kind}]")
                self.assertEqual(redact(template.format(value)), expected)
                self.assertEqual(redact(expected), expected)

    def test_every_format_is_caught_in_prose_shell_json_yaml_and_urls(self):
        self.assertGreater(len(credentials.SHAPED), 40)
        left = [
            (name, clean)
            for name, text, part in credentials.samples(random.Random(1))
            if part[:8] in (clean := redact(text)) or part[-8:] in clean
        ]
        self.assertEqual(left, [])

    def test_labels_in_any_language_flags_and_config_forms(self):
        for text, value in (pair for seed in range(3) for pair in secret_shapes.secrets(seed)):
            self.assertNotIn(value[:5], redact(text))
            self.assertNotIn(value[-5:], redact(text))
        for text in secret_shapes.look_alikes(0):
            self.assertEqual(redact(text), text)

    def test_a_text_without_a_cue_compiles_no_pattern(self):
        with mock.patch("re._compile", side_effect=AssertionError):
            self.assertEqual(find_secrets("Rename Form2Field in the checkout, then build"), [])

    def test_the_log_masks_a_generated_string_that_has_no_digit(self):
        letters = "".join(filter(str.isalpha, RANDOM))
        self.assertEqual(masked(f"deploy {letters}"), "deploy [redacted:possible-secret]")
        self.assertNotIn(letters, masked(f"请把{letters}{'部署到服务器上' * 9}"))

    def test_private_text_goes_but_talk_of_the_tag_stays(self):
        for text in (
            "a <private>b</private>",
            'a <PRIVATE why="c">b<private>c</private>',
            "a <private>b",
        ):
            self.assertEqual(redact(text), "a [redacted:private]")
        for text in ("Wrap it in `<private>` tags", "ssh -i <private key> host"):
            self.assertEqual(redact(text), text)

    def test_passwords_that_people_choose(self):
        for template, value in (
            ("The staging password is {}", "Tr0ub4dor-fake-77"),
            ("the wifi password is {}.", "plum-river-lamp-fake"),
            ("My password is '{}'", "plum river fake"),
            ("password: {}\nport: 80", "plumriverfake"),
            ("The passphrase is {}", "Pl@m!river"),
            ("PGPASSWORD={} psql", "plum"),
            ("MAILPASS: {}", "plumriverfake"),
            ("password: {}", "My.Plum.Fake9"),
            ("İİ password={}", "plum"),
        ):
            self.assertEqual(redact(template.format(value)), template.format("[redacted:secret]"))

    def test_what_follows_a_secret_stays(self):
        begin = "-----BEGIN RSA PRIVATE" + " KEY-----"
        for text, rest in (
            (f"https://api.invalid/?token={RANDOM}&page=2", "&page=2"),
            (f"Pwd={PASSWORD};Database=app", ";Database=app"),
            (f"token={RANDOM * 30} and more", " and more"),
            (f"{begin}\n{RANDOM}\nAb==\nThen we left.", "\nThen we left."),
            (f"A file that starts {begin} is PKCS#1.", " is PKCS#1."),
        ):
            self.assertEqual(redact(text).partition("]")[2], rest)

    def test_long_repeats_finish(self):
        # In quadratic time, any one of these would take hours.
        for unit in (
            "a",
            "=",
            "pass abc123 ",
            "<private ",
            "password=",
            "eyJ-",
            "-----BEGIN PRIVATE" + " KEY-----\n \n",
        ):
            text = unit * (1_000_000 // len(unit))
            self.assertEqual(random_strings(redact(text)), [])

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
            "risk-assessment-for-the-quarter",
            "Rotate the token monthly",
            "password: required",
            "The password is case-sensitive, and the password is bcrypt-hashed",
            "Store each password argon2id-hashed",
            "Tests pass 100% on python3.12, so pass --force2 and pass utf8mb4",
            "credentials = base64.b64encode(pair)",
            "[Token usage](../plans/2026-02-08-tokens.md)",
            "See the token oauth2-refresh-flow notes",
            "docker run -p 8080:80 app; mysql -P3306 -p app; mkdir -p out2",
            "postgres://app:${DB_PASSWORD}@db.invalid/app",
            "sessionId: 123e4567-e89b-42d3-a456-426614174000",
            "token_id=123e4567-e89b-42d3-a456-426614174000",
            "cache_key=" + "3f9a" * 10,
        ):
            self.assertEqual(redact(text), text)


def _pieces(st):
    words = ["password", "token", "key", "use", " as ", " is ", "=", ": ", "://", "@", "Bearer "]
    marks = [" ", "\n", '"', "'", "`", "\\", "&", "[redacted:secret]", TOKEN, PASSWORD, RANDOM]
    return st.lists(st.sampled_from(words + marks) | st.text(max_size=3), max_size=14).map("".join)


class Properties(unittest.TestCase):
    @for_all(lambda st: {"text": _pieces(st)}, examples=300)
    def test_redacted_text_has_no_secret_left(self, text):
        self.assertEqual(find_secrets(redact(text)), [])

    @for_all(lambda st: {"text": _pieces(st)})
    def test_secrets_that_a_file_already_has_are_kept(self, text):
        self.assertEqual(redact(text, keep_from=text), text)

    @for_all(
        lambda st: {
            "before": _pieces(st),
            "after": _pieces(st),
            "random": st.randoms(use_true_random=True),
        }
    )
    def test_no_surroundings_hide_a_providers_key(self, before, after, random):
        shape = random.choice(sorted(credentials.SHAPED.values()))
        credential, part = credentials.generate(shape, random)
        self.assertNotIn(part, redact(f"{before} {credential}\n{after}"))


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

    def test_a_topics_name_tells_that_its_text_is_a_password(self):
        for topic in ("staging password", "ops/db-password", "Passwort"):
            result = self.cli("save", RANDOM[:15], "--topic", topic, "--json")
            self.assertEqual((result.status, result.json["action"]), (1, "blocked-secret"))
        self.ok("save", f"{RANDOM[:15]} until the end of May", "--topic", "staging password")
        self.assert_nowhere()

    def test_a_password_reaches_no_file_name_and_no_shared_topic(self):
        for text in ("MAILPASS={}", "Sign in as ops with Example{}", "The Acme key is {}"):
            text = "For the nightly import job: " + text.format(RANDOM)
            self.assertTrue(self.ok("save", text)["redacted"])
            self.assertTrue(self.ok("save", "It is rotated in May", "--topic", text)["redacted"])
            refused = self.cli("save", text, "--scope", "project-shared", "--json")
            self.assertEqual(refused.json["action"], "blocked-secret")
        self.assert_nowhere()

    def test_a_bare_credential_is_refused(self):
        result = self.cli("save", TOKEN, "--json")
        self.assertEqual((result.status, result.json["action"]), (1, "blocked-secret"))
        self.assert_nowhere()

    def test_the_shared_scope_refuses_credentials_and_random_strings(self):
        for words in ([f"Deploy with {TOKEN}"], [f"Use {RANDOM}"], ["Text", "--tag", TOKEN]):
            result = self.cli("save", *words, "--scope", "project-shared", "--json")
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
        self.assertEqual(self.cli("share", "ci", "--json").json["action"], "blocked-secret")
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
