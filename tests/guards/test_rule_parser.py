"""From a rule's words to the calls that it stops."""

from support import Sandbox

from muse_memory.guards.call import Call
from muse_memory.guards.guard import Guard
from muse_memory.guards.rule_parser import guards_in

# A rule, a call that goes against it, and a like call that does not. A pair is an edit.
# The checkout is on main.
RULES = (
    ("Leave vendor/ alone", ("vendor/a.go", "x"), ("src/a.go", "x")),
    ("Hands off `config/prod.yml`", ("config/prod.yml", "x"), ("config/dev.yml", "x")),
    ("`terraform destroy` is forbidden", "terraform destroy", "terraform plan"),
    ("Running `make deploy` is not allowed", "make deploy", "make build"),
    ("helm install: not allowed", "helm install web .", "helm lint ."),
    ("Always run rspec through `bundle exec`", "rspec spec", "bundle exec rspec spec"),
    ("`make lint` must pass before pushing", "git push", "make lint && git push"),
    ("Never pass --force to npm install", "npm install --force", "npm install"),
    ("Never use --no-verify", "git commit --no-verify -m x", "echo --no-verify"),
    ("Never force-push or rebase", "git rebase main", "git merge main"),
    ("Never import requests", ("a.py", "import requests"), ("a.py", "import httpx")),
    ("Never suppress errors with `@ts-ignore`", ("a.ts", "// @ts-ignore"), ("a.ts", "// ok")),
    (
        "Never add Co-authored-by lines to commits",
        "git commit -m 'Fix\n\nCo-Authored-By: A <a@example.invalid>'",
        "git commit -m Fix",
    ),
    (
        "Never use `console.log` except in tests",
        None,  # an exception is a condition, and a wrong stop is worse than a missed one
        ("src/a.test.ts", "console.log(1)"),
    ),
    (
        "Never use `console.log` outside tests",
        ("src/a.ts", "console.log(1)"),
        ("src/a.test.ts", "console.log(1)"),
    ),
    ("Never use `console.log`", "sed -i '3a console.log(1)' a.ts", "sed -i '/console.log/d' a.ts"),
    ("Never edit `apps/**/schema.ts`", ("apps/a/b/schema.ts", "x"), ("lib/schema.ts", "x")),
    ("Never use npm to install packages", "npm i left-pad", "pnpm add left-pad"),
    ("Don't use curl to install things", None, "curl localhost:8000/health"),
    ("Never push to main", "git push", "git switch -c fix && git push -u origin HEAD"),
    ("Never push to main", "git push -u origin HEAD", "git push --tags"),
    ("Never push to main", "git push origin", "cd ../fix && git push"),
    ("Never force-push to main", "git push -f", "git -C ../fix push -f"),
    ("Never push to develop", "git push origin develop", "git push"),
    ("Never run `git stash`", "git stash -u", "git stash list"),
    ("Never run `npm publish`", "bash <<< 'npm publish'", "cat <<< 'npm publish'"),
)


class Wording(Sandbox):
    def setUp(self):
        super().setUp()
        self.git("remote", "add", "origin", str(self.root / "remote.git"))

    def is_stopped(self, rule, call, heading=""):
        command, added = (call, {}) if isinstance(call, str) else ("", dict([call]))
        made = Call(str(self.project), "", command, added)
        return any(made.breach(Guard(line), is_due=True) for line in guards_in(rule, heading))

    def test_each_way_of_putting_a_rule_stops_its_call_and_spares_a_like_one(self):
        for rule, against, harmless in RULES:
            with self.subTest(rule):
                self.assertTrue(against is None or self.is_stopped(rule, against), guards_in(rule))
                self.assertFalse(self.is_stopped(rule, harmless))

    def test_a_heading_can_say_what_is_not_to_be_done_to_the_items_under_it(self):
        edit = ("dist/app.js", "x")
        self.assertTrue(self.is_stopped("`dist/`", edit, "Never edit these"))
        self.assertFalse(self.is_stopped("`dist/`", edit, "Layout"))

    def test_a_push_with_no_remote_to_go_to_is_not_a_push_to_main(self):
        self.git("remote", "remove", "origin")
        self.assertFalse(self.is_stopped("Never push to main", "git push"))

    def test_a_push_goes_to_the_branch_of_the_folder_that_it_runs_in(self):
        self.git("worktree", "add", "-b", "fix", str(self.root / "fix"))
        (self.project / "web").mkdir()
        for call, goes_to_main in (
            ("cd web && git push -f", True),
            (f"git -C '{self.project}' push -f", True),
            ("(cd ../fix && ls); git push -f", True),
            ("cd ../fix && git push -f", False),
            ("git -C ../fix push -f", False),
            ("cd $OTHER && git push -f", False),
        ):
            self.assertEqual(self.is_stopped("Never force-push to main", call), goes_to_main, call)
