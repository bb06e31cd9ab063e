"""What commands say about repositories' books."""

from cli.text import count, note, one_line, say
from daemon.rulebook import repobook
from daemon.rulebook.book import REPO, Entry
from store.database import Store


def problems(store: Store, *, here: bool) -> None:
    """Of this checkout, or of all the others. They go to stderr, so that JSON stays whole."""
    ours = repobook.top_here()
    for top, checkout in repobook.checkouts(store).items():
        for problem in checkout.problems if (top == ours) == here else ():
            note(f"Skipped: {problem}")


def changes(store: Store, entries: list[Entry]) -> list[str]:
    waiting = repobook.waiting(entries)
    lines = [f"From .rules/, and off until you turn each on: {count(len(waiting), 'rule')}."] * bool(waiting)
    for entry in repobook.outdated(store, entries):
        newer = next((other.id for other in waiting if entry.id in other.supersedes), None)
        what = f"has changed: see `rules show {newer}`" if newer else f"no longer holds it: `rules retire {entry.id}`"
        lines.append(f"{entry.id} is still on as you activated it, but {one_line(entry.rule.source_ref or '')} {what}.")
    return lines


def before_activation(entries: dict[str, Entry], entry: Entry, replaced: list[Entry]) -> None:
    """Someone else may have written it, so the person sees all that the agent would be told."""
    if entry.book == REPO:
        say(f"    From {one_line(entry.rule.source_ref or '')}. It says: {' '.join(entry.rule.statement.split())}")
    for kind, other, why in repobook.clashes(entries, entry):
        if other not in replaced:
            that = f'{other.id} "{one_line(other.rule.title)}", which is on in the {other.book} book'
            verb = "Contradicts" if kind == "contradiction" else "Overlaps"
            say(f"    {verb} {that}: it {one_line(why)}. `rules retire {other.id}` turns that off.", fg="yellow")
