"""What one page is sent of its table. All of the game in it comes from that page's own observations."""

from contextlib import suppress
from functools import partial

from _rulespec.model import Observation, manual, wording
from _rulespec.model.observation import WATCHER, observed_by
from _rulespec.model.scene import scene_of
from _rulespec.session import accounts, changes
from _rulespec.session.session import Session
from _rulespec.web import limits
from _rulespec.web.offers import SetPicker, offer_json
from _rulespec.web.pictures import Pictures
from _rulespec.web.rooms import Json, Room, Visitor
from _rulespec.web.scenes import far_players, label_of, layout_json, scene_json
from _rulespec.web.table import FRIEND, Table
from rulespec.diagnostics import listed
from rulespec.errors import RulesError


def setting_json(visitor: Visitor) -> Json:
    """Gives what changes only with the rules."""
    rules = visitor.table.session.rules
    return {
        "title": rules.title,
        "about": rules.program.about,
        "advice": manual.advice(rules),
        "rules": manual.sections(rules),
        "layout": layout_json(rules),
        "farPlayers": far_players(rules),
        "hasSecrets": rules.program.has_secrets,
    }


def view_json(visitor: Visitor, room: Room, pictures: Pictures) -> Json:
    table, viewer = room.table, visitor.viewer
    session = table.session
    index = session.index if visitor.looking is None else min(visitor.looking, session.index)
    position, is_live = session.positions[index], visitor.looking is None
    observation = observed_by(position, viewer)
    picker = _picker(visitor, room) if is_live else SetPicker(position, [])
    awaited = table.awaited if is_live else position.awaited
    marks = session.last_turn_marks(viewer, index)
    return {
        "version": table.version,
        "since": table.since,
        "game": table.games,
        "index": index,
        "steps": session.index,
        "isLive": is_live,
        "isInTurn": observation.is_in_turn,
        "you": visitor.players,
        "viewer": viewer,
        "handOver": visitor.must_hand_over and visitor.player,
        "asked": None if is_live and table.is_over else observation.player,
        "awaited": awaited,
        "haveChosen": [*position.have_chosen, *(table.held if is_live else ())],
        "choice": table.choice_of(viewer) if is_live else "",
        "outcome": outcome_of(table) if index == session.index else None,
        "scene": scene_json(scene_of(observation, forgiving=True), marks, pictures, picker.every_cell()),
        "stages": _stages(table, index, viewer, pictures),
        "seats": _seats(room, observation),
        "offer": offer_json(picker) if picker.names else None,
        "moves": [label_of(session.rules, name) for name in picker.names],
        "leftOut": picker.left_out,
        "log": _log(visitor, room, viewer),
        "notes": [pin._replace(step=min(pin.step, session.index))._asdict() for pin in session.pins],
        "canUndo": table.can_undo(visitor.players),
        "undo": {"by": table.undo[0], "waitsFor": table.undo_waits_for} if table.undo else None,
        "peeked": session.peeked,
        "isStopped": bool(room.failure),
        "isCounterexample": table.is_counterexample,
        "caption": table.caption if visitor.is_host else "",
    }


def _picker(visitor: Visitor, room: Room) -> SetPicker:
    """Offers the steps of the page's player, if they have one to choose."""
    table, session = room.table, room.table.session
    if any(player in table.awaited for player in visitor.ready_players):
        # An error in the rules is told when the game comes to it.
        with suppress(RulesError):
            position = table.position_for(visitor.ready_players)
            # A forced pass is about to be played for them.
            if position is not session.position or room.failure or not table.goes_on_alone:
                return SetPicker(position, position.legal_steps())
    return SetPicker(session.position, [])


def outcome_of(table: Table) -> Json | None:
    """Says how the game has ended, if it has."""
    position, label = table.session.position, partial(label_of, table.session.rules)
    if table.is_given_up:
        winners = table.still_playing if len(table.still_playing) == 1 else []
        text = f"{label(winners[0])} wins" if winners else "Game over"
        reason = f"{listed(map(label, table.session.resigned))} resigned."
        return {"text": text, "reason": reason, "winners": winners, "tally": ""}
    if not position.over:
        return None
    observation = observed_by(position, WATCHER)
    return {
        "text": wording.sentence_case(wording.verdict(observation, label) or "game over"),
        "reason": f"{label(position.ending)}." if position.ending else "",
        "winners": [player for player, result in observation.results.items() if result == "win"],
        "tally": wording.sentence_case(wording.tally(observation, label)),
    }


def _seats(room: Room, observation: Observation) -> list[Json]:
    table, scores = room.table, changes.public_scores(observation)
    present = {visitor.seat for visitor in room.visitors}
    return [
        {
            "kind": table.kind_of(seat),
            "name": table.seats[seat].name,
            "isAway": table.kind_of(seat) == FRIEND and seat not in present,
            "isOut": player in observation.retired,
            "hasResigned": player in table.session.resigned,
            "score": [str(term) for term in scores.get(player, ())],
        }
        for seat, player in enumerate(table.players)
    ]


def _stages(table: Table, index: int, viewer: str, pictures: Pictures) -> list[Json]:
    session = table.session
    if not index or len(observed_by(session.positions[index], viewer).said) < 2:
        return []
    stages = changes.stages_of(session.positions[index - 1], session.steps[index - 1], viewer)
    scenes = (scene_json(scene_of(stage.observation, forgiving=True), stage.marks, pictures) for stage in stages)
    return [{"scene": scene, "lines": stage.lines} for scene, stage in zip(scenes, stages, strict=True)]


def _log(visitor: Visitor, room: Room, viewer: str) -> Json:
    """Gives the entries that the page lacks. They take the place of its own from the step `from` on."""
    session, (last_viewer, sent) = room.table.session, visitor.logged
    viewer = viewer if session.rules.program.has_secrets else WATCHER
    line = session.line
    # An entry is told anew once its step has been opened, so it goes by the position in which that is so.
    sources = [line[accounts.settled_at(line, index) or index] for index in range(len(line))]
    first = min(len(sent), len(line)) if viewer == last_viewer else 0
    while first and sent[first - 1] is not sources[first - 1]:
        first -= 1
    visitor.logged, steps = (viewer, sources), range(max(first, len(line) - limits.LOG_STEPS), len(line))
    for index in steps:
        if room.entries.get((viewer, index), [None])[0] is not sources[index]:
            room.entries[viewer, index] = sources[index], _entry(session, index, viewer)
    return {"from": first, "entries": [room.entries[viewer, index][1] for index in steps]}


def _entry(session: Session, index: int, viewer: str) -> Json:
    said = wording.said(observed_by(session.positions[index], viewer))
    entry = {"step": index, "said": said, "by": None, "told": "", "typed": "", "isWithLast": False}
    if not index:
        return entry
    account = session.account(index, viewer)
    return entry | {
        "by": account.before.player,
        "told": account.sentence,
        "typed": account.step.text if account.step else "",
        "isWithLast": bool(session.positions[index - 1].have_chosen),
    }
