import pytest

from tests.web import browsing
from tests.web.serving import Server

QUICK = ("--effort", "20", "--engine", "core")


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), *QUICK) as running:
        yield running


@pytest.fixture
def serve(tmp_path):
    """Starts a server for one test alone."""
    return lambda *arguments: Server(tmp_path, *QUICK, *arguments)


@pytest.fixture(scope="package")
def browser():
    if not browsing.CHROMIUM:
        pytest.skip("Chromium is not installed; on Debian, apt-get install chromium")
    with browsing.chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens links. No page may have had an error, and that includes anything which its security policy blocked."""
    pages = []

    def open_link(link, **options):
        pages.append(browsing.open_page(browser, link, **options))
        return pages[-1]

    yield open_link
    for page in pages:
        page.context.close()
    assert not [problem for page in pages for problem in page.problems if "WebSocket connection" not in problem]
