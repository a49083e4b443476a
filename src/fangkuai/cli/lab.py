"""`fangkuai lab evaluate` and `fangkuai lab evolve`."""

import json
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from ..bot import weights
from ..errors import FangkuaiError
from ..lab import evaluation, workers
from ..lab.evaluation import Trial
from ..lab.journal import Origin
from ..lab.layout import Layout
from .parsing import Parser, whole_number

WEIGHTS = "|".join((*weights.BUILT_IN, "FILE"))


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    arguments.run(arguments)
    return 0


def _evaluate(arguments: Namespace) -> None:
    trial, player = arguments.size._replace(lookahead=arguments.lookahead), weights.load(arguments.weights)
    with (
        _executor(arguments) as executor,
        tqdm(total=arguments.games, unit="game", disable=None, leave=False) as bar,
    ):
        played = 0

        def progress(games: int, pieces: int) -> None:
            nonlocal played
            played += pieces
            bar.set_postfix_str(f"{played:,} pieces", refresh=not games)
            bar.update(games)

        result = evaluation.evaluate(executor, trial, player, arguments.games, arguments.seed, progress)
    size = f"{trial.width}x{trial.height}"
    if arguments.json:
        asked = {
            "weights": arguments.weights,
            "size": size,
            "lookahead": trial.lookahead,
            "seed": arguments.seed,
        }
        print(json.dumps(asked | asdict(result)))
        return
    interval = "" if result.ci95 is None else f" +/- {result.ci95:,.1f} (95%)"
    search = " with look-ahead" if trial.lookahead else ""
    print(f"{arguments.weights} on {size}{search}: {result.mean_lines:,.1f}{interval} lines a game")
    print(f"Games: {result.games:,}. Pieces: {result.pieces:,}, at {result.pieces_per_second:,.0f} a second.")


def _evolve(arguments: Namespace) -> None:
    from ..lab.evolution import Evolution  # Matplotlib is slow to import.

    first = None if arguments.weights is None else weights.load(arguments.weights)
    with _executor(arguments) as executor:
        try:
            evolution = Evolution(arguments.out, Origin(arguments.seed, arguments.population, first))
            if evolution.generations:
                print(f"Resuming after generation {len(evolution.generations)}.", flush=True)
                evolution.save()
            for generation in evolution.run(executor, arguments.size, arguments.games, arguments.generations):
                print(
                    f"Generation {len(evolution.generations)} of {arguments.generations}: "
                    f"mean {fmean(generation.lines):,.1f} lines, best {max(generation.lines):,.1f}",
                    flush=True,
                )
        except OSError as error:
            if error.filename is None:
                raise
            raise FangkuaiError(f"{error.filename}: {error.strerror}") from None
    print(f"Wrote the weights to {evolution.out} and the learning curve to {evolution.plot}.")


def _executor(arguments: Namespace) -> AbstractContextManager[Executor]:
    if arguments.scheduler is None:
        return workers.threads(arguments.workers)
    return workers.cluster(arguments.scheduler)


def _parser() -> ArgumentParser:
    parser = Parser(prog="fangkuai lab", description="Measure and breed the weights of a player.")
    commands = parser.add_subparsers(required=True)

    about = "play games in the setting of the published papers, and report the mean lines"
    evaluate = commands.add_parser("evaluate", help=about, description=about)
    evaluate.set_defaults(run=_evaluate)
    evaluate.add_argument("--weights", default=weights.BEST, metavar=WEIGHTS, help="default: %(default)s")
    evaluate.add_argument("--lookahead", action="store_true", help="weigh the replies to all seven pieces")
    evaluate.add_argument("--json", action="store_true", help="print the result for a program")
    _add_shared(evaluate, size="10x10", games=100, games_are="how many to play")

    about = "breed weights with CMA-ES; run it again to resume"
    evolve = commands.add_parser("evolve", help=about, description=about)
    evolve.set_defaults(run=_evolve)
    evolve.add_argument(
        "--out", type=Path, default="weights.json", metavar="FILE", help="default: %(default)s"
    )
    evolve.add_argument("--weights", metavar=WEIGHTS, help="start from these (default: from nothing)")
    _add_number(evolve, "--generations", 1, 100_000, 50, "how many in all, with those of earlier runs")
    _add_number(evolve, "--population", 4, 1_000, 100, "candidates in a generation")
    _add_shared(evolve, size="10x7", games=10, games_are="for each candidate")
    return parser


def _add_shared(parser: ArgumentParser, size: str, games: int, games_are: str) -> None:
    parser.add_argument("--size", type=_size, default=size, metavar="WxH", help="default: %(default)s")
    _add_number(parser, "--games", 1, 100_000, games, games_are)
    _add_number(parser, "--seed", 0, 2**32 - 1, 0, "decides every piece")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers", type=whole_number(1, 1024), metavar="N", help="threads (default: every core)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="play on the Dask cluster of this scheduler")


def _add_number(parser: ArgumentParser, flag: str, low: int, high: int, default: int, meaning: str) -> None:
    text = f"{meaning} (default: {default})"
    parser.add_argument(flag, type=whole_number(low, high), default=default, metavar="N", help=text)


def _size(text: str) -> Trial:
    match = re.fullmatch("([0-9]{1,9})[x×]([0-9]{1,9})", text.lower())
    if not match:
        raise ArgumentTypeError(f"expected columns and rows such as 10x20, found {text[:40]!r}")
    width, height = map(int, match.groups())
    try:
        Layout.of(evaluation.tables(width, height))
    except FangkuaiError as error:
        raise ArgumentTypeError(str(error)) from None
    return Trial(width, height)
