"""Chromium, and a page of the server in it."""

import shutil
from contextlib import contextmanager

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1200, "height": 800}}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


def open_page(browser, link, **options):
    """Opens a link in a browser of its own. `problems` gathers its errors, and `received` all that it is sent."""
    page = browser.new_context(**{"reduced_motion": "reduce", **DESKTOP, **options}).new_page()
    page.problems, page.received = [], []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: page.received.append(text)))
    page.goto(link)
    return page


def cell(page, name):
    return page.locator(f'button[aria-label^="{name}, "]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
