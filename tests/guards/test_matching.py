import time
import unittest

from support import ROOT

from muse_memory.errors import UsageError
from muse_memory.guards.call import Call
from muse_memory.guards.guard import Guard
from muse_memory.guards.language import checked
from muse_memory.guards.rule_parser import guards_in

WORDINGS = {
    "Always use pnpm, never npm": ["run: npm"],
    "Never force-push to main": [
        "run: git push --force main",
        "run: git push --force-with-lease main",
    ],
    "Never force-push; use `--force-with-lease`": ["run: git push --force"],
    "Do not commit on trunk": ["run: git commit on trunk"],
    "Never commit or push directly to main.": ["run: git commit on main", "run: git push main"],
    "Never commit secrets to main": [],
    "Never deploy without asking": ["run: * deploy unless asked"],
    "Never run `make seed` without my approval.": ["run: make seed unless asked"],
    "NEVER run: `make clean`": ["run: make clean"],
    "ONLY use pnpm, NEVER npm": ["run: npm"],
    "\u274c Use npm, \u2705 Use pnpm": [],
    "\u274c Use npm": [],
    "\u274c Never use npm": ["run: npm"],
    "`docs/`: use yarn, never pnpm": [],
    "Never use npm. The docs site uses npm.": [],
    "Never run `make clean`. You may after a failed build.": [],
    "Example: never run `make clean`": [],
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
    "run: cargo fix": (["rustup run beta cargo fix", "cargo +beta fix"], ["cargo test fix"]),
    "run: rake db:drop": (
        ["docker compose run --rm -e A=1 app rake db:drop", "kubectl exec p -- rake db:drop"],
        ["docker compose logs rake db:drop"],
    ),
    "run: helm uninstall": (["helm --kube-context a uninstall b"], ["helm list uninstall"]),
    "run: * --no-verify": (
        ["HUSKY=0 git commit -m x", "git -c core.hooksPath=/dev/null push", "git commit -n"],
        ["git commit -m HUSKY=0", "HUSKY=0 npm i"],
    ),
    "run: * --force": (["git push -f"], ["tail -f log"]),
    "run: * deploy": (["make deploy", "npm run deploy:web", "./deploy.sh"], ["cd deploy"]),
    "run: * install": (["npm i"], ["npm t"]),
    "run: gh pr checks": (["gh pr checks 1"], ["gh pr view --json checks"]),
    "run: make clean": (
        [f"cat <<E\n{'x' * 300_000}\nE\nmake clean", "case $a in x) make clean;; esac"],
        ["make -n clean", "steps=(make clean)"],
    ),
    "run: yarn": (["yarn"], ["yarn -v", "case $a in npm|yarn) echo;; yarn) :;; esac"]),
    "run: git add secret/": (["git add ./secret/a", "git add secret"], ["git add secrets.md"]),
    "run: rm -rf /": (["rm -rf /"], ["rm -rf /tmp/a"]),
    "run: git add *": (["git add *"], ["git add a"]),
    "run: npm run db:*": (["npm run db:drop"], ["npm run dev"]),
    "run: pytest alone": (["pytest -q", "uv run pytest"], ["pytest a.py", "pytest -k x"]),
    "run: npm in web/ except web/old/": (["cd web/a && npm i"], ["npm i", "cd web/old; npm i"]),
    "run: curl | sh": (["curl -s x | sudo sh"], ["curl x | jq .", "curl x; sh a"]),
    "run: kubectl --context prod": (
        ["kubectl --context=prod get x"],
        ["kubectl --context a get x"],
    ),
    'run: psql "drop table"': (["psql -c 'DROP TABLE a'"], ["psql -c 'select 1'"]),
    "run: npm, yarn or pip install except --dry": (["yarn", "pip install a"], ["pip list"]),
    "run: manage.py flush": (["python manage.py flush"], ["python -c 'manage.py flush'"]),
    "run: Git stash": (["git stash"], ["git status"]),
    "run: make *": (["make all"], ["cmake ."]),
    "run: docker-compose": (["docker-compose up"], ["docker compose up"]),
    "write: bg-red-*": (["echo bg-red-500 > a.tsx"], ["echo bg-blue-500 > a.tsx"]),
    "write: COUNT(*)": (["echo 'COUNT(*)' > a.sql"], ["echo 'COUNT(id)' > a.sql"]),
    "Run: make": (["make"], ["cmake"]),
    "run:make": (["make"], ["cmake"]),
    'edit: "a.lock"': (["date > a.lock"], ["date > b.lock"]),
    "edit: gen/*.{c,h}": (["date > gen/a.h"], ["date > gen/a.py"]),
    "edit: muse_memory/ except new files": (
        ["date > muse_memory/config.py"],
        ["date > muse_memory/new.py"],
    ),
    "remove: a/b/ c/": (["rm -r a", "git mv c/x y"], ["date > c/x", "git rm --cached c/x"]),
    "write: get_*": (["echo 'get_a()' > a.py"], ["echo 'forget_a()' > a.py"]),
    "write: print( except log.print(": (
        ["echo 'print(1)' > a.py"],
        ["echo 'sprint(1); log.print(1)' > a.py"],
    ),
    "write: turn on * in *.py": (["echo 'turn on *' > a.py"], ["echo 'turn on a' > a.py"]),
    "write: Generated with in commits, pull requests": (
        [
            "gh pr create --body 'generated with x'",
            "git commit -F - <<E\nGenerated with x\nE",
            "echo 'Generated with x' > m && git commit -F m",
        ],
        ["git commit -m Fix", "echo 'Generated with x' > a.py"],
    ),
    "edit: docs/ *.lock": (
        [
            *("cp a docs", "mv a b docs", "cp a b.lock tests/", "rsync -a site/ docs/"),
            *("find docs -type f -delete", "find -name '*.lock' -exec rm {} +"),
        ],
        ["cp a tests", "cp docs/a b", "find docs -name '*.md'", "find . -name '*.pyc' -delete"],
    ),
    "edit: out/": (
        [
            *("(cd src); date | tee out/a", "perl -pi -e s/a/b/ out/a", "cp a out/", "rm out/a"),
            *("sed -Ei s/a/b/ out/a", "perl -0pi -e 1 out/a", "cp -t out a"),
            *("mv out/a b", "git rm -r out", "yq -i '.a = 1' out/a.yml"),
            "apply_patch <<E\n*** Delete File: out/a\nE",
        ],
        [
            *("cd src && date > out/a", "sed -n 1p out/a", "cp out/a b", "echo '> out/a'"),
            *("ruby -Ilib t.rb out/a", "perl -Mstrict t.pl out/a", "cp -t b out/a"),
        ],
    ),
}


class Matching(unittest.TestCase):
    def test_only_wording_that_is_wholly_understood_gives_a_guard(self):
        for rule, guards in WORDINGS.items():
            with self.subTest(rule):
                self.assertEqual(guards_in(rule), guards)

    def test_a_heading_can_keep_a_command_to_one_part_of_the_project(self):
        self.assertEqual(guards_in("Never use `make`.", "On Windows"), [])
        self.assertEqual(guards_in("Never use `make`. Never edit `a/`.", "Frontend"), ["edit: a/"])

    def test_what_lies_above_or_after_a_line_can_leave_it_to_the_model(self):
        for above in (
            ["macOS", "Tools"],
            ["Don't"],
            ["Bad habits"],
            ["Examples", "Git"],
            ["`web/`"],
        ):
            self.assertEqual(guards_in("Use npm, not pnpm", *above), [], above)
        self.assertEqual(guards_in("Never use npm", following="Except in docs/."), [])
        self.assertEqual(guards_in("Never use npm", "Setup", "Tools"), ["run: npm"])

    def test_a_guard_that_would_stop_nothing_is_refused_with_the_forms(self):
        for line in (
            *("never run make", "edit:", "first: lint", "block: npm", "run: git push to main"),
            *("run: a && b", "run: ^npm", "run: pytest in CI", "edit: dist/ by hand"),
            *("run: make unless it is late", "write: \\bany\\b", "run: git add <file>"),
            *("first: tox before pushing", "first: tox before finish", "run: git push --force|-f"),
        ):
            with self.subTest(line), self.assertRaisesRegex(UsageError, "The forms: "):
                checked([line])
        self.assertEqual(checked(COMMANDS), list(COMMANDS))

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
            with self.subTest(line):
                self.assertEqual([c[:80] for c in stopped], [c[:80] for c in against])

    def test_no_command_or_rule_takes_long(self):
        for piece in ("$(", "`", '"', "<<E ", "sudo ", "a;", "sh -c ", "(", "a, ", "not ", "a or "):
            began = time.process_time()
            Call(str(ROOT), "", piece * 5000, {}).breach(Guard("run: sudo a"))
            guards_in(f"Never {piece * (600 // len(piece))}")
            self.assertLess(time.process_time() - began, 2, piece)
