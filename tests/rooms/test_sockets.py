"""The server and `fangkuai join --bot` on loopback."""

import json
import socket
import subprocess
import sys

import pytest
from rooms import relay
from rooms.servers import admitted, keep_up, serving
from rooms.simulation import QUICK
from websockets.sync.client import connect

from fangkuai.net import messages
from fangkuai.net.games import offer
from fangkuai.net.links import Link
from fangkuai.net.messages import AddBot, Hello, Wish


@pytest.fixture
def server():
    with serving() as running:
        yield running


def test_two_bots_join_by_command_play_and_agree(server, tmp_path, run):
    host = admitted(Link(server.url), watches=True)
    host.choose(offer(QUICK.replace(rounds=0, goal_lines=2))), host.send(Wish(ready=True))
    command = [sys.executable, "-m", "fangkuai", "join", str(host.link), "--json", "--bot"]
    bots = [
        subprocess.Popen([*command, level, "--save", tmp_path / level], stdout=subprocess.PIPE, text=True)
        for level in ("master", "Casual")
    ]
    keep_up(host, lambda: all(bot.poll() is not None for bot in bots))
    host.leave()
    (link, result), same = (bot.communicate()[0].splitlines() for bot in bots)
    assert [link, result] == same and link == str(host.link)
    assert json.loads(result)["players"][json.loads(result)["winner"]] == "master"
    assert (tmp_path / "master").read_text() == (tmp_path / "Casual").read_text()
    assert "played in a room" in run("replay master --verify")


def test_each_failure_of_the_command_says_what_to_do(server, run):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        unused = probe.getsockname()[1]
    for words, advice in {
        f"127.0.0.1:{unused} --bot best": "Wi-Fi? A firewall",
        f"{server.url}K7QX2M9D --bot best": "No such room. Check the code",
        "K7QX2M9D --bot best": "whole link",
        "K7QX2M9O": "not a room's link",
        f"{server.url} --bot nobody": "one of best, beginner",
        f"{server.url} --json": "go with --bot",
    }.items():
        assert advice in run(f"join {words}", status=1)


def test_a_reader_that_has_stopped_stalls_nobody_and_nothing_piles_up_for_it(server, monkeypatch):
    monkeypatch.setattr("fangkuai.server.serving.CONGESTION", 8_000)
    host = admitted(Link(server.url))
    stuck = socket.socket()
    stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048), stuck.connect(("127.0.0.1", server.port))
    with connect(host.link.socket_url, sock=stuck, max_queue=1, close_timeout=0) as slow:
        slow.send(messages.write(Hello(1, "a" * 32, "b" * 32)))
        keep_up(host, lambda: len(host.roster.members) == 2)
        (room,) = server.hall.rooms.values()
        transport = room.occupants[1].peer.transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2048)
        for number in range(40):
            host.send(AddBot(1)), host.send(Wish(name=str(number)))
            keep_up(host, lambda name=str(number): host.me.name == name)
        assert room.occupants[1].peer.is_congested and transport.get_write_buffer_size() < 10_000
    host.leave()


def test_a_server_that_stops_tells_everyone():
    with serving() as server:
        host = admitted(Link(server.url))
    assert keep_up(host, lambda: host.failure).reason == "closed"


def test_matches_through_a_real_relay_that_lags_and_cuts_end_with_the_servers_replays():
    assert relay.run(matches=4, longest_cut=1) > 0
