from support import Sandbox


class MainJob(Sandbox):
    def test_a_rule_taught_in_one_session_opens_the_next(self):
        self.turn("Always run ruff before pushing", session="first")
        self.hook("SessionEnd", "first")
        opening = self.hook("SessionStart", "second", source="startup")
        self.assertIn("Always run ruff before pushing", opening.context)
        self.assertEqual(self.errors_logged(), "")

    def test_another_project_is_not_told(self):
        self.turn("Always run ruff before pushing")
        elsewhere = self.repository("other")
        self.assertEqual(self.hook("SessionStart", "second", cwd=elsewhere).raw, b"")
