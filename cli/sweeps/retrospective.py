"""`rules sweep --session` and `--plan`."""

from pathlib import Path

from cli import layout, workspace
from cli.blocks import Block, Item, Line, Section
from cli.sweeps.sending import Sending
from cli.sweeps.unread import kilobytes
from cli.text import HOST_TITLES, count, day, one_line, print_json, say
from daemon.ingest import history
from daemon.ingest.history import Selection, SessionRow
from daemon.lessons import calls, retrospective
from daemon.lessons.retrospective import Departure, Mistake
from store.database import Store
from store.errors import RulesError

_KINDS = {
    "wrong_premise": ("Wrong premises", "Context line"),
    "blind_spot": ("Blind spots", "Checklist line"),
    "one_off": ("One-offs, which need nothing", ""),
}


def run(sending: Sending, selection: Selection, id: str | None, file: Path | None) -> bool:
    store, caller = sending.opened.store, sending.caller
    plan = retrospective.read_plan(file) if file else None
    rows = _sessions(store, selection, id, file, plan)
    if sending.dry_run:
        sending.show([retrospective.question(store, rows, plan)])
        return True
    if not caller:
        _corrections(store, rows, sending.as_json)
        return True
    question = retrospective.question(store, rows, plan)
    what = f"{'the plan and ' * bool(plan)}the steps of {count(len(rows), 'session')}"
    sending.agree(caller, f"{what} ({kilobytes(calls.size(question))} in 1 call)")
    with caller.alone():
        answer = caller.ask(question)
    found: list[Mistake] | list[Departure]
    if plan is None:
        found, problems = retrospective.mistakes(rows[0], answer)
        key, sections = "mistakes", [Section("Mistakes", list(map(_mistake, found)))]
    else:
        found, problems = retrospective.departures(plan, answer)
        key, sections = "departures", _departures(found)
    if sending.as_json:
        print_json({"sessions": [row.id for row in rows], key: [e.model_dump() for e in found], "problems": problems})
        return not problems
    _headings(rows)
    for section in sections:
        layout.section(section)
    for problem in problems:
        layout.wrap(f"Left out: {problem}", fg="yellow")
    then = "Next: copy the lines that you want into your instructions, or write one as a rule for `rules propose FILE`."
    say(
        f"\n{then if found else f'No {key} are left to show.' if problems else f'The reader found no {key}.'}",
        bold=True,
    )
    return not problems


def _sessions(
    store: Store, selection: Selection, id: str | None, file: Path | None, plan: str | None
) -> list[SessionRow]:
    if id:
        return history.by_ids(history.everything(store), (id,))
    chosen = history.select(store, selection._replace(days=None))
    if not chosen.sessions:
        raise RulesError(workspace.why_empty(chosen), "Name a session with --session ID.")
    if id is not None or not (file and plan):
        return chosen.sessions[:1]
    if rows := retrospective.carried_out(store, chosen.sessions, file.name, plan):
        return rows
    return chosen.sessions[:1]  # the heading names it, so a wrong guess shows


def _headings(rows: list[SessionRow]) -> None:
    for row in rows:
        say(
            f"{row.id} · {HOST_TITLES[row.host]} · {row.repo} · {day(row.ended)} · {one_line(row.title, 50)}", bold=True
        )


def _corrections(store: Store, rows: list[SessionRow], as_json: bool) -> None:
    found = [(row, turn, text) for row in rows for turn, text in retrospective.corrections(store, row)]
    if as_json:
        listed = [{"session": row.id, "turn": turn, "text": text} for row, turn, text in found]
        print_json({"sessions": [row.id for row in rows], "corrections": listed})
        return
    _headings(rows)
    items: list[Block] = [
        Item(one_line(text, 300), f"{f'{row.id[:8]} ' * (len(rows) > 1)}{turn:>3}") for row, turn, text in found
    ]
    layout.section(Section("Your corrections", items or [Line("None was found.")]))
    say("\nNext: for the mistakes behind them, add --reader claude, --reader codex or --reader COMMAND.", bold=True)


def _mistake(mistake: Mistake) -> Item:
    below = (
        Line(f"True: {mistake.true}"),
        Line(f"Missing: {mistake.missing}"),
        Line(f"Findable: {'yes, had it looked' if mistake.findable else 'no'}"),
        Line(f"Fix: {mistake.fix}", "good"),
    )
    return Item(f"The agent said: {mistake.said}", f"turn {mistake.turn}" if mistake.turn else "", below)


def _departures(found: list[Departure]) -> list[Section]:
    sections = {kind: Section(title, []) for kind, (title, _) in _KINDS.items()}
    for each in found:
        below = [Line(f'The plan: "{each.planned}"', "quiet")] * bool(each.planned)
        below += [Line(f"{_KINDS[each.kind][1]}: {each.line}", "good")] * bool(each.line)
        sections[each.kind].blocks.append(Item(each.happened, below=tuple(below)))
    return list(sections.values())
