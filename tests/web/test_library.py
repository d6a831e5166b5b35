"""Every game of the library is played to its end by clicks alone, on a phone's screen."""

import random

import pytest

from _rulespec.model.rules import load_rules
from _rulespec.session.picking import Picker
from _rulespec.session.saves import HUMAN
from _rulespec.session.session import Session
from tests.games.library import SWEPT
from tests.promises.record import OPTIONS
from tests.web import browsing
from tests.web.serving import Client

SMALL = (
    OPTIONS
    | {name: {"size": 3} for name in ("superko_go", "swap_hex", "tak", "torus_go")}
    | {name: {"size": 4} for name in ("ataxx", "hex_expansao", "jumpless_expansao", "knight_expansao")}
    | {"exact_gomoku": {"size": 5}, "quoridor": {"size": 5, "walls_each": 2}, "yahtzee": {"table": 1}}
)
# Seeds whose random games are short, for the games whose usual ones would take seconds to click through.
BRIEF = {
    "amazons": 135,
    "backgammon": 1,
    "blokus_duo": 76,
    "brandubh": 785,
    "chess": 67,
    "chess960": 32,
    "crater_expansao": 278,
    "draughts": 223,
    "hex_expansao": 2832,
    "lines_of_action": 27,
    "minishogi": 140,
    "nine_mens_morris": 1888,
    "santorini": 199,
}
# Games that random play takes too long to end.
SCRIPTS = {
    "abalone": "a1b2 g5g6 d4c3 g8g7 " * 2,
    "shogi": "5i5h 5a5b 5h5i 5b5a " * 3,
    "xiangqi": "b2e2 a9a8 e2e6 a8a9 h2h4 a9a8 h4e4",
    "hive": "Sm13 Sn13 Ql13 Qo13" + " l13l14 o13o12 l14l13 o12o13" * 2,
}
# Each click goes to whatever is on top in the middle of its target, as a finger's would.
CLICKER = """async (steps) => {
    const until = async (find, what) => {
        for (const began = Date.now(); Date.now() - began < 20000; ) {
            const found = find();
            if (found) return found;
            await new Promise((resolve) => setTimeout(resolve));
        }
        throw new Error(`never saw ${what}`);
    };
    const click = (target) => {
        target.scrollIntoView({ block: "nearest" });
        const box = target.getBoundingClientRect();
        document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).closest("button").click();
    };
    const reach = (selector) => until(() => {
        const interlude = document.querySelector('[data-key="Skip to the end"], .primary.choice');
        if (interlude) click(interlude);
        return !interlude && document.querySelector(selector);
    }, selector);
    let time = 0;
    performance.now = () => (time += 1000);
    for (const [index, targets] of steps.entries()) {
        await reach(`.log li:nth-child(${index + 1})`);
        for (const target of targets) {
            click(await reach(`[data-pick]:is([data-cell="${target}"], [data-key="choice ${target}"])`));
        }
    }
    return (await reach(".outcome")).textContent;
}"""


def short_game(rules):
    """Gives the shortest of a few random games, or the scripted one."""
    if rules.name in SCRIPTS:
        session = Session(rules, [HUMAN] * len(rules.players), 0, autosaves=False)
        for text in SCRIPTS[rules.name].split():
            session.play(next(step for step in session.legal_steps() if step.text == text))
        return session
    best = None
    for seed in [BRIEF[rules.name]] if rules.name in BRIEF else range(8):
        chance, session = random.Random(seed), Session(rules, [HUMAN] * len(rules.players), seed, autosaves=False)
        while not session.position.over and session.index < (best.index if best else 1000):
            session.play(chance.choice(session.legal_steps()))
        best = session if session.position.over else best
    return best


def clicks_for(session, index):
    if session.forced_pass(index):
        return []
    position, step = session.positions[index], session.steps[index]
    picker = Picker(position, position.legal_steps())
    while True:
        target = next(it for it, routes in picker.options().items() if any(route.step == step for route in routes))
        if picker.completed_by(target):
            return [*picker.picked, target]
        picker.pick(target)


@pytest.fixture(scope="module")
def page(server, browser):
    page = browsing.open_page(browser, server.link_to(""), **browsing.PHONE)
    yield page
    page.context.close()


@pytest.mark.parametrize("name", SWEPT)
@pytest.mark.slow
def test_it_is_played_to_the_end_by_clicks(server, page, name):
    rules = load_rules(name, SMALL.get(name))
    session = short_game(rules)
    page.goto(link := server.seeded_table(name, session.seats, session.seed, **rules.chosen))
    page.get_by_role("heading", name=rules.title, exact=True).wait_for()
    outcome = page.evaluate(CLICKER, [clicks_for(session, index) for index in range(session.index)])
    with Client(link) as host:
        assert (host.view["outcome"]["text"], host.view["outcome"]["winners"]) == (outcome, session.position.winners)
        assert host.view["steps"] == session.index
    assert not page.problems and page.evaluate("document.documentElement.scrollWidth <= innerWidth")
