"""Traps of many stacks. Each is hit and repaired in two sessions."""

import pytest

from tests.daemon.mining.repairs.histories import failed, fires, mined, ok

NO_MODULE = "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s"
POWERSHELL = (
    "{0} : The term '{0}' is not recognized as the name of a cmdlet, function, script file, or operable program."
)

# The command, its error, the steps that repair it, what the statement says, and a neighbour that must stay silent.
BEFORE = [
    ("pytest tests -q", NO_MODULE, ["uv run pytest tests"], "Put `uv run` in front", "uv run pytest -k cart"),
    ("pytest tests", NO_MODULE, ["PYTHONPATH=src pytest tests"], "`PYTHONPATH=src`", "PYTHONPATH=. pytest"),
    ("pytest tests", NO_MODULE, ["python -m pytest tests"], "`python -m`", "python -m pytest -x"),
    ("pytest", NO_MODULE, [".venv/bin/pytest"], "`.venv/bin/pytest` in place of `pytest`", ".venv/bin/pytest -x"),
    ("python -m pytest", "zsh: command not found: python", ["python3 -m pytest"], "Use `python3`", "uv run python x"),
    ("ruff check .", "bash: line 1: ruff: command not found", ["poetry run ruff check ."], "`poetry run ruff`", "ls"),
    ("pip install httpx", "error: externally-managed-environment", ["uv pip install httpx"], "`uv`", "pip list"),
    ("npm install", "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree",
     ["npm install --legacy-peer-deps"], "`--legacy-peer-deps`", "npm test"),
    ("npm install", 'npm error Unsupported URL Type "workspace:": workspace:*', ["pnpm install"],
     "`pnpm` in place of `npm`", "pnpm install"),
    ("npm run typecheck", 'npm error Missing script: "typecheck"', ["npm run", "npm run type-check"],
     "Use `type-check`", "npm run build"),
    ("npx tsc", "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
     ["NODE_OPTIONS=--max-old-space-size=8192 npx tsc"], "`NODE_OPTIONS=--max-old-space-size=8192`", "npx eslint ."),
    ("npx vitest run --runInBand", "CACError: Unknown option `--runInBand`", ["npx vitest run --no-file-parallelism"],
     "Use `--no-file-parallelism`", "npx jest --runInBand"),
    ("npx prisma migrate dev", "Error: Environment variable not found: DATABASE_URL.",
     ["dotenv -e .env.local -- npx prisma migrate dev"], "`dotenv -e .env.local --`", "npx prisma format"),
    ("cargo test --lib", "error: no library targets found in package `shop`", ["cargo test"], "`--lib`", "cargo test"),
    ("cargo build", "error: set `DATABASE_URL` to use query macros online, or run `cargo sqlx prepare`",
     ["SQLX_OFFLINE=true cargo build"], "`SQLX_OFFLINE=true`", "cargo fmt"),
    ("cargo fmt", "error: the option `Z` is only accepted on the nightly compiler", ["cargo +nightly fmt"],
     "`+nightly`", "cargo build"),
    ("rspec spec", "You have already activated rack 3.0.8, but your Gemfile requires rack 2.2.8. (Gem::LoadError)",
     ["bundle exec rspec spec"], "`bundle exec`", "bundle exec rspec"),
    ("mvn test", "bash: mvn: command not found", ["./mvnw test"], "`./mvnw`", "./mvnw verify"),
    ("mvn test -pl api", "[ERROR] Failed to execute goal on project api: Could not resolve dependencies\nBUILD FAILURE",
     ["mvn test -pl api -am"], "`-am`", "mvn clean"),
    ("./gradlew build", "Unsupported class file major version 65\nBUILD FAILED in 1s",
     ["JAVA_HOME=/opt/jdk17 ./gradlew build"], "`JAVA_HOME=/opt/jdk17`", "JAVA_HOME=/opt/jdk ./gradlew build"),
    ("docker-compose up -d", "sh: 1: docker-compose: not found", ["docker compose up -d"], "`docker compose`",
     "docker compose ps"),
    ("docker exec -it db psql", "the input device is not a TTY", ["docker exec db psql"], "`-it`", "docker exec db ls"),
    ("rails test", "PG::ConnectionBad: could not connect to server", ["docker compose exec web rails test"],
     "`docker compose exec web`", "docker compose exec web rails test"),
    ("GOOS=plan9 go test ./auth", "fork/exec /tmp/b1/auth.test: exec format error", ["GOOS=plan9 go test -c ./auth"],
     "with `GOOS=plan9`", "go test ./auth"),
    ("go test ./e2e", "package shop/e2e: build constraints exclude all Go files in /home/ann/shop/e2e",
     ["go test -tags=e2e ./e2e"], "`-tags=e2e`", "go test ./cart"),
    ("gh pr view 3 --json merged", 'Unknown JSON field: "merged"', ["gh pr view 3 --json mergedAt"], "mergedAt`",
     "gh pr view 3 --json title,mergedAt"),
    ("git add app/[id]/page.tsx", "zsh: no matches found: app/[id]/page.tsx", ["git add 'app/[id]/page.tsx'"],
     "square brackets", "git add 'app/[slug]/page.tsx'"),
    ("python3 x.py", POWERSHELL.format("python3"), ["py x.py"], "Use `py`", "py -m pytest"),
    ("make test", "'make' is not recognized as an internal or external command,", ["mingw32-make test"],
     "`mingw32-make`", "cmake ."),
    ("curl -f localhost:3000/users/7", "curl: (22) The requested URL returned error: 404",
     ["curl -f localhost:3000/api/users/7"], "`api/users/N`, not `users/N`", "curl localhost:3000/api/users/9"),
    ("curl localhost:3000/up", "curl: (7) Failed to connect to localhost port 3000: Connection refused",
     ["curl localhost:8080/up"], "`localhost:8080`", "curl localhost:30001/up"),
    ("pnpm typecheck", '\u2009ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\u2009 Command "typecheck" not found',
     ["pnpm type-check"], "Use `type-check`", "pnpm lint"),
    ("pnpm --filter web test", 'No projects matched the filters in "/home/ann/shop"', ["pnpm --filter @shop/web test"],
     "`--filter @shop/web`", "pnpm --filter web-kit test"),
    ("npx jest --testPathPattern cart", '● Warning:\n  Option "testPathPattern" was replaced by "--testPathPatterns".',
     ["npx jest --testPathPatterns cart"], "Use `--testPathPatterns`", "npx jest --testPathPatterns a"),
    ("bun test", "ReferenceError: document is not defined\n 0 pass\n 3 fail", ["bun run test"], "`bun run test`",
     "bun run test cart"),
    ("npm test", "Command timed out after 2m 0s", ["npm test -- --run"], "times out without `--run`", "npm run lint"),
    ("cargo test -p core", "error: package ID specification `core` did not match any packages",
     ["cargo test -p shop-core"], "`-p shop-core`", "cargo test core"),
    ("cargo build", "zsh: command not found: cargo", ['PATH="$HOME/.cargo/bin:$PATH" cargo build'], ".cargo/bin",
     "~/.cargo/bin/cargo build"),
    ("xcodebuild test -destination 'platform=iOS Simulator,name=iPhone 15'",
     "xcodebuild: error: Unable to find a device matching the provided destination specifier:\n\t{ name:iPhone 15 }",
     ["xcrun simctl list", "xcodebuild test -destination 'platform=iOS Simulator,name=iPhone 17'"], "iPhone 17",
     "xcodebuild test -destination platform=macOS"),
    ("./gradlew assemble", "* What went wrong:\n> SDK location not found. Define a valid SDK location\nBUILD FAILED",
     ["ANDROID_HOME=/opt/sdk ./gradlew assemble"], "`ANDROID_HOME=/opt/sdk`", "./gradlew tasks"),
    ("./gradlew build", "bash: ./gradlew: Permission denied", ["bash gradlew build"], "`bash gradlew`", "ls gradlew"),
    ("dotnet build", "MSBUILD : error MSB1011: Specify which project or solution file to use",
     ["dotnet build Shop.sln"], "`Shop.sln`", "dotnet build Shop.sln -c Release"),
    ("php artisan test", "  SQLSTATE[HY000] [2002] getaddrinfo for mysql failed: Name not known\n  Tests:    3 failed",
     ["vendor/bin/sail artisan test"], "`vendor/bin/sail`", "php -v"),
    ("python manage.py test", "Traceback:\n  File x\nEOFError: EOF when reading a line",
     ["python manage.py test --noinput"], "`manage.py` fails without `--noinput`", "python report.py"),
    ("go test ./...", "--- FAIL: TestSearch\n    a_test.go:3: no such module: fts5\nFAIL", ["go test -tags fts5 ./..."],
     "`-tags fts5`", "go vet ./..."),
    ("docker compose up -d", "no configuration file provided: not found", ["docker compose -f ops/dev.yml up -d"],
     "`-f ops/dev.yml`", "docker ps"),
    ("psql -U postgres", 'psql: error: connection to server failed: FATAL:  role "postgres" does not exist',
     ["psql -U shop"], "`-U shop`", "psql -U shop postgres"),
    ("terraform plan", "╷\n│ Error: No value for required variable\n│ \n╵", ["terraform plan -var-file=dev.tfvars"],
     "`-var-file=dev.tfvars`", "terraform fmt"),
    ("gh pr list", "HTTP 401: Bad credentials (https://api.github.com/graphql)", ["env -u GITHUB_TOKEN gh pr list"],
     "`env -u GITHUB_TOKEN`", "git push"),
    ("python a.py", "bash: Zeile 1: python: Befehl nicht gefunden", ["python3 a.py"], "cannot find `python`", "ls"),
    ("python a.py", "/bin/bash: 行 1: python: 未找到命令", ["python3 a.py"], "cannot find `python`", "ls"),
    ("make test", "make : 无法将“make”项识别为 cmdlet、函数", ["mingw32-make test"], "cannot find `make`", "ls"),
]  # fmt: skip

# Nothing in these commands shows that they will fail.
AFTER = [
    ("npm test", "sh: vitest: command not found", ["npm ci", "npm test"], "until `npm ci` has run"),
    ("pytest", "E   OSError: connection refused\n2 failed in 1s", ["docker compose up -d db", "pytest"],
     "`docker compose up -d db`"),
    ("cargo test", "error: could not find `Cargo.toml` in `/home/ann/shop`", ["cd engine && cargo test"], "`engine`"),
    ("make docs", "make: *** No rule to make target 'docs'.  Stop.", ["cd site && make docs"], "from `site`"),
    ("mypy .", "zsh: command not found: mypy", ["source .venv/bin/activate && mypy ."], "source .venv/bin/activate"),
    ("mvn verify", "Command timed out after 2m 0s", ["nohup mvn verify > log &"], "background"),
    ("pnpm tsc", "src/a.ts(3,21): error TS2307: Cannot find module '@shop/kit' or its type declarations.",
     ["pnpm --filter @shop/kit build", "pnpm tsc"], "until `pnpm --filter @shop/kit build` has run"),
    ("npx playwright test", "    Error: browserType.launch: Executable doesn't exist at /a/chrome\n  1 failed",
     ["npx playwright install", "npx playwright test"], "`npx playwright install`"),
    ("npm run build", "You are using Node.js 16.20.0. Node.js version >= v18.17.0 is required.",
     ["source ~/.nvm/nvm.sh && nvm use && npm run build"], "Put `source ~/.nvm/nvm.sh && nvm use &&` in front"),
    ("bundle exec rspec", "Your Ruby version is 2.6.10, but your Gemfile specified 3.3.0",
     ['eval "$(rbenv init -)" && bundle exec rspec'], 'Put `eval "$(rbenv init -)" &&` in front'),
    ("cargo build", "zsh: command not found: cargo", ['export PATH="$HOME/.cargo/bin:$PATH" && cargo build'], ".cargo"),
    ("cmake --build out", "Error: could not load cache", ["cmake -B out", "cmake --build out"], "until `cmake -B out`"),
    ("mix test", "** (Mix) The database for Shop.Repo couldn't be created", ["docker compose up -d", "mix test"],
     "`docker compose up -d`"),
]  # fmt: skip


@pytest.mark.parametrize(("command", "error", "repair", "advice", "neighbour"), BEFORE)
def test_a_failure_that_the_command_shows_is_caught_before_it(command, error, repair, advice, neighbour):
    [(before, *_, after)] = mined(*[[failed(command, error), *repair]] * 2)
    assert advice in before.rule.statement
    assert (before.rule.lane, after.rule.lane) == ("command", "error")
    assert fires(before, f"{command} 2>&1 | tail -5")
    assert not fires(before, neighbour)
    assert fires(after, failed(command, error))
    assert not fires(after, ok(command))


@pytest.mark.parametrize(("command", "error", "repair", "advice"), AFTER)
def test_any_other_failure_is_explained_when_it_happens(command, error, repair, advice):
    [[*_, check]] = mined(*[[failed(command, error), *repair]] * 2)
    assert advice in check.rule.statement
    assert fires(check, failed(command, error))
    assert not fires(check, ok(command))
    assert not fires(check, ok("grep -rn error docs", f"docs/traps.md:3:{error}"))


@pytest.mark.parametrize(("command", "error", "repair"), [row[:3] for row in BEFORE + AFTER])
def test_one_session_is_no_pattern(command, error, repair):
    assert mined([failed(command, error), *repair] * 3) == []
