"""Names that `rule_parser` knows: programs, file types and git actions."""

PROGRAMS = frozenset(
    """
    npm npx pnpm yarn bun bunx deno node pip pip3 pipx pipenv poetry uv conda python python3 pytest
    ruff black isort flake8 mypy pylint tox cargo rustup go gofmt gradle gradlew mvn mvnw sbt make
    just cmake bazel git gh docker docker-compose podman kubectl helm terraform tofu pulumi aws az
    gcloud rails rake bundle gem rspec rubocop composer php dotnet flutter dart swift xcodebuild pod
    mix prisma drizzle-kit alembic tsc eslint prettier biome jest vitest playwright turbo nx vercel
    wrangler fly heroku sudo rm chmod chown kill killall pkill curl wget ssh scp rsync brew apt
    apt-get psql mysql grep find sed awk cat ansible-playbook supabase firebase expo nix pre-commit
    """.split()
)
# Without backticks, these are more likely to be English.
EVERYDAY = frozenset(
    "go make just find cat kill fly mix pod black bundle node swift python dart php rails".split()
)
# These have many uses, so a rule that names a purpose is against only one of them.
GENERAL = frozenset("curl wget sudo python python3 node git go docker make sed awk cat rm".split())
RIVALS = {
    "pnpm": ("npm", "yarn"),
    "yarn": ("npm", "pnpm"),
    "bun": ("npm", "yarn", "pnpm"),
    "npm": ("yarn", "pnpm"),
    "uv": ("pip install", "poetry", "pipenv"),
    "poetry": ("pip install", "pipenv"),
}
FILE_TYPES = {
    "typescript": "*.ts *.tsx",
    "javascript": "*.js *.jsx *.mjs *.cjs",
    "python": "*.py",
    "java": "*.java",
    "kotlin": "*.kt",
    "go": "*.go",
    "rust": "*.rs",
    "ruby": "*.rb",
    "swift": "*.swift",
    "php": "*.php",
    "dart": "*.dart",
    "css": "*.css *.scss",
    "sql": "*.sql",
    "vue": "*.vue",
    "stylesheets": "*.css *.scss *.less",
    "markdown": "*.md",
}
KEYWORDS = {"any": ((": any", "as any", "<any>"), FILE_TYPES["typescript"])}
TESTS = "*.test.* *.spec.* *_test.* test_* *_spec.*"
EXTENSIONS = (
    "md mdx json jsonc yaml yml toml lock lockb txt ts tsx js jsx mjs py rb go rs java kt swift dart"
    " php cs c h cpp css scss html vue svelte sql xml ini cfg conf sh sum mod pbxproj plist snap"
    " proto prisma gradle properties tf tfstate po pot csv ipynb resolved nix ex exs"
).split()
# Folders of these names mean the same at any depth.
ANYWHERE = "node_modules dist generated __generated__ gen __snapshots__ migrations vendor".split()
# What is done, in English: the command that does it.
GIT_ACTIONS = {
    r"force[- ]?push(?:es|ing)?|push(?:ing)? (?:with )?--force": "git push --force",
    r"amend(?:ing)?(?: (?:a |any )?commits?)?": "git commit --amend",
    r"(?:skip|bypass)(?:ping|ing)? (?:the )?(?:git |pre-commit |commit )?hooks?": "* --no-verify",
    r"push(?:ing)? tags": "git push --tags",
    r"(?:direct(?:ly)? )?(?:commit (?:or|and) )?push(?:es|ing)?(?: or commit)?": "git push",
    r"commit(?:ting)? (?:with|using) --no-verify": "git commit --no-verify",
    r"(?:direct(?:ly)? )?commit(?:s|ting)?(?= (?:directly|straight|to|on)\b)": "git commit",
    r"rebas(?:e|ing)": "git rebase",
    r"stash(?:ing)?(?: changes)?": "git stash",
}
ASKED_FOR = {
    **{verb: f"git {verb}" for verb in ("commit", "push", "merge")},
    **{verb: f"* {verb}" for verb in ("deploy", "publish")},
}
LATER_STEPS = {
    r"push(?:ing|es)?": "git push",
    r"commit(?:ting|s)?": "git commit",
    r"(?:open|creat|submitt?|rais)(?:e|ing)? (?:a |the |any )?(?:PR|pull request)s?": "gh pr create",
}
# These look like names in code, and are not.
BRANDS = (
    "GitHub GitLab PostgreSQL MySQL MongoDB GraphQL SwiftUI OpenAI macOS iOS Node.js PyPI".split()
)
