"""Mean lines on 10x10 in the setting of the published papers. It takes about six minutes of CPU time.

The games are those of `fangkuai lab evaluate --seed 2015`, which `fangkuai lab evolve` never deals.
"""

import sys

from report import table, verdict

from fangkuai.bot import weights
from fangkuai.lab import evaluation, workers

SEED = 2015
PUBLISHED = {"bcts": 3_800, "dt10": 5_000, "dt20": 4_300}
"""From Scherrer, Ghavamzadeh, Gabillon, Lesner and Geist, JMLR 16 (2015)."""


def measure(name: str, games: int, lookahead: bool = False) -> tuple[float, float, tuple[str, ...]]:
    with workers.threads() as pool:
        result = evaluation.evaluate(
            pool, evaluation.Trial(10, 10, lookahead), weights.load(name), games, SEED
        )
    mean, margin = result.mean_lines, result.ci95 or 0
    return mean - margin, mean + margin, (name, f"{games:,}", f"{mean:,.0f}", f"{margin:,.0f}")


def show(title: str, rows: list[tuple[str, ...]]) -> None:
    table((title, "Games", "Mean lines", "+/- 95%", "Target", ""), rows)
    print(flush=True)


if __name__ == "__main__":
    rows = []
    for name, published in PUBLISHED.items():
        low, high, cells = measure(name, 4000)
        rows.append((*cells, f"interval holds {published:,}", verdict(low <= published <= high)))
    low, _, cells = measure(weights.BEST, 2000)
    rows.append((*cells, "interval above 5,000", verdict(low > 5_000)))
    show("One piece searched", rows)
    low, _, cells = measure(weights.BEST, 50, lookahead=True)
    rows.append((*cells, "interval above 20,000", verdict(low > 20_000)))
    show("With look-ahead", rows[-1:])
    sys.exit(any(row[-1] != verdict(True) for row in rows))
