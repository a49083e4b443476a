import json
import socket
import subprocess
import sys
import threading
import time
from itertools import pairwise

import psutil
import pytest
from distributed import Client, LocalCluster
from PIL import Image

from fangkuai import FangkuaiError, Game
from fangkuai.bot import Bot, weights
from fangkuai.cli.lab import main
from fangkuai.lab import evaluation, workers

COMMAND = [sys.executable, "-c", "import sys; from fangkuai.cli.lab import main; main(sys.argv[1:])"]


@pytest.fixture
def evaluate(capsys):
    def run(options, *more):
        assert main(["evaluate", "--json", *options.split(), *more]) == 0
        result = json.loads(capsys.readouterr().out)
        assert result.pop("pieces_per_second") > 0
        return result

    return run


def evolve(out, generations, *more):
    options = f"--size 10x6 --population 16 --games 4 --generations {generations}"
    return ["evolve", "--out", str(out), *options.split(), *more]


def test_a_seed_decides_the_result_however_many_workers_there_are(evaluate):
    one = evaluate("--size 10x6 --games 300 --workers 1")
    assert one == evaluate("--size 10x6 --games 300 --workers 3")
    assert one["pieces"] != evaluate("--size 10x6 --games 300 --seed 1")["pieces"]
    assert 0 <= one["pieces"] * 4 - one["mean_lines"] * 300 * 10 <= 300 * 60  # The cells left on the boards.


def test_cutting_games_into_short_jobs_changes_nothing():
    def lines(searches):
        with workers.threads(2) as pool:
            jobs = evaluation.play(pool, evaluation.Trial(10, 6), [weights.load()], range(1, 200), searches)
            return sorted(line for _, ended, _ in jobs for line in ended)

    assert lines(70) == lines(10**6)


def test_players_rank_as_they_should(evaluate):
    options = ("--weights dellacherie", "--weights dt10", "", "--lookahead --games 150")
    results = [evaluate(f"--size 10x6 --games 2000 {option}") for option in options]
    for worse, better in pairwise(results):
        assert worse["mean_lines"] + worse["ci95"] < better["mean_lines"] - better["ci95"]


def test_the_interval_is_students():
    assert evaluation.margin([5]) is None
    assert evaluation.margin([0, 2]) == pytest.approx(12.706)
    assert evaluation.margin([1, 2, 3, 4, 5]) == pytest.approx(2.776 * 0.5**0.5, rel=0.001)


def test_the_report_for_people(capsys):
    main(["evaluate", "--size", "10X6", "--games", "1", "--weights", "bcts"])
    assert capsys.readouterr().out.startswith("bcts on 10x6: ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "required"),
        ("breed", "invalid choice"),
        ("evaluate --games 0", "--games: expected a whole number from 1 to 100,000"),
        ("evaluate --seed -1", "--seed: expected"),
        ("evaluate --size 10", "--size: expected columns and rows"),
        ("evaluate --size 2x10", "width: expected a number from 4"),
        ("evaluate --size 40x60", "too large"),
        ("evaluate --weights dt30", "did you mean"),
        ("evaluate --workers 2 --scheduler here", "not allowed with"),
        ("evaluate --scheduler=", "expected an address"),
        ("evolve --out weights.png", "ends in .json"),
        ("evolve --out missing/weights.json", "No such file"),
    ],
)
def test_bad_arguments_are_refused_in_one_line(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FangkuaiError, match=cause) as caught:
        main(options.split())
    assert "\n" not in str(caught.value)


def test_evolution_learns_and_its_file_serves_evaluate_and_the_bot(tmp_path, capsys, evaluate):
    out = tmp_path / "bred.json"
    main(evolve(out, 1))
    assert "Generation 1 of 1: mean" in capsys.readouterr().out
    first = evaluate("--size 10x6 --weights", str(out))
    main(evolve(out, 30))
    assert "Resuming after generation 1." in capsys.readouterr().out
    assert evaluate("--size 10x6 --weights", str(out))["mean_lines"] > 3 * first["mean_lines"] + 10
    assert Image.open(tmp_path / "bred.png").size == (800, 450)
    game, bot = Game("sprint", seed=0), Bot(weights=weights.load(out))
    for _ in range(30):
        game.place(bot.choose(game))
    assert game.lines >= 5


def test_evolution_goes_on_exactly_after_a_kill(tmp_path):
    killed, whole = tmp_path / "killed.json", tmp_path / "whole.json"
    with subprocess.Popen(COMMAND + evolve(killed, 1000), stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("Generation 2 "))
        process.kill()
    journal = killed.with_suffix(".jsonl")
    generations = journal.read_text().count("\n") + 2
    with journal.open("a") as file:
        file.write('{"size":"10x')
    main(evolve(killed, generations))
    main(evolve(whole, generations, "--workers", "1"))
    assert killed.read_text() == whole.read_text()
    assert journal.read_text() == whole.with_suffix(".jsonl").read_text()


def test_evolution_overwrites_nothing_that_it_did_not_make(tmp_path):
    out = tmp_path / "mine.json"
    out.write_text("precious")
    with pytest.raises(FangkuaiError, match="exists"):
        main(evolve(out, 1))
    out.unlink()
    main(evolve(out, 1, "--weights", "dt10"))
    bred = out.read_text()
    with pytest.raises(FangkuaiError, match="begun with --seed 0"):
        main(evolve(out, 2, "--weights", "dt10", "--seed", "1"))
    with pytest.raises(FangkuaiError, match="begun with other --weights"):
        main(evolve(out, 2))
    for content in ("precious", "precious\n"):
        out.with_suffix(".jsonl").write_text(content)
        with pytest.raises(FangkuaiError, match="cannot resume"):
            main(evolve(out, 2))
        assert out.with_suffix(".jsonl").read_text() == content
    assert out.read_text() == bred


def local_cluster(count):
    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(tmp_path, evaluate):
    options = "--size 10x6 --games 10000"
    expected, killed = evaluate(options), []
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        address, pid = client.run(lambda: psutil.Process().pid).popitem()

        def kill_while_it_plays():
            worker, deadline = cluster.scheduler.workers[address], time.monotonic() + 120
            while len(worker.processing) < 2 and time.monotonic() < deadline:
                time.sleep(0.01)
            killed.append(len(worker.processing))
            psutil.Process(pid).kill()

        killer = threading.Thread(target=kill_while_it_plays)
        killer.start()
        assert evaluate(options, "--scheduler", cluster.scheduler_address) == expected
        killer.join()
        assert killed[0] > 0
        main(evolve(tmp_path / "there.json", 2, "--scheduler", cluster.scheduler_address))
    main(evolve(tmp_path / "here.json", 2))
    assert (tmp_path / "there.json").read_text() == (tmp_path / "here.json").read_text()


def test_a_scheduler_that_cannot_help_is_named(monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 1)
    monkeypatch.setattr(workers, "WORKER_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(FangkuaiError, match="cannot reach a Dask scheduler"):
            main(["evaluate", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"])
    with local_cluster(0) as cluster, pytest.raises(FangkuaiError, match="has no workers"):
        main(["evaluate", "--scheduler", cluster.scheduler_address])


def test_a_worker_with_other_sources_is_refused():
    with pytest.raises(FangkuaiError, match="another version"):
        evaluation._job(evaluation.Trial(), weights.load(), None, 1, "other sources")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FangkuaiError, match=r"\[cluster\]"):
        main(["evaluate", "--scheduler", "never used"])
