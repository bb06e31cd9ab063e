"""What we know about the programs that instructions name."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WITH_SUBCOMMANDS = words("""
    alembic amplify apk apt apt-get artisan atlas aws az bazel biome brew buf bun bundle cabal cargo cdk composer conda
    dart dbt deno diesel django-admin dnf docker docker-compose dotnet drizzle-kit dvc eas expo fastlane firebase
    flutter fly flyctl flyway gcloud gem gh git glab go golangci-lint goose gradle gradlew gt hatch helm heroku hg jj
    just knex kubectl kustomize lein lerna make mamba mise mix mvn mvnw netlify next ng nix npm nx oc pdm pip pip3
    pipenv pipx pixi playwright pnpm pod podman poetry pre-commit prisma pulumi rails rake ruff rustup rye sam sbt
    sequelize serverless sqlc sqlx stack supabase svn swift systemctl task terraform terragrunt tofu turbo twine typeorm
    uv vagrant vercel wrangler yarn yum zig
""")
WITHOUT_SUBCOMMANDS = words("""
    ack actionlint ag ansible-playbook autopep8 awk bandit bash black cat cd chmod chown clang clang-format clang-tidy
    cmake cp ctest curl cypress dd dropdb egrep eslint fd find flake8 g++ gcc gofmt gofumpt goimports gotestsum grep
    hadolint head isort jest jq kill killall ktlint less ls markdownlint mocha mv mypy mysql nano ninja nosetests nox
    oxlint perl pg_dump pg_restore trivy semgrep mysqldump
    pest phpcs phpstan phpunit pint pkill prettier psql pylint pyright pytest redis-cli rg rm rmdir rspec
    rsync rubocop rustc rustfmt scp sed sh shellcheck shfmt sqlite3 ssh staticcheck stylelint sudo swiftformat swiftlint
    tail tflint tox tsc vi vim virtualenv vite vitest webpack wget xcodebuild yamllint yapf
""")
RUN_SCRIPTS = words("bunx node npx php pnpx python python2 python3 ruby ts-node tsx uvx")
PROGRAMS = WITH_SUBCOMMANDS | WITHOUT_SUBCOMMANDS | RUN_SCRIPTS

# In prose these are programs only before a subcommand or a flag.
EVERYDAY_WORDS = words("""
    amplify atlas bash bundle cat composer dart expo find fly flutter gem go goose head just kill less make mix next
    node php playwright pod python rails ruby sam serverless stack supabase swift tail task tsx firebase prisma docker
    git aws vercel zig perl mysql
""")
SUBCOMMANDS = words("""
    add apply audit bench branch build check checkout cherry-pick ci clean clippy commit compose create delete deploy
    destroy dev diff doc down drop exec fetch fix fmt format freeze generate get init install lint lock merge migrate
    mod plan pr prune publish pull push rebase release remove reset restore revert rm run serve start stash status
    switch sync system tag test tidy typecheck uninstall up update upgrade verify vet watch worktree db pip
    state force-unlock import taint namespace volume rollback downgrade unpublish link submodule
""")

MANY_USES = words("awk bash cat curl docker echo find git node perl python python3 sed sh sudo")
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
MANY_TARGETS = words("gradle gradlew make mvn mvnw rake sbt")
RIVALS = (
    {"npm": "install ci i", "pnpm": "install add i", "yarn": "install add", "bun": "install add"},
    {"pip": "install", "uv": "add sync", "poetry": "install add", "pipenv": "install", "pdm": "install add"},
)
"""Tools that each want to own a project's dependencies, and the subcommands that do it."""

SPELLINGS = {
    "git push": {"--force": "-f", "--delete": "-d"},
    "git commit": {"--no-verify": "-n", "--all": "-a", "--signoff": "-s", "--gpg-sign": "-S", "--message": "-m"},
    "git add": {"--all": "-A", "--force": "-f", "--update": "-u", "--patch": "-p"},
    "git rebase": {"--interactive": "-i"},
    "git clean": {"--force": "-f"},
    "gh pr": {"--draft": "-d"},
    "npm": {"--global": "-g", "--save-dev": "-D", "--save-exact": "-E", "install": "i"},
    "pnpm": {"--global": "-g", "--filter": "-F", "install": "i"},
    "docker": {"--volumes": "-v", "--all": "-a", "--detach": "-d"},
    "docker-compose": {"--volumes": "-v", "--detach": "-d"},
    "kubectl": {"--namespace": "-n"},
    "helm": {"--namespace": "-n"},
    "cargo": {"--package": "-p"},
    "terraform": {"--auto-approve": "-auto-approve"},
    "pip": {"pip": "pip3"},
    "python": {"python": "python3"},
    "python3": {"python": "python3"},
    "pytest": {"--exitfirst": "-x"},
    "jest": {"--updateSnapshot": "-u"},
    "rm": {"-rf": "-Rf"},
    "git branch": {"--delete": "-d"},
    "curl": {"--insecure": "-k"},
    "sed": {"--in-place": "-i"},
}
"""Two ways to write the same word, after the words that a command starts with."""

ONLY_LOOKING = {
    "git stash": "list show",
    "git tag": "-l --list --contains --sort",
    "git rebase": "--abort",
    "git merge": "--abort",
    "git cherry-pick": "--abort",
    "git config": "--get --list -l",
    "git clean": "-n",
    "git worktree": "list",
}

FLAG_OWNERS = {
    "--no-verify": ("git commit", "git push", "git merge"),
    "--amend": ("git commit",),
    "--no-gpg-sign": ("git commit",),
    "--signoff": ("git commit",),
    "--force-with-lease": ("git push",),
    "--hard": ("git reset",),
}
