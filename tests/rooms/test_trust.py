"""What a server refuses of a client, and a client of a server."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rooms.simulation import MS, QUICK, SECOND, SERVER, Route, World, play_at_random, tap

from fangkuai import Rules
from fangkuai.match.verify import verify
from fangkuai.net import messages
from fangkuai.net.client import Client
from fangkuai.net.games import offer
from fangkuai.net.links import Link, fresh_code
from fangkuai.net.messages import AddBot, Adjust, Batch, Remove, RoomError, StopMatch, Wish
from fangkuai.server import hall


def wire_of(world, client):
    return next(wire for wire in reversed(world.wires) if wire.route is client.route)


def batch(time=0, inputs=(), **changes):
    return json.dumps(
        {"type": "Batch", "round": 0, "seat": 1, "number": 0, "time": time, "inputs": inputs} | changes
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (batch(9, [[0, "hard_drop"], [0, "lock", 1]]), "piece 1 differs"),
        (batch(9, [[0, "hard_drop"]]), "piece 1 differs"),
        (batch(9, [[0, "place", [0, 0, 0, 0, False]]]), "only keys"),
        (batch(9, [[0, "undo"]]), "only keys"),
        (batch(9, [[0, "garbage", [1, 0]]]), "not due"),
        (batch(9, [[10, "left"]]), "after the time"),
        (batch(SECOND), "runs fast"),
        (batch(number=1), "out of order"),
        (batch(seat=0), "out of order"),
        (batch(round=1), "out of order"),
        (batch(imposed=True), "out of order"),
        (batch(inputs=7), "expected a list"),
        (
            '{"type": "Attack", "sender": 1, "target": 0, "rows": 9, "time": 0, "deadline": 0}',
            "no known type",
        ),
        ('{"type": "Wish", "name": "a\\u001b[2J"}', "a name"),
        ('{"type": ["Wish"]}', "no known type"),
        ("[" * 5_000, "not JSON"),
        ("nonsense", "not JSON"),
        (b"{}", "must be text"),
        (" " * 70_000, "up to 64 KB"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_message_puts_its_sender_out_with_the_reason_and_the_room_goes_on(world, text, cause):
    ann, bo, cy = world.join(), world.join(), world.join()
    world.start()
    wire_of(world, bo).send(text), world.run(SECOND)
    assert (bo.failure.reason, cause in bo.failure.detail) == ("broken", True), bo.failure.detail
    assert ann.match.is_running and cy.match.is_running and ann.match.places == [None, 3, None]


def test_garbage_cannot_be_ignored_or_made_smaller(world):
    ann, deaf, mean = world.join(), world.join(), world.join()
    world.start(QUICK)
    deaf.match.own.hear = lambda attack: None
    mean.match.own.hear = lambda attack: mean.match.own.flying.append(replace(attack, rows=1))
    tap(ann, "hard_drop hard_drop"), world.run(4 * SECOND)
    assert "past garbage" in deaf.failure.detail and "not due" in mean.failure.detail


def test_only_the_host_is_obeyed_and_the_next_who_came_succeeds_them(world):
    ann, bo, cy = world.join(), world.join(), world.join()
    for order in (AddBot(1), Remove(cy.member), Adjust(cy.member, handicap=50), offer(QUICK)):
        bo.send(order)
    world.run(SECOND)
    assert [m.handicap for m in cy.roster.members] == [0, 0, 0] and cy.game.rules.name == "versus"
    ann.leave(), world.run(SECOND), bo.send(Remove(cy.member)), world.run(SECOND)
    assert bo.is_host and cy.failure.reason == world.join(token=cy.token).failure.reason == "removed"


def test_rules_that_cannot_be_played_are_refused(world):
    ann = world.join()
    data = json.loads(messages.write(offer(Rules.load("zen"))))
    wire_of(world, ann).send(json.dumps(data)), world.run(SECOND)
    assert ann.failure.detail == "the game has no end"


def test_the_ninth_watches_and_the_thirty_third_is_refused(world):
    clients = [world.join() for _ in range(33)]
    assert [client.me.watching for client in clients[7:9]] == [False, True]
    assert clients[32].failure.reason == "full"


def test_another_version_is_told_so(world):
    wire = Route(world).dial(f"rooms/{fresh_code()}")
    wire.send('{"type": "Hello", "protocol": 2, "new": 1}'), world.run(SECOND)
    assert json.loads(wire.take()[0])[0]["reason"] == "version"


def visit(world, route, link):
    world.clients.append(client := Client(route.dial, link, "", "program"))
    world.until(lambda: client.is_in or client.failure)
    return client.failure.reason if client.failure else "in"


def test_guessing_codes_is_stopped_even_at_the_right_one_but_not_for_ever(world):
    ann, route = world.join(), Route(world)
    tries = [visit(world, route, Link(SERVER, fresh_code())) for _ in range(22)]
    assert (tries[:20], tries[-1], visit(world, route, ann.link)) == (
        ["no_room"] * 20,
        "guessing",
        "guessing",
    )
    world.run(4 * SECOND)
    assert visit(world, route, ann.link) == "in"


def test_rooms_sockets_and_bots_have_limits(world, monkeypatch):
    for name, most in (("ROOMS_AN_ADDRESS", 2), ("SOCKETS_AN_ADDRESS", 3), ("MOST_BOTS", 1)):
        monkeypatch.setattr(hall, name, most)
    world.hall, route = hall.Hall(most_rooms=3), Route(world)
    assert [visit(world, route, Link(SERVER)) for _ in range(3)] == ["in", "in", "crowded"]
    assert [visit(world, route, world.clients[0].link) for _ in range(2)] == ["in", "crowded"]
    assert [visit(world, Route(world), Link(SERVER)) for _ in range(2)] == ["in", "busy"]
    second = world.clients[1]
    second.send(AddBot(1)), second.send(AddBot(1)), world.run(SECOND)
    assert len(second.roster.members) == 2


def test_a_flood_is_put_out_and_a_held_key_is_not(world):
    ann, bo = world.join(), world.join()
    for _ in range(400):
        ann.choose(offer(Rules.load("versus"))), world.run(25 * MS)
    for _ in range(2_000):
        bo.send(Wish(name="Bo"))
    world.run(SECOND)
    assert (ann.failure, bo.failure.reason) == (None, "flood")


def test_a_room_waits_for_a_host_who_is_away_but_not_for_ever_and_leaves_nothing_behind():
    world = World(step_ms=1_000)
    ann = world.join()
    world.clients.clear(), wire_of(world, ann).close(), world.run(300 * SECOND)
    assert (again := world.join(link=ann.link, token=ann.token)).is_host
    world.run(3_601 * SECOND)
    assert again.failure.reason == "idle"
    silent = Route(world).dial(f"rooms/{fresh_code()}")
    world.run(70 * SECOND)
    assert "no Hello" in silent.take()[0]
    assert not any(value for value in vars(world.hall).values() if isinstance(value, dict))


@pytest.mark.parametrize(
    "message",
    [
        Batch(0, 0, 99, 0, []),
        {"type": "RoundBegan"},
        {"type": "RoundEnded", "places": [1, 2, 3]},
        {"type": "Attack", "sender": 5, "target": 0, "rows": 1, "time": 0, "deadline": 0},
        {"type": "Roster", "host": 1, "members": [{"number": 1, "name": "\x1b[2J"}]},
        {"type": "ChosenGame", "rules": {"width": 4_000}},
        {"type": "ChosenGame", "rules": {}},
        {"type": "Welcome", "member": 9, "qr": []},
        "wrong lock",
    ],
)
def test_a_client_leaves_a_server_that_sends_what_cannot_be(world, message):
    _ann, bo = world.join(), world.join()
    world.start()
    if message == "wrong lock":
        message = Batch(0, 0, 0, 9, [[0, "hard_drop"], [0, "lock", 1]])
    text = json.dumps(message) if isinstance(message, dict) else messages.write(message)
    wire_of(world, bo).post(f"[{text}]"), world.run(150 * MS)
    assert bo.failure.reason == "garbled"


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("http://192.168.1.7:8420/K7QX2M9D", "http://192.168.1.7:8420/K7QX2M9D"),
        (" 192.168.1.7/k7qx 2m9d\r\n", "http://192.168.1.7:8420/K7QX2M9D"),
        ("１９２。168.1.7：8420　K7QX-2M9D", "http://192.168.1.7:8420/K7QX2M9D"),
        ("HTTPS://Example.org/games/K7QX2M9D?from=chat#top", "https://example.org/games/K7QX2M9D"),
        ("example.org/K7QX2M9D/", "https://example.org/K7QX2M9D"),
        ("example.org/games/", "https://example.org/games/"),
        ("ws://[::1]:9", "http://[::1]:9/"),
        ("http://example.org", "http://example.org/"),
        ("localhost", "http://localhost:8420/"),
        ("k7qx 2m9d", "https://last.example/K7QX2M9D"),
    ],
)
def test_links_as_people_type_them(typed, link):
    found = Link.parse(typed, "https://last.example/")
    assert str(found) == link and Link.parse(found.shown) == found


@pytest.mark.parametrize(
    "typed", ["", "K7QX2M9", "K7QX2M9O", "a.org/K7QX2M9", "a.org:99999", "ftp://a.org", "a@b.org"]
)
def test_what_is_no_link(typed):
    with pytest.raises(RoomError, match="bad_link"):
        Link.parse(typed, SERVER)


ORDERS = [
    *(Wish(ready=True),) * 4,
    *(Wish(ready=False), Wish(watching=True), Wish(watching=False), Wish(name="Bo"), AddBot(1), StopMatch()),
    *(offer(QUICK.replace(rounds=rounds, goal_lines=3 * (not rounds))) for rounds in (0, 2)),
    *(order for n in (1, 2, 4) for order in (Remove(n), Adjust(n, 1, 50, True), Adjust(n, watching=False))),
]
DEEDS = ["join", "leave", "cut", "drop", "reload", "all ready", "play", "wait", *range(len(ORDERS))]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(DEEDS) | st.sampled_from(DEEDS[:8]), st.integers(0, 9)),
        min_size=10,
        max_size=40,
    )
)
def test_any_order_of_joins_leaves_drops_and_messages_leaves_the_room_sound(deeds):
    world = World(step_ms=150)
    first, _second = world.join(), world.join(lag_ms=150)
    first.choose(offer(QUICK))
    room, seen = world.room, set()
    for deed, number in deeds:
        if not (present := [client for client in world.clients if not client.failure]):
            break
        client = present[number % len(present)]
        if deed == "join":
            world.join(link=first.link, lag_ms=30 * number)
        elif deed == "leave":
            client.leave()
        elif deed == "cut":
            client.route.cut_until = world.now + number * 5 * SECOND
        elif deed == "drop":
            for wire in (wire for wire in world.wires if wire.route is client.route):
                wire.close(), wire.hang_up()
        elif deed == "reload":
            world.clients.remove(client), world.join(link=first.link, token=client.token)
        elif deed == "all ready":
            for each in present:
                each.send(Wish(ready=True))
        elif isinstance(deed, int):
            client.send(ORDERS[deed])
        for _ in range(1 + 3 * number * (deed in ("play", "wait", "all ready"))):
            for each in present * (deed == "play"):
                play_at_random(each, world.chance)
            world.run(world.step)
        seen |= {client.match for client in world.clients if client.match and client.match.rounds}
        people = [member for member in room.members if member.bot is None]
        assert len(room.roster.players) <= 8 and people == [occupant.member for occupant in room.occupants]
        assert all(occupant.member.away == (occupant.peer is None) for occupant in room.occupants)
    for client in world.clients:
        client.route.cut_until = 0
    world.run(8 * SECOND)
    assert not [
        c.failure.detail for c in world.clients if c.failure and c.failure.reason in ("broken", "garbled")
    ]
    present = [client for client in world.clients if not client.failure]
    assert all(client.is_in and client.roster == present[0].roster for client in present)
    for outcome in filter(None, (match.outcome() for match in seen)):
        assert verify(outcome.recording).wins == outcome.match.wins


def test_play_that_was_held_back_cannot_be_sent_all_at_once(world):
    _ann, bo = world.join(), world.join()
    world.start(), world.clients.remove(bo), world.run(20 * SECOND)
    wire_of(world, bo).send(batch(19 * SECOND)), world.clients.append(bo), world.run(SECOND)
    assert "runs fast" in bo.failure.detail


def test_one_who_pads_their_log_is_put_out_long_before_the_match_is_full(world):
    ann, bo = world.join(), world.join()
    world.start(), world.clients.remove(bo)
    for number in range(9):
        wire_of(world, bo).send(batch(0, [[0, "-cw"]] * 4_000, number=number)), world.run(SECOND // 2)
    assert len(ann.roster.members) == 1 and sum(map(len, world.room.contest.feed)) < 300_000


def test_a_host_who_is_away_has_half_a_minute_from_the_first_friend(world):
    ann = world.join()
    world.clients.clear(), wire_of(world, ann).close(), world.run(40 * SECOND)
    friend = world.join(link=ann.link)
    world.run(25 * SECOND), world.clients.append(ann), world.run(2 * SECOND)
    assert ann.is_host and ann.is_in and not friend.is_host


def test_a_fault_in_one_room_closes_only_that(world, capsys):
    ann, bo = world.join(), world.join(link=Link(SERVER))
    world.hall.rooms[ann.link.code].tick = lambda now: 1 / 0
    world.run(SECOND)
    assert (ann.failure.reason, bo.failure) == (
        "closed",
        None,
    ) and "ZeroDivisionError" in capsys.readouterr().err
