"""Counts the ways to place IOLJSZT on an empty board, with SRS and no hold or half turn.

Independent move generators agree on the total, so it checks every kick and tuck of the compiled flood fill.
"""

import sys
import time

from report import number, table, verdict

from fangkuai import Rules
from fangkuai.lab.perft import perft

QUEUE, AGREED = "IOLJSZT", 2_647_076_135

if __name__ == "__main__":
    rules = Rules.load("marathon").replace(half_turn=False)
    rows = []
    perft(rules, "I")  # Compile before the clock starts.
    for depth in range(1, len(QUEUE) + 1):
        start = time.process_time()
        count = perft(rules, QUEUE[:depth])
        rows.append((QUEUE[:depth], f"{count:,}", number(time.process_time() - start)))
    table(("Pieces", "Ways", "CPU seconds"), rows)
    print(f"Other generators count {AGREED:,}: {verdict(count == AGREED)}")
    sys.exit(count != AGREED)
