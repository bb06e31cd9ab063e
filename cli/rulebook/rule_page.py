"""Everything about one rule, for people and for scripts."""

from collections.abc import Iterable
from typing import NamedTuple

from cli import workspace
from cli.reporting import effect_text
from cli.reporting.report_rows import LANES
from cli.rulebook import book_table, rule_text, trials
from cli.rulebook.names import Names
from cli.text import HOST_TITLES, day, iso, one_line, print_json, say
from cli.workspace import Workspace
from daemon.engine.schema import Rule
from daemon.findings.effect import Effect, of_rules
from daemon.findings.outcomes import of_rule
from daemon.ingest.history import History, Selection, select
from daemon.rulebook import citations
from daemon.rulebook.backtest import Hit
from daemon.rulebook.book import Entry, is_to_do
from daemon.rulebook.drafts import Quote
from daemon.rulebook.live import LiveFire
from daemon.rulebook.switching import can_hold

_LABEL_WIDTH = 12
_FIRES_SHOWN = 5
_NOT_THE_CHECK = {"title", "statement", "examples", "delivery", "scope_repos", "did", "what", "quote_rx", "claude_md"}
_PLAINER = {
    "gated_command_rx": "before",
    "gated_not_rx": "but not before",
    "required_command_rx": "must run",
    "required_path_rx": "must change",
    "armed_by_events": "due after",
    "armed_by_rx": "due after a prompt with",
}
_ORIGINS = {
    "declared": "An instruction file declares it",
    "asserted": "You stated it",
    "observed": "Seen in your sessions",
    "starter": "A starter rule",
    "written": "Written in a rule file",
    "built-in": "A built-in check",
}


class Page(NamedTuple):
    entry: Entry
    filed: bool
    rule: Rule
    """With all its examples."""
    quotes: list[Quote]
    hits: list[Hit]
    history: History
    successor: Entry | None
    """A proposed rule that will replace it."""
    live: list[LiveFire]
    flags: str = ""
    """What another command needs to find a candidate."""
    effect: Effect | None = None


def gather(opened: Workspace, names: Names, id: str, selection: Selection) -> Page:
    store, rule = opened.store, names.rule(id)
    history = select(store, selection)
    if entry := names.entries.get(id):
        cited = [each for each in citations.of(store, id) if each.kind == "quote"]
        quotes = [Quote(each.text, each.at, source) for each in cited for source in each.sources or ()]
        successors = (other for other in names.entries.values() if id in other.supersedes and other.state == "proposed")
        hits = book_table.replayed(opened, [entry], history)[id]
        page = Page(entry, True, rule, quotes, hits, history, next(successors, None), of_rule(store, id))
        return page._replace(effect=next(iter(of_rules(store, [id])), None))
    draft = names.draft(id)
    unseen = rule.source == "catalogue" and not names.proposal(id)
    entry = Entry(id, rule, "built-in" if unseen else draft.origin, suggested_mode=draft.suggested_mode)
    hits = book_table.replayed(opened, [entry], history)[id]
    return Page(entry, False, rule, list(draft.quotes), hits, history, None, [], names.flags)


def print_as_json(page: Page) -> None:
    print_json(
        {
            **rule_text.as_json(page.entry),
            **({} if page.filed else {"state": "candidate", "book": None}),
            "rule": page.rule.body(),
            "quotes": [{"text": q.text, "at": iso(q.at), "session": q.source.id} for q in page.quotes],
            **trials.hits_as_json(page.hits, page.history),
            "live_fires": [
                {**fire._asdict(), "at": iso(fire.at), "happened_anyway": fire.happened_anyway} for fire in page.live
            ],
            "effect": page.effect and effect_text.as_json(page.effect),
            "history": [{"at": iso(at), "what": what, "detail": detail} for at, what, detail in page.entry.history],
        }
    )


def show(page: Page) -> None:
    entry, rule = page.entry, page.rule
    say(f"{entry.id}  {one_line(rule.title)}", bold=True)
    _field("State", [_state(page)])
    _field("Says", rule.statement.splitlines())
    when = "For you to do" if is_to_do(rule) else LANES[rule.lane].capitalize()
    _field("When", [f"{when}, {rule_text.reach(rule)}.", *_check(rule)])
    _field("Origin", _origin(entry, rule))
    _field("You said", (f'"{one_line(q.text, 300)}" ({day(q.at)}, session {q.source.id[:13]})' for q in page.quotes))
    if rule.examples:
        _field("Fires on", map(rule_text.case, rule.examples.fires))
        _field("Silent on", map(rule_text.case, rule.examples.silent))
    if rule.lane != "note":
        _field("Replay", _replay(page))
    if entry.active_since and not is_to_do(rule):
        _field("Live", _live(page.live))
    for label, text in effect_text.fields(page.effect) if page.effect else ():
        _field(label, [text])
    _field("History", (f"{day(at)}: {_happened(what, detail)}" for at, what, detail in entry.history))
    say(f"Next: {_next_step(page)}.", bold=True)


def _field(label: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        say(line, ("" if number else label).ljust(_LABEL_WIDTH))


def _state(page: Page) -> str:
    entry = page.entry
    if not page.filed:
        return "A candidate: it is not in your rulebook."
    where = "the repository's book" if entry.book == "repo" else f"your {entry.book} rulebook"
    if entry.state == "active":
        return f"Active in {where}. Mode {entry.mode}: {rule_text.effect(entry.rule, entry.mode)}."
    return f"{entry.state.capitalize()}, in {where}. It is off."


def _check(rule: Rule) -> list[str]:
    body = {key: value for key, value in rule.body().items() if key not in {*_NOT_THE_CHECK, "source", "source_ref"}}
    parts = {**body.pop("matcher", {}), **body.pop("ordering", {}), **body}
    parts = {_PLAINER.get(key, key): value for key, value in parts.items()}
    shown = {key: ", ".join(value) if isinstance(value, list) else value for key, value in parts.items()}
    return [f"  {key}: {one_line(str(value), 2000)}" for key, value in shown.items() if key != "event"]


def _origin(entry: Entry, rule: Rule) -> list[str]:
    place = one_line(rule.source_ref or "")
    telling = place and not place.endswith(f":{entry.candidate or entry.id}")  # a miner's only repeats the id
    lines = [_ORIGINS.get(entry.origin, entry.origin) + (f" ({place})." if telling else ".")]
    return lines + ([f'"{one_line(rule.claude_md.text, 400)}"'] if rule.claude_md else [])


def _replay(page: Page) -> list[str]:
    if not page.history.sessions:
        return [workspace.why_empty(page.history)]
    return trials.hit_lines(page.hits, page.history, _FIRES_SHOWN)


def _live(fires: list[LiveFire]) -> list[str]:
    heard = [fire for fire in fires if fire.heard]
    if not heard:
        return ["It has not spoken to an agent yet."]
    lines = [effect_text.outcomes(heard)]
    for fire in heard[:_FIRES_SHOWN]:
        where = f"{HOST_TITLES.get(fire.host, fire.host)} {fire.session_id[:13]}"
        lines.append(f"{day(fire.at):>11}  {where}  {fire.action}  {one_line(fire.detail, 60)}".rstrip())
        if fire.next:
            lines.append(f"{'':11}  then: {one_line(fire.next, 70)} ({effect_text.OUTCOMES[fire.outcome]})")
    return lines


def _happened(what: str, detail: str) -> str:
    if what == "activated":
        return f"turned on, in {detail} mode"
    if what == "superseded":
        return f"superseded by {detail}" if detail else "no longer in .rules/"
    return f"{what}: {one_line(detail, 400)}" if detail else what


def _next_step(page: Page) -> str:
    entry = page.entry
    if not page.filed:
        name = entry.id + page.flags
        return f"`rules propose {name}` files it, and `rules retire {name}` dismisses it"
    if page.successor:
        return f"a newer version is waiting: `rules show {page.successor.id}`"
    if entry.state == "active" and not can_hold(entry):
        return f"`rules retire {entry.id}` turns it off"
    if entry.state == "active":
        other = "pause" if entry.mode == "advise" else "advise"
        return (
            f"`rules activate {entry.id} --mode {other}` changes its mode, and `rules retire {entry.id}` turns it off"
        )
    mode = "" if entry.suggested_mode == "advise" else f" --mode {entry.suggested_mode}"
    return "`rules list` shows your rulebook" if entry.erased else f"`rules activate {entry.id}{mode}` turns it on"
