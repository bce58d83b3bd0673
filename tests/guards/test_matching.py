import time
import unittest

from support import ROOT

from muse_memory.guards.call import Call
from muse_memory.guards.guard import Guard
from muse_memory.guards.rule_parser import guards_in

WORDINGS = {
    "Always use pnpm, never npm": ["run: npm"],
    "Never force-push to main": ["run: git push --force main"],
    "Never run `git add -A` or `git add .`; stage by name.": ["run: git add -A", "run: git add ."],
    "Use `uv run pytest`, not `pytest`": ["run: pytest except uv run pytest"],
    "`proto/out/` is build output, do not modify.": ["edit: proto/out/"],
    "Lockfiles (`Cargo.lock`) should never be edited by hand.": ["edit: Cargo.lock"],
    "Don't leave `dbg!` in Rust code.": ["write: dbg! in *.rs"],
    "Before committing, run `make lint`.": ["first: make lint before git commit"],
    "Treat `extern/` as read-only.": ["edit: extern/"],
    "Off limits: `keys/`, `ops/live/`": ["edit: keys/", "edit: ops/live/"],
    "Make sure `mix test` passes prior to pushing.": ["first: mix test before git push"],
    "never use git stash, the checkout is shared": ["run: git stash"],
    "Do not close issues (`gh issue close`).": ["run: gh issue close"],
    "Never run `rspec` without `bundle exec`.": ["run: rspec except bundle exec"],
    "Run checks via `uv run mypy`, not bare `mypy`.": ["run: mypy except uv run mypy"],
    "Test runner: vitest (not jest)": ["run: jest"],
    "Never run `db:wipe`.": ["run: db:wipe"],
    "Don't commit `.env`.": ["run: git add .env"],
    "No `any` in `api/`.": [f"write: {t} in api/ *.ts *.tsx" for t in (": any", "as any", "<any>")],
    "Don't build manually (`make build`).": [],
    "Stop `docker compose` first.": [],
    "Never run `git push` (on main).": [],
    "Use `pnpm` (not `npm`) for the web app.": [],
    "Backend: never run `npm install`.": [],
    "Never run `terraform apply`. If I tell you to, do.": [],
    "Never run `make deploy` unless I ask.": [],
    "Never run `make seed` in production.": [],
    "In CI, use `npm ci`, not `npm install`.": [],
    "Don't use `npm` for the frontend.": [],
    "Don't forget to run `make lint`.": [],
    "Don't run `pytest`, if the database is down.": [],
    "The build fails with `tsc`, not `eslint`.": [],
    "Never edit applied migrations in `db/changes/`.": [],
}
# guard: (commands that go against it, commands that do not)
COMMANDS = {
    "run: npm": (
        [
            "A=1 sudo -u x timeout 5 npm i",
            "ls | xargs npm rm",
            "bash -lc 'npm i'",
            'echo "$(npm -g root)"',
            "if npm t; then :; fi",
        ],
        ["echo 'a; npm i'", "cat <<E\nnpm i\nE", "ls # && npm i", "command -v npm", "pnpm i"],
    ),
    "run: git push --force": (
        ["git -C web push -uf", "git push origin +main"],
        ["git push --force-with-lease", "git push --dry-run -f", "git commit -m 'push --force'"],
    ),
    "run: db:wipe": (["npm run db:wipe", "bin/rails db:wipe"], ["npm run db:seed", "rg db:wipe"]),
    "run: prisma db push": (["pnpm prisma db push"], ["pnpm add prisma", "pnpm prisma db pull"]),
    "run: rm -rf": (["rm -f -R x", "/bin/rm --recursive --force x"], ["rm -r x"]),
    "edit: out/": (
        ["(cd src); date | tee out/a", "perl -pi -e s/a/b/ out/a", "cp a out/"],
        ["cd src && date > out/a", "sed -n 1p out/a", "cp out/a b", "echo '> out/a'"],
    ),
}


class Matching(unittest.TestCase):
    def test_only_wording_that_is_wholly_understood_gives_a_guard(self):
        self.assertEqual({rule: guards_in(rule) for rule in WORDINGS}, WORDINGS)

    def test_a_heading_can_keep_a_command_to_one_part_of_the_project(self):
        self.assertEqual(guards_in("Never use `make`.", "On Windows"), [])
        self.assertEqual(guards_in("Never use `make`. Never edit `a/`.", "Frontend"), ["edit: a/"])

    def test_a_rule_about_tests_covers_each_way_of_naming_them(self):
        guard = Guard(*guards_in("Never use `sleep()` in tests."))
        paths = ["t/test_a.py", "a_test.go", "a.spec.ts", "src/a.py"]
        stopped = [p for p in paths if Call(str(ROOT), "", "", {p: "sleep(1)"}).breach(guard)]
        self.assertEqual(stopped, paths[:3])

    def test_a_command_is_read_as_a_shell_would(self):
        for line, (against, beside) in COMMANDS.items():
            stopped = [
                c for c in against + beside if Call(str(ROOT), "", c, {}).breach(Guard(line))
            ]
            self.assertEqual(stopped, against)

    def test_no_command_or_rule_takes_long(self):
        for piece in ("$(", "`", '"', "<<E ", "sudo ", "a;", "sh -c ", "(", "a, ", "not ", "a or "):
            began = time.process_time()
            Call(str(ROOT), "", piece * 5000, {}).breach(Guard("run: sudo a"))
            guards_in(f"Never {piece * (600 // len(piece))}")
            self.assertLess(time.process_time() - began, 2, piece)
