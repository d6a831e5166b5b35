"""How soon the page can be played, and how soon a busy server answers: `python -m tests.benchmarks.web`."""

import asyncio
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from websockets.asyncio.client import connect

from tests.web import browsing
from tests.web.serving import Client, Server, greeting_of, socket_of, steps_in

RUNS, TABLES, SECONDS = 5, 200, 30
GAMES = ("expansao", "pocket_cats", "crazy_eights", "chess", "go")
# How many tables play against the computer, and the mean seconds that a person takes over a step.
LOADS = ((0, 2), (20, 2), (200, 2), (20, 1))
WHEN_PLAYABLE = """new MutationObserver(() => {
    if (document.querySelector("[data-pick]")) window.playableAt ??= Date.now();
}).observe(document, { subtree: true, attributes: true, childList: true })"""


def page_times(browser, folder, game):
    """Gives the seconds until something can be picked: from opening the link, and from starting the command."""
    page = browser.new_context(**browsing.DESKTOP).new_page()
    page.add_init_script(WHEN_PLAYABLE)
    started = time.time()
    with Server(folder, game) as server:
        opened = time.time()
        page.goto(server.url)
        page.wait_for_selector("[data-pick]")
        playable = page.evaluate("playableAt") / 1000
    page.context.close()
    return playable - opened, playable - started


async def person(link, pace, delays, chance):
    """Plays at random, and notes how long each step takes to come back. The host starts a finished game again."""
    async with connect(socket_of(link), proxy=None, max_size=None) as socket:
        await socket.send(greeting_of(link))
        version = sent = None
        async for text in socket:
            view = json.loads(text)
            assert view["type"] != "notice", view
            if view["type"] != "view" or view["version"] == version:
                continue
            if sent:
                delays.append(time.perf_counter() - sent)
            version, sent = view["version"], None
            if view["offer"]:
                await asyncio.sleep(chance.expovariate(1 / pace))
                step, sent = chance.choice(steps_in(view["offer"])), time.perf_counter()
                await socket.send(json.dumps({"type": "play", "version": version, "step": step}))
            elif view["outcome"] and view["host"]:
                await socket.send(json.dumps({"type": "again", "version": version}))


async def crowd(links, pace):
    delays = []
    people = [asyncio.create_task(person(link, pace, delays, random.Random(n))) for n, link in enumerate(links)]
    await asyncio.sleep(5)
    delays.clear()
    done, _ = await asyncio.wait(people, timeout=SECONDS, return_when=asyncio.FIRST_COMPLETED)
    assert not done, done
    return delays


def step_times(folder, computers, pace):
    with Server(folder) as server:
        links = []
        for number in range(TABLES):
            # The start page must keep to the limit on a link's messages.
            time.sleep(0.04)
            link = server.new_table(GAMES[number % len(GAMES)], ["here", "hard" if number < computers else "friend"])
            with Client(link) as host:
                links += [link] if number < computers else [link, host.view["host"]["links"]["seats"][1]]
        return asyncio.run(crowd(links, pace))


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        # With bytecode kept, as it is in any installation.
        os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": root}
        with browsing.chromium() as browser:
            for game in GAMES[:2]:
                _, *runs = (page_times(browser, Path(tempfile.mkdtemp(dir=root)), game) for _ in range(RUNS + 1))
                opened, started = map(statistics.median, zip(*runs, strict=True))
                print(f"{game}: playable {opened:.2f} s after the link is opened, {started:.2f} s after the command")
        for computers, pace in LOADS:
            delays = step_times(Path(tempfile.mkdtemp(dir=root)), computers, pace)
            cuts = [f"{1000 * cut:.0f}" for cut in statistics.quantiles(delays, n=100)]
            load = f"{TABLES} tables, {computers} with a computer, {len(delays) / SECONDS:.0f} steps a second"
            print(f"{load}: median {cuts[49]} ms, 95% within {cuts[94]} ms, 99% within {cuts[98]} ms", flush=True)


if __name__ == "__main__":
    main()
