"""`rules sweep --shape` and `--checks`: shaping, with the agent in a chat as the reader."""

from pathlib import Path

from cli.sweeps.unread import sweep_flags
from cli.text import count, one_line, print_json, say, verbatim
from cli.workspace import Workspace
from daemon import userfiles
from daemon.ingest import history
from daemon.ingest.history import Selection
from daemon.lessons import questions, shapes, unshaped
from daemon.lessons.answers import listed
from daemon.lessons.recorded import Recorded
from daemon.lessons.topics import Topic
from daemon.mining import candidates
from daemon.mining.instructions import sources


def _waiting(opened: Workspace, selection: Selection, files: tuple[Path, ...]) -> dict[str, Topic]:
    given = candidates.compiled(sources.given(files)).left
    return {topic.id: topic for topic in unshaped.waiting(opened.store, history.select(opened.store, selection), given)}


def show(opened: Workspace, selection: Selection, files: tuple[Path, ...], as_json: bool) -> bool:
    recorded = Recorded(opened.store, opened.sync.environment, sources.given(files))
    with opened.store.snapshot():
        waiting = _waiting(opened, selection, files)
        items = questions.items(opened.store, waiting.values(), recorded.documents)
    flags = sweep_flags(selection, files)
    if as_json:
        listed = [{"id": id, "kind": waiting[id].kind, "text": text} for id, text in items.items()]
        print_json({"instructions": questions.prompt("shaping"), "items": listed, "waiting": len(waiting)})
    elif items:
        verbatim("\n".join([questions.prompt("shaping"), *items.values()]))
        say(f"\nThese are {len(items):,} of {len(waiting):,}. Next: `rules sweep --checks FILE{flags}`.", bold=True)
    else:
        say(f"Nothing waits for a check. Next: `rules sweep --no-reader{flags}`.", bold=True)
    return True


def record(
    opened: Workspace, selection: Selection, files: tuple[Path, ...], file: Path, dry_run: bool, as_json: bool
) -> bool:
    """False if a check was refused. Its topic then goes on waiting."""
    answers, store = listed(userfiles.read(file), "checks", str(file)), opened.store
    waiting, settled = _waiting(opened, selection, files), shapes.stored(store)
    tried = [shapes.tried(answer, waiting) for answer in answers]
    tried = [each for each in tried if each.id not in settled]  # the whole file may come again, with a few fixed
    sound = [each for each in tried if not each.problems]
    if not dry_run:
        shapes.save(store, [(waiting[each.id], each.rule) for each in sound])
        opened.sync.catch_up()
    if as_json:
        rows = [{"id": each.id, "has_check": bool(each.rule), "problems": each.problems} for each in tried]
        print_json({"dry_run": dry_run, "checks": rows})
        return sound == tried
    for each in tried:
        for problem in each.problems:
            say(f"{one_line(each.id)}  refused  {problem}", fg="red")
    kept, flags = sum(bool(each.rule) for each in sound), sweep_flags(selection, files)
    done = (
        f"{'This would keep' if dry_run else 'Kept'} {count(kept, 'check')}; {len(sound) - kept:,} had none that fits"
    )
    then = f"`rules sweep --no-reader{flags}`" if sound == tried else "fix the refused ones and give the file again"
    say(f"{done}. Next: {then}.", bold=True)
    return sound == tried
