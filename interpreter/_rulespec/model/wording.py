"""Names, steps and what the rules say, as people write them."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from _rulespec.engines.candidates import Answer, chosen, move_of
from _rulespec.model import manual
from _rulespec.model.figures import figure_at
from _rulespec.model.history import EVERYBODY, Line
from _rulespec.model.observation import Observation
from _rulespec.model.reading import Reader, Unknown
from _rulespec.model.rules import Rules
from _rulespec.model.snapshot import Snapshot
from _rulespec.model.step import Step
from _rulespec.model.words import in_words, sentence_case, sentence_of
from rulespec.diagnostics import listed
from rulespec.errors import RulesError
from rulespec.program import code
from rulespec.program.graph import SKIPPED
from rulespec.program.looks import Aspect, Hole, Look, Telling
from rulespec.program.masks import members
from rulespec.program.notation import NONE, write_wording
from rulespec.program.slots import MOVER
from rulespec.program.types import CELL, CELLS, PLAYER, Type

__all__ = ["called", "said", "sentence_case", "tally", "text_of", "told", "verdict"]

Chosen = dict[str, tuple[Type, int]]


def called(rules: Rules, name: str) -> str:
    """Gives a player, enum value, kind, move, zone, var, option or end as people write it."""
    looks = rules.components.looks
    return looks.called(name, next((space for space in ("name", "move", "end") if (space, name) in looks.names), ""))


def said(snapshot: Snapshot, for_scripts: bool = False) -> list[str]:
    """Gives what the rules said during the last step: as sentences, or `for_scripts` as it is written."""
    rules, lines = snapshot.rules, snapshot.chapter.said
    write = write_wording if for_scripts else sentence_of
    return [_address(rules, it, for_scripts) + write(rules.components, it.wording, it.values) for it in lines]


def _address(rules: Rules, line: Line, for_scripts: bool) -> str:
    if line.listeners == EVERYBODY:
        return ""
    names = (rules.players[seat] for seat in members(line.listeners))
    return f"To {listed(name if for_scripts else called(rules, name) for name in names) or 'nobody'}, in private: "


def told(before: Observation, step: Step | None, after: Observation | None) -> str:
    """Tells a step in a sentence, from what one viewer knew before it and after it.

    There is no `step` if they were not told it, and no `after` while it waits for the others' choices.
    """
    if step is None:
        text = f"{in_words(before.rules.components, PLAYER, before.asked)} chooses in secret"
    else:
        text = (after and _as_the_file_tells(before, step, after)) or _plainly(before, step)
    return sentence_case(text) + "." * (text[-1].isalnum() or text[-1] in ")]'’%")


def verdict(snapshot: Snapshot, name: Callable[[str], str]) -> str:
    """Says who has won a finished game, or else who has lost; nothing, if all played only for their score."""
    results = snapshot.results
    for result, verb in (("win", "win"), ("loss", "lose")):
        if players := [name(player) for player, its in results.items() if its == result]:
            is_everybody = len(players) == len(results) > 1 and snapshot.rules.program.is_cooperative
            return f"everybody {verb}s" if is_everybody else f"{listed(players)} {verb}{'s' * (len(players) == 1)}"
    return "" if len(results) > 1 and snapshot.rules.program.is_cooperative else "a draw"


def tally(observation: Observation, name: Callable[[str], str]) -> str:
    """Lists the final scores or payoffs. A team has one: its members' scores added up, or the payoff that each gets."""
    program, players = observation.rules.program, observation.rules.players
    points = {player: terms[0] for player, terms in (observation.scores or {}).items() if terms}
    sign = "+" if program.has_payoff and min(points.values(), default=0) < 0 else ""
    parts = []
    for team in dict.fromkeys(program.teams) if points else ():
        own = {players[seat]: points[players[seat]] for seat in members(team)}
        whose = "the team" if len(own) == len(players) > 1 else listed(map(name, own))
        if not program.has_payoff:
            own = {whose: sum(own.values())}
        elif len(set(own.values())) == 1:
            own = {whose: max(own.values())}
        else:
            own = {name(player): number for player, number in own.items()}
        parts += [f"{who} {number:{sign if number else ''}}" for who, number in own.items()]
    return ("Payoffs: " if program.has_payoff and parts else "") + ", ".join(parts)


def text_of(reader: Reader, look: Look, arguments: tuple[int, ...], me: int | None = None) -> str:
    """Fills in a look's text. Gives none where its condition does not hold or is not known, or where it goes wrong."""
    with suppress(RulesError, Unknown):
        if reader.holds(look, arguments):
            parts = (part if isinstance(part, str) else _filled(reader, part, arguments, me) for part in look.parts)
            return "".join(parts).strip()
    return ""


def _filled(reader: Reader, hole: Hole, arguments: tuple[int, ...], me: int | None) -> str:
    rules = reader.rules
    try:
        value = reader.value(hole, arguments)
    except Unknown:
        return "?"
    if hole.aspect is Aspect.VALUE:
        return in_words(rules.components, hole.type, value, me)
    if hole.aspect is Aspect.ABOUT:
        names = rules.components.enums[hole.type.name]
        return manual.value_documentation(rules, hole.type.name, names[value]) if value >= 0 else ""
    return _pieces(reader.snapshots[hole.aspect is Aspect.EARLIER_PIECE], value)


def _pieces(snapshot: Snapshot, cells: int) -> str:
    def name(cell: int) -> str:
        return "face-down piece" if snapshot.unseen >> cell & 1 else figure_at(snapshot, cell, forgiving=True).name

    return listed(map(name, members(cells & snapshot.filled))) or NONE


def _choices(answered: list[Answer]) -> Iterator[tuple[code.Choose, int]]:
    return ((asked, value) for _, asked, value in answered if isinstance(asked, code.Choose) and not asked.given)


def _as_the_file_tells(before: Observation, step: Step, after: Observation) -> str:
    program = before.rules.program
    if not (tellings := program.components.looks.tellings):
        return ""
    made = list(_choices(chosen(program, step.candidate)))
    known: Chosen = _earlier_in_the_turn(before) | {asked.var.name: (asked.type, value) for asked, value in made}
    known.setdefault("me", (PLAYER, before.asked))
    reader = Reader(after, before)
    for telling in tellings:
        reads = telling.look.reads
        is_known = all(name in known and known[name][0] == type for name, type in reads.items())
        if not (is_known and _is_about(telling, before, step, [asked for asked, _ in made])):
            continue
        if text := text_of(reader, telling.look, tuple(known[name][1] for name in reads), before.asked):
            return text
    return ""


def _is_about(telling: Telling, before: Observation, step: Step, made: list[code.Choose]) -> bool:
    """Tells whether a `told` is for this step. A move's is for a step that makes a choice which it names."""
    if telling.sort == "choice":
        return any(asked.span == telling.at if telling.at else asked.var.name == telling.name for asked in made)
    if telling.name != step.name or not (before.offers_moves or before.is_in_turn):
        return False
    named = telling.look.reads.keys() - {"me"}
    return any(asked.var.name in named for asked in made) if named else before.offers_moves


def _earlier_in_the_turn(before: Observation) -> Chosen:
    program, chapter, known = before.rules.program, before.chapter, Chosen()
    while before.is_in_turn and chapter.previous:
        # In a turn taken together, the steps of the others' moves lie between.
        if not (earlier := chapter.previous.data) or earlier[MOVER] == before.data[MOVER]:
            made = _choices(chosen(program, chapter.candidate))
            known = {asked.var.name: (asked.type, value) for asked, value in made} | known
            if not chapter.candidate or move_of(program, chapter.candidate) is not None:
                break
        chapter = chapter.previous
    return known


def _plainly(before: Observation, step: Step) -> str:
    """Tells a step with no help from the file, and so with no verb of the game's own."""
    program, me = before.rules.program, before.asked
    components, answered = program.components, chosen(program, step.candidate)
    player, move = in_words(components, PLAYER, me), components.looks.called(step.name, "move")
    words, cells = list[str](), 0
    for _, asked, value in answered:
        if isinstance(asked, code.Choose) and not asked.given:
            cells += cells == len(words) and asked.type == CELL and value < components.grid.size
            # Nobody knows a card by its slot.
            slots = 1 << value if asked.type == CELL else value if asked.type == CELLS else 0
            are_cards = slots and not slots & (components.places | ~before.filled | before.unseen)
            words.append(_pieces(before, slots) if are_cards else in_words(components, asked.type, value, me))
        elif isinstance(asked, code.Label) and words:
            words[-1 if asked.of_choice else 0 :] = [write_wording(components, asked.wording, value, me, spelled=True)]
    # A choice that is `written ""` is told by the next.
    words, cells = [word for word in words if word], cells * all(words)
    is_a_way = cells >= 2 and before.offers_moves and before.filled >> next(_choices(answered))[1] & 1
    what = ", ".join([f"from {words[0]} to {words[1]}", *words[2:]]) if is_a_way and words[1:] else listed(words)
    if not before.offers_moves:
        is_declined = any(isinstance(asked, code.May) and value == SKIPPED for _, asked, value in answered)
        return f"{player} chooses {what}" if what else f"{player} {'declines' if is_declined else 'goes ahead'}"
    if not what or sum(each.priority != "fallback" for each in program.moves) == 1:
        return f"{player} plays {what or move}"
    return f"{player} plays {move}{'' if is_a_way else ' at' if cells == len(words) else ':'} {what}"
