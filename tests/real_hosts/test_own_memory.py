from recall.test_twins import OURS, write_auto_memory

from real_hosts.base import BOTH, RealHosts


class AutoMemory(RealHosts):
    def test_a_lesson_that_is_followed_and_learned_too_reaches_each_model_once(self):
        self.install()
        self.ok("import", write_auto_memory(self), "--from", "claude", "--follow")
        self.ok("save", OURS, "--kind", "rule")
        for host in BOTH:
            with self.subTest(host=host):
                (sent,) = self.talk(host, "How do I run the migrations?").sent
                self.assertEqual(sent.count("alembic"), 1)
