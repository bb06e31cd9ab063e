import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.ingest.clean import clean_text
from daemon.ingest.folders import remote_key
from daemon.ingest.secrets import redact
from tests.support import call, edit, header, message, run, say, turn

TAIL = "Zq8" * 12
TOKEN = f"ghp_{TAIL}"
BEGIN, END = (f"-----{word} OPENSSH PRIVATE KEY-----" for word in ("BEGIN", "END"))

SECRETS = [
    *(
        (f"use {prefix}{TAIL} now", "use <secret:token> now")
        for prefix in ("ghp_", "github_pat_", "glpat-", "sk-ant-", "sk-")
    ),
    *((f"={prefix}{TAIL}", "=<secret:token>") for prefix in ("xoxb-", "sk_live_", "npm_", "hf_", "AIza", "pypi-Ag")),
    ("id AKIA" + "ZQ8X" * 4, "id <secret:token>"),
    (f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}", "<secret:token>"),
    (f"a\n{BEGIN}\n{TAIL}\n{END}\nb", "a\n<secret:private-key>\nb"),
    (f"{BEGIN}\n{TAIL}\n{TAIL}\n[cut]", "<secret:private-key>\n[cut]"),
    ("curl -H 'Authorization: Bearer Zq8Zq8' x", "curl -H 'Authorization: Bearer <secret:authorization>' x"),
    ('{"authorization": "Basic Zq8Zq8=="}', '{"authorization": "Basic <secret:authorization>"}'),
    (f"-H 'X-Api-Key: {TAIL}'", "-H 'X-Api-Key: <secret:credential>'"),
    ("postgres://ann:Zq8@x@db:5432/shop", "postgres://ann:<secret:password>@db:5432/shop"),
    ("curl -u ann:Zq8Zq8 x", "curl -u ann:<secret:password> x"),
    ("mysql -u root -pZq8Zq8 shop", "mysql -u root -p<secret:password> shop"),
    ("  POSTGRES_PASSWORD: mysecret", "  POSTGRES_PASSWORD: <secret:credential>"),
    ("set DB_PASSWORD to `Zq8`", "set DB_PASSWORD to `<secret:credential>`"),
    ("DB_PASSWORD=Zq8 make", "DB_PASSWORD=<secret:credential> make"),
    ("PGPASSWORD=password psql", "PGPASSWORD=<secret:credential> psql"),
    ("export API_KEY='Zq8 and more'", "export API_KEY='<secret:credential>'"),
    ('  "clientSecret": "Zq8",', '  "clientSecret": "<secret:credential>",'),
    ("db:\n  password: Zq8Zq8\n", "db:\n  password: <secret:credential>\n"),
    ("aws_secret_access_key = Zq8/Zq8+", "aws_secret_access_key = <secret:credential>"),
    ("login --password Zq8Zq8 now", "login --password <secret:credential> now"),
    ("https://x/?access_token=Zq8&a=b", "https://x/?access_token=<secret:credential>&a=b"),
]
# Each holds a secret wherever it says Zq8.
SPELLINGS = [
    f"STRIPE_KEY={TAIL}",
    f"APP_KEY=base64:{TAIL}=",
    "DB_PASSWORD=Zq8&Zq8(Zq8",
    "DB_PASSWORD='$Zq8Zq8'",
    'DB_PASSWORD="Zq8\\"Zq8"',
    "DB_PASSWORD_PROD=Zq8",
    'password   = "Zq8"',
    "DB_PASSWORD ?= Zq8",
    "ENV DB_PASSWORD Zq8",
    "Server=x;Uid=ann;Pwd=Zq8;",
    "<password>Zq8</password>",
    "machine x login ann password Zq8",
    "my password is Zq8Zq8 for now",
    "CREATE USER ann WITH PASSWORD 'Zq8';",
    "postgres://ann:Zq8/Zq8@db/shop",
    f"https://{TAIL}@example.com/shop",
    "aws configure set aws_secret_access_key Zq8",
    "docker login -u ann -p Zq8",
    "redis-cli -a Zq8 ping",
    "gh secret set DEPLOY --body Zq8",
    "curl -u 'ann:Zq8&Zq8' x",
    f'{{"auth": "{TAIL}=="}}',
    f"client-key-data: {TAIL}",
    'req.Header.Set("Authorization", "Basic Zq8Zq8")',
    f"https://example.com/a?sig={TAIL}",
    "define('DB_PASSWORD', 'Zq8');",
    "- name: DB_PASSWORD\n  value: Zq8",
    f"     1→{BEGIN}\n     2→{TAIL}\n     3→{TAIL}",
]
HARMLESS = [
    'echo "token:"; git push -f; echo "done"',
    "CACHE_KEY = 'settings_v2'",
    "TOKEN_URL=https://example.com/oauth2",
    "http://localhost:5173/node_modules/@vite/client",
    "docker login -u ann && mkdir -p out",
    "read the key from `API_KEY`",
    "the password is checked on login; a token expires",
    'API_KEY=$API_KEY TOKEN="${TOKEN}" make',
    "token = get_token(user)",
    "login(password=password, token=args.token)",
    "  password: string;",
    "const apiKey = process.env.API_KEY",
    'KEY = os.environ["API_KEY"]',
    "if token == other:",
    't.Fatalf("read token: %v", err)',
    "max_tokens=4096",
    "Authorization: Bearer $TOKEN",
    "https://example.com:8080/@ann and git@example.com:ann/shop.git",
    "commit 0123456789abcdef0123456789abcdef01234567 of task-abcdefghijklmnopqrstuvwxyz",
]


@pytest.mark.parametrize(("text", "expected"), SECRETS)
def test_a_secret_is_replaced_by_its_kind(text, expected):
    assert redact(text) == expected
    assert redact(expected) == expected


@pytest.mark.parametrize("text", SPELLINGS)
def test_no_part_of_a_secret_is_left_however_it_is_assigned(text):
    assert "Zq8" not in redact(text)
    assert redact(redact(text)) == redact(text)


def test_a_remote_is_stored_without_its_query():
    assert remote_key(f"https://example.com/ann/shop.git?token={TAIL}") == "example.com/ann/shop"


@pytest.mark.parametrize("text", HARMLESS)
def test_text_that_only_names_a_secret_is_intact(text):
    assert redact(text) == text


@given(st.integers(0, 300), st.integers(0, 300), st.sampled_from(["", "\0", "\x1b[1m"]), st.integers(0, 39))
def test_neither_bounding_nor_escapes_leave_part_of_a_token(before, after, escape, at):
    text = f"{'é' * before} {TOKEN[:at]}{escape}{TOKEN[at:]} {'x' * after}"
    assert "Zq8" not in clean_text(text, 100)


def test_a_token_reaches_no_file_or_output_by_any_route(home):
    home.claude(
        "s",
        say(f"use {TOKEN}; read the key from `API_KEY`"),
        {"type": "queue-operation", "operation": "enqueue", "content": f"also {TOKEN}"},
        run(f"git push -f https://{TOKEN}@example.com", f"denied {TOKEN} " + "x" * 500, 1),
        edit("a.py", f"KEY = '{TOKEN}'"),
        call("WebFetch", {"url": f"https://example.com/{TOKEN}"}),
        call("Skill", {"skill": "deploy", "args": TOKEN}),
        message("assistant", f"I used {TOKEN}"),
        run(f"sleep 9 {TOKEN}")[0],
    )
    home.codex("c", header("c", git={"repository_url": f"https://ann:{TOKEN}@example.com/ann/shop.git"}), turn(TOKEN))
    outputs = [home.run("report", "--full").output, str(home.proposals()), str(home.sessions())]
    assert not home.holds(TAIL)
    assert not any(TAIL in output for output in outputs)
    assert home.said()["s"][0] == "use <secret:token>; read the key from `API_KEY`"
    assert "secret-in-command" in home.proposals()
