"""Train the turn signals, and measure them on turns that were left out."""

from collections.abc import Iterable
from pathlib import Path

import click
from msgspec import msgpack

from daemon.ingest.signals import Flags, model
from training import examples, fitting
from training.examples import Example

Judged = list[tuple[Example, Flags]]


@click.command(help=__doc__)
@click.argument("labels", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=model.FILE, help="Weights file.")
@click.option("--measure/--no-measure", default=True, help="Train again without each project, and score that one.")
def main(labels: Path, corpus: Path, output: Path, measure: bool) -> None:
    real, written = examples.real(labels, corpus), list(examples.written(held_out=False))
    projects = sorted({example.source for example in real})
    if len(projects) < 3:
        raise click.UsageError("Thresholds are chosen across projects. Label turns from at least three.")
    trained = fitting.train(real, written)
    output.write_bytes(msgpack.encode(trained))
    click.echo(f"Wrote {output.stat().st_size:,} bytes to {output}.")
    if measure:
        _show("Project left out", [pair for project in projects for pair in _left_out(project, real, written)])
        _show("Made up, held out", _judge(trained, examples.written(held_out=True)))


def _left_out(project: str, real: list[Example], written: list[Example]) -> Judged:
    trained = fitting.train([example for example in real if example.source != project], written)
    return _judge(trained, (example for example in real if example.source == project))


def _judge(trained: model.Model, turns: Iterable[Example]) -> Judged:
    return [(example, trained.flags(example.features)) for example in turns]


def _show(title: str, judged: Judged) -> None:
    click.echo(f"\n{title:20} turns  precision  recall     F1  standards found  flagged")
    for source in dict.fromkeys(example.source for example, _ in judged):
        click.echo(_row(source, [pair for pair in judged if pair[0].source == source]))
    click.echo(_row("pooled", judged))


def _row(name: str, judged: Judged) -> str:
    flagged = [example.correction for example, flags in judged if flags.correction]
    right, true = sum(flagged), sum(example.correction for example, _ in judged)
    precision, recall, f1 = right / (len(flagged) or 1), right / (true or 1), 2 * right / (len(flagged) + true or 1)
    standards = [flags.standard for example, flags in judged if example.standard]
    found, share = f"{sum(standards)} of {len(standards)}", sum(flags.standard for _, flags in judged) / len(judged)
    return f"{name:20} {len(judged):5} {precision:10.3f} {recall:7.3f} {f1:6.3f} {found:>16} {share:8.1%}"


if __name__ == "__main__":
    main()
