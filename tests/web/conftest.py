import shutil

import pytest
from rooms.servers import serving
from web.browsing import LAN_NAME, Tab, chromium

from fangkuai.frontends.web import runtime, site


@pytest.fixture(scope="session")
def cache(request):
    """Pyodide is kept in pytest's cache from run to run."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed, and it fetches Pyodide")
    return request.config.cache.mkdir("fangkuai")


@pytest.fixture(scope="session")
def files(cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "cache_folder", lambda: cache)
        return site.build()


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def server(files):
    with serving(dict(files)) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens the game in a new browser, and fails the test on any console error or outside request."""
    contexts, faults = [], []
    own = (server.url, f"http://{LAN_NAME}:{server.port}/", "blob:")

    def open_game(url=server.url, script="", **options):
        context = browser.new_context(**{"locale": "en-GB", "service_workers": "block", **options})
        contexts.append(context)
        context.add_init_script(script)
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        return Tab(context, url)

    yield open_game
    for context in contexts:
        context.close()
    assert not faults
