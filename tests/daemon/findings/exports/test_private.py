import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.findings.exports import private


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cat /home/ann/x", "cat ~/x"),
        ("PATH=/bin:/Users/ann.lee/bin", "PATH=/bin:~/bin"),
        ("cc -I/home/ann/include", "cc -I~/include"),
        ("file:///Users/ann/x", "file://~/x"),
        (r"C:\Users\Ann Lee\x", r"~\x"),
        (r"c:\\users\\ann\\x", r"~\\x"),
        ("/mnt/c/Users/ann/x /c/Users/ann/x", "~/x ~/x"),
        ("/var/home/ann /root/.ssh ~ann/x", "~ ~/.ssh ~/x"),
        ("/home/zoë/x", "~/x"),
        (".claude/projects/-Users-ann-shop/x", ".claude/projects/~-shop/x"),
        ("/home/\u200bann/x", "~/x"),
        ("mail <ann.lee+x@mail.corp.io>.", "mail <<e-mail>>."),
        ("1+bot[bot]@users.noreply.github.com", "<e-mail>"),
        ("\x1b[31mred\x1b[0m\x07\u202e", "red"),
    ],
)
def test_what_is_private_is_replaced(text, expected):
    assert private.scrubbed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "src/home/page.tsx",
        "./home/index.html",
        "git clone git@github.com:acme/shop.git",
        "npm i react@18.2.0 @types/node logo@2x.png",
        "git reset HEAD~1 ~/x",
        r"rm /(?:home|Users)/[^/]+",
        r"^/home/\w+/",
        r"export API_TOKEN=\S+",
        r"PASSWORD=[A-Za-z0-9]{8,}",
        "(?s).*<secret:(?:token|private-key)>",
    ],
)
def test_a_check_that_names_no_one_may_be_shared(text):
    assert not private.held_by(text)


def test_one_s_own_home_is_known_wherever_it_is(home):
    assert private.scrubbed(f"{home.path}/x") == "~/x"


@given(st.lists(st.sampled_from([" ", "/", "/home/ann", "/Users/ann", "ann@corp.io", "\x1b[0m", '"', "=", "\n"])))
def test_no_mixture_hides_a_name(parts):
    assert "ann" not in private.scrubbed(" ".join(parts)) + private.line('"'.join(parts))
