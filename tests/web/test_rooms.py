"""Rooms on real sockets: the window, the page and the terminal together, and servers behind nginx."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import psutil
from helpers import ROOT
from PIL import ImageGrab
from rooms.servers import admitted, serving
from screens import needs, virtual_display
from terminal.terminals import Tmux, has_ended
from web.browsing import PHONE, Tab
from windows import Session, until

from fangkuai.match.recording import Recording
from fangkuai.match.verify import verify
from fangkuai.net.links import Link
from fangkuai.storage.history import History
from fangkuai.storage.sqlite.database import Database

COMMAND = [sys.executable, "-m", "fangkuai"]
KEPT = "[context.history.recording(record).dumps() for record in context.history.all()]"


def home_with_runtime(folder, cache):
    folder.mkdir()
    (folder / "cache").symlink_to(cache)
    return folder


def kept(home):
    with closing(Database(home / "fangkuai.db")) as store:
        return [History(store).recording(record).dumps() for record in History(store).all()]


def sockets_of(process):
    return psutil.Process(process.pid).net_connections()


def scanned(window):
    """What a camera reads off the screen."""
    ImageGrab.grab(xdisplay=window.environment["DISPLAY"]).save(picture := window.home / "screen.png")
    return subprocess.run(
        ["zbarimg", "-q", "--raw", "--nodbus", picture], capture_output=True, text=True
    ).stdout


@needs("Xvfb", "xdotool", "tmux", "zbarimg")
def test_a_window_hosts_and_a_phone_and_a_terminal_get_the_same_result(files, cache, browser, tmp_path):
    with ExitStack() as stack:
        window = Session(stack.enter_context(virtual_display()), home_with_runtime(tmp_path / "host", cache))
        process = stack.enter_context(window.running())
        until(window.highlight)
        assert sockets_of(process) == psutil.Process(process.pid).children() == []
        window.send("key", "Up", "Up", "Return", "Return")
        link = re.sub("//[^:]+", "//127.0.0.1", until(lambda: scanned(window)).strip())
        window.send("key", "Up", "Left", "Left", "Down")

        context = stack.enter_context(browser.new_context(**PHONE, locale="en-GB", service_workers="block"))
        phone = Tab(context, link)
        phone.until("'I am ready' in texts()"), phone.tap("I am ready")
        terminal = Tmux(tmp_path)
        stack.callback(terminal, "kill-server")
        terminal.launch("join", link, "--name", "Tao")
        terminal.expect("Tao (you)"), terminal.press("Enter"), terminal.expect("Waiting for Player 1")
        window.send("key", "Return")

        phone.until("getattr(app.screen, 'match', None) and app.screen.match.is_running")
        phone.tap("left", "hard_drop"), phone.reload()
        phone.until("getattr(app.screen, 'match', None)"), phone.page.close()
        phone = Tab(context, link)
        terminal.expect("3 of 3")
        until(lambda: window.send("key", "space") and "2 of 3" in terminal.screen())
        phone.until("getattr(app.screen, 'match', None) and app.screen.match.is_running")
        phone.tap("right", "hard_drop"), time.sleep(0.5)
        until(lambda: terminal.press("Left", "Space") or "Winner" in terminal.screen())
        terminal.expect("You: no. 2 of 3")
        phone.until("'Winner: Player 2' in texts()")
        (text,) = until(lambda: kept(window.home))
        assert phone.get(KEPT) == until(lambda: kept(tmp_path)) == [text]
        assert [
            (each.place, each.figures.pieces > 1) for each in verify(Recording.loads(text)).standings()
        ] == [
            (3, True),
            (1, True),
            (2, True),
        ]

        (server,) = psutil.Process(process.pid).children()
        time.sleep(1), window.send("key", "Escape", "Escape", "Down", "Return")
        terminal.expect("The room has closed"), phone.until("'The room has closed' in texts()")
        until(lambda: has_ended(server))


@needs("tmux")
def test_a_terminal_hosts_and_is_told_when_phones_cannot_join(tmp_path):
    (tmp_path / "npm").write_text("#!/bin/sh\nexit 1")
    (tmp_path / "npm").chmod(0o755)
    terminal = Tmux(tmp_path)
    try:
        terminal.launch(PATH=tmp_path), terminal.expect("Play together")
        terminal.press("Up", "Up", "Enter", "Enter")
        link = re.search(r":\d+/\w{8}", terminal.expect("Phones cannot join"))[0]
        with subprocess.Popen(
            [*COMMAND, "join", f"127.0.0.1{link}", "--bot", "casual"], stdout=subprocess.PIPE
        ) as bot:
            terminal.expect("Everyone else is ready")
            server = terminal.game.children()[0]
            terminal.game.kill()
            assert bot.wait(10) == 1 and until(lambda: has_ended(server))
    finally:
        terminal("kill-server")


@contextmanager
def web_server(home):
    environment = os.environ | {"FANGKUAI_HOME": str(home)}
    with subprocess.Popen(
        [*COMMAND, "web", "--port", "0"], stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            yield process, re.search(r":(\d+)/", process.stdout.readline())[1]
        finally:
            process.terminate()


@needs("nginx", "openssl")
def test_the_manuals_nginx_spreads_rooms_over_two_servers_with_tls(files, cache, tmp_path, monkeypatch):
    home = home_with_runtime(tmp_path / "home", cache)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test"
    )
    subprocess.run(
        [*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, capture_output=True
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
    with ExitStack() as stack:
        (one, first), (two, second) = (stack.enter_context(web_server(home)) for _ in range(2))
        site = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs" / "rooms.md").read_text(encoding="utf-8"), re.S
        )[1]
        ours = {":8421": f":{first}", ":8422": f":{second}", " 443": f" 127.0.0.1:{port}"}
        site = re.sub("|".join(ours), lambda found: ours[found[0]], site.replace("/etc/ssl/example.org/", ""))
        spools = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools} {site} }}"
        )
        nginx = stack.enter_context(
            subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "log"])
        )
        stack.callback(nginx.terminate)
        until(lambda: sockets_of(nginx))
        for _room in range(16):
            stack.callback((host := admitted(Link(f"https://127.0.0.1:{port}/"))).leave)
            stack.callback((guest := admitted(host.link)).leave)
            assert len(guest.roster.members) == 2
        sockets = [len(sockets_of(server)) - 1 for server in (one, two)]
        assert sum(sockets) == 32 and min(sockets) > 0


def test_a_static_copy_uses_the_server_that_it_was_told_of(visit, server, files):
    with serving() as rooms:
        page = files["index.html"].replace(b'"server": "./"', f'"server": {json.dumps(rooms.url)}'.encode())
        server.site = {**files, "index.html": page}
        tab = visit()
        tab.click("Play together", "Open a room"), tab.until("'Only this computer can join' in texts()")
        assert (len(rooms.hall.rooms), len(server.hall.rooms)) == (1, 0)
        tab.click("Leave"), until(lambda: not rooms.hall.rooms)
        tab.reload()
        assert tab.screen == "Home"
