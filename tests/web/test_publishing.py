"""The runtime, the site and the server, with no browser."""

import gzip
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from hashlib import sha256
from http.client import HTTPConnection
from io import BytesIO
from unittest.mock import MagicMock
from zipfile import ZipFile

import pytest
from rooms.servers import serving

from fangkuai import FangkuaiError
from fangkuai.frontends.web import listening, publish, runtime, site
from fangkuai.frontends.web.inside.frames import Frames
from fangkuai.render.pixels.ops import Box, Rect, Sprite


def get(port, path, **headers):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.headers, response.read()


def zipped(files, name):
    (content,) = (content for path, content in files.items() if path.endswith(name))
    return ZipFile(BytesIO(content)).namelist()


@pytest.fixture
def cdn(tmp_path, monkeypatch):
    """A stand-in on loopback, for a computer with no npm."""
    monkeypatch.setenv("FANGKUAI_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(runtime, "HASHES", {"pyodide.mjs": sha256(b"sound").hexdigest()})
    with serving({"pyodide.mjs": b"sound"}) as server:
        monkeypatch.setattr(runtime, "CDN", server.url)
        yield server


def test_the_runtime_is_fetched_once_and_again_if_damaged(cdn, tmp_path):
    path = runtime.fetch() / "pyodide.mjs"
    assert path.is_relative_to(tmp_path)
    path.write_bytes(b"damaged")
    runtime.fetch()
    cdn.site = {}
    assert (runtime.fetch() / "pyodide.mjs").read_bytes() == b"sound"


@pytest.mark.parametrize(("served", "cause"), [({}, "404"), ({"pyodide.mjs": b"other"}, "wrong checksum")])
def test_a_failed_fetch_says_what_to_do(cdn, tmp_path, served, cause):
    cdn.site = served
    with pytest.raises(FangkuaiError, match=f"{cause}.*try again, or put pyodide.mjs .* into"):
        runtime.fetch()
    assert not list(tmp_path.rglob("*.mjs"))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_a_failing_npm_is_quoted(cdn, tmp_path):
    (tmp_path / "npm").write_text("#!/bin/sh\necho 'npm error code ENOTFOUND' >&2; exit 1")
    (tmp_path / "npm").chmod(0o755)
    with pytest.raises(FangkuaiError, match=r"npm pack failed \(npm error code ENOTFOUND\)"):
        runtime.fetch()


def test_the_site_holds_only_what_a_browser_needs(files):
    game = zipped(files, "game.zip")
    assert "fangkuai/app/app.pyc" in game and "asyncio/__init__.pyc" in zipped(files, "stdlib.zip")
    assert not [name for name in game if re.search("/(lab|cli|desktop|terminal)/|database|publish", name)]
    assert sum(len(gzip.compress(content, 6)) for content in files.values()) < 8_000_000
    assert b"Mozilla Public License" in files["NOTICE.txt"]
    assert {icon["src"] for icon in json.loads(files["manifest.webmanifest"])["icons"]} < files.keys()


def test_a_site_built_without_node_plays(visit, server, cache, tmp_path, monkeypatch):
    shutil.copytree(cache, tmp_path / "cache", ignore=shutil.ignore_patterns("compiled.zip"))
    monkeypatch.setenv("FANGKUAI_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    server.site = site.build()
    assert "fangkuai/app/app.py" in zipped(server.site, "game.zip")
    tab = visit()
    tab.start()
    tab.press("Space")
    assert tab.get("game().pieces") == 1


def test_out_replaces_its_own_files_and_no_others(tmp_path, monkeypatch):
    def write(**files):
        monkeypatch.setattr(
            site, "build", lambda _server: {name.replace("_", "/"): text for name, text in files.items()}
        )
        publish.write_site(tmp_path)

    write(index=b"1", a_old=b"1", b_old=b"1", b_edited=b"1")
    for name in ("CNAME", "b/mine", "b/edited"):
        (tmp_path / name).write_bytes(b"mine")
    write(index=b"2", c_new=b"2")
    found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert found == {publish.LISTING, "index", "CNAME", "b", "b/mine", "b/edited", "c", "c/new"}

    with pytest.raises(FangkuaiError, match="CNAME is in the way"):
        write(index=b"3", CNAME=b"3")
    assert [(tmp_path / name).read_bytes() for name in ("index", "CNAME")] == [b"2", b"mine"]
    with pytest.raises(FangkuaiError, match="cannot write the site"):
        publish.write_site(tmp_path / "CNAME")


def test_the_server_serves_the_site_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    monkeypatch.chdir(tmp_path)
    with serving({"index.html": b"page", "pyodide-1/a.wasm": b"code"}) as server:
        port = server.port
        _, headers, body = get(port, "/?from=qr")
        assert (body, headers["Cache-Control"]) == (b"page", "no-cache")
        _, headers, body = get(port, "/pyodide-1/a.wasm", **{"Accept-Encoding": "gzip"})
        assert (gzip.decompress(body), headers["Content-Type"]) == (b"code", "application/wasm")
        for path in ("/notes.txt", "/pyodide-1/", "/pyodide-1/../notes.txt", f"/{tmp_path}/notes.txt"):
            assert get(port, path)[0] == 404
        with pytest.raises(FangkuaiError, match=f"port {port}: .*try another"):
            listening.serve(None, port)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_the_command_prints_its_address_and_stops_quietly(files, cache, tmp_path, monkeypatch):
    (tmp_path / "cache").symlink_to(cache)
    monkeypatch.setenv("FANGKUAI_HOME", str(tmp_path))
    command = [sys.executable, "-m", "fangkuai", "web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1]
            assert b"<canvas" in get(int(port), "/")[2]
            process.send_signal(signal.SIGINT)
            assert (process.wait(10), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def test_host_shows_a_qr_code_of_an_address_that_a_phone_can_reach(monkeypatch, capsys):
    listener = MagicMock()
    listener.__enter__().getsockname.return_value = ("0.0.0.0", 8420)
    probe = MagicMock()
    probe().__enter__().getsockname.return_value = ("192.168.1.7", 1)
    monkeypatch.setattr(listening, "listen", lambda *_: listener)
    monkeypatch.setattr(listening, "Server", MagicMock())
    monkeypatch.setattr(listening, "asyncio", MagicMock())
    monkeypatch.setattr(listening, "signal", MagicMock())
    monkeypatch.setattr(socket, "socket", probe)
    monkeypatch.setattr(site, "build", lambda _server: {})
    listening.serve("0.0.0.0", 8420)
    printed = capsys.readouterr().out
    assert "http://192.168.1.7:8420/" in printed and "█" in printed


def test_a_sprite_is_sent_once_and_freed_when_dropped():
    frames, area = Frames(), Box(0, 0, 4, 4)
    sprite = Sprite(4, 4, [Sprite(2, 2, [Rect(0, 0, 2, 2, "#FFFFFF")]).at(1, 1)])

    def sent(ops):
        _, new, dropped, _ = json.loads(frames.encode([(area, ops)], None))
        return [number for number, *_ in new], sorted(dropped)

    assert sent([sprite.at(0, 0)]) == ([0, 1], [])
    assert sent([sprite.at(1, 0)]) == ([], [])
    del sprite
    assert sent([]) == ([], [0, 1])
