"""Builds a syntax node as the parser finishes each rule of the grammar. Methods are named for those rules."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import attrs

from rulespec import limits
from rulespec.diagnostics import Span, listed, printable
from rulespec.errors import mistake
from rulespec.syntax import tree
from rulespec.syntax.indenter import Word
from rulespec.syntax.tree import Expression, Name, Statement, Text

T = TypeVar("T")
D = TypeVar("D", bound=tree.Declaration)
Parts = list[Any]
HEADINGS = ("language", "game", "about", "group", "include")
UNNAMED = (*HEADINGS, "players", "board", "teams", "score", "hint", "setup", "play", "position")
PLAIN_STATEMENTS: dict[str, Callable[..., Statement]] = {
    keyword: getattr(tree, keyword.title())
    for keyword in (
        *("let", "roll", "set", "require", "prefer", "seldom", "break", "new"),
        *("seed", "expect", "do", "say", "tell", "refuse"),
    )
}


MANNERS = {"secretly": ("choose", "may", "roll"), "openly": ("choose", "given", "may", "require", "hide")}


def _span(parts: Parts) -> Span:
    """Spans the parts from the first to the last that is not in a block."""
    written = [part for part in parts if hasattr(part, "span") and part.span.end > part.span.start]
    span: Span = written[0].span.to(written[-1].span)
    return span


def _words(parts: Parts) -> list[str]:
    return [part.text for part in parts if isinstance(part, Word)]


def _after(parts: Parts, word: str) -> Any:
    for part, following in pairwise(parts):
        if isinstance(part, Word) and part.text == word:
            return following
    return None


def _all(parts: Parts, kind: type[T]) -> tuple[T, ...]:
    return tuple(part for part in parts if isinstance(part, kind))


def _one(parts: Parts, kind: type[T]) -> T | None:
    return next(iter(_all(parts, kind)), None)


def _expressions(parts: Parts) -> tuple[Expression, ...]:
    return tuple(part for part in parts if isinstance(part, Expression))


def _group(parts: Parts) -> tuple[Any, ...]:
    """Finds the parameters or the outcome, if any. Small rules give a tuple, as does the block that may come last."""
    return next(iter(_all(parts[:-1], tuple)), ())


def _head(parts: Parts, keyword: str | None = None) -> tuple[Span, str, Name]:
    keyword = keyword or parts[0].text
    named = keyword not in UNNAMED
    return _span(parts), keyword, _after(parts, keyword) if named else Name(parts[0].span, keyword)


def _clauses(parts: Parts, sort: str, name: Name, **details: Any) -> tuple[tree.Look, ...]:
    return tuple(tree.changed(clause, sort=sort, name=name, **details) for clause in _all(parts, tree.Look))


def _with_clauses(declaration: D, parts: Parts) -> D:
    looks = _clauses(parts, declaration.keyword, declaration.name)
    return tree.changed(declaration, looks=looks) if looks else declaration


class Builder:
    def name(self, parts: Parts) -> Name:
        return Name(parts[0].span, parts[0].text)

    def text(self, parts: Parts) -> Text:
        return Text(parts[0].span, printable(parts[0].text[1:-1]))

    def number(self, parts: Parts) -> tree.Number:
        digits = parts[0].text.lstrip("0") or "0"
        if len(digits) > len(str(limits.LARGEST_NUMBER)) or int(digits) > limits.LARGEST_NUMBER:
            raise mistake(parts[0].span, "this number does not fit 64 bits", f"the most is {limits.LARGEST_NUMBER}")
        return tree.Number(parts[0].span, int(digits))

    def operation(self, parts: Parts) -> tree.Operation:
        return tree.Operation(_span(parts), " ".join(_words(parts)), _expressions(parts))

    def collection(self, parts: Parts) -> tree.Operation:
        return tree.Operation(_span(parts), "set" if parts[0].text == "{" else "list", _expressions(parts))

    def bracketed(self, parts: Parts) -> Expression:
        inner: Expression = attrs.evolve(parts[1], span=_span(parts))
        return inner

    def member(self, parts: Parts) -> tree.Member:
        return tree.Member(_span(parts), parts[0], parts[2])

    def call(self, parts: Parts) -> tree.Call:
        return tree.Call(_span(parts), parts[0], _expressions(parts[1:]))

    def generator(self, parts: Parts) -> tree.Generator:
        return tree.Generator(_span(parts), parts[0], tuple(parts[1:]))

    def loop(self, parts: Parts) -> tree.Loop:
        return tree.Loop(_span(parts), parts[1], parts[3], _after(parts, "if"))

    def optional(self, parts: Parts) -> tree.Generator:
        """Reads `{VALUE if COND}` as a loop of one round."""
        span, once = _span(parts), tree.Operation(parts[1].span, "list", (tree.Number(parts[1].span, 1),))
        return tree.Generator(span, parts[0], (tree.Loop(span, Name(parts[1].span, "_"), once, parts[2]),))

    def filter(self, parts: Parts) -> tree.Generator:
        match parts[1]:
            case tree.Operation(operator="in", operands=(Name() as variable, source)):
                return tree.Generator(_span(parts), None, (tree.Loop(_span(parts), variable, source, parts[3]),))
        raise mistake(parts[1].span, "`where` needs a name and a set before it", "write `{c in SET where CONDITION}`")

    def setting(self, parts: Parts) -> tuple[Name, Expression]:
        return parts[0], parts[2]

    def parameters(self, parts: Parts) -> tuple[Name, ...]:
        return _all(parts, Name)

    def block(self, parts: Parts) -> tree.Block:
        return tuple(part for part in parts if isinstance(part, Statement))

    def line(self, parts: Parts) -> Statement:
        return self.block(parts)[0]

    def conditional(self, parts: Parts) -> tree.If:
        return tree.If(_span(parts[:2]), parts[1], parts[2], _all(parts, tree.If) or _after(parts, "else") or ())

    def compound(self, parts: Parts) -> tree.Compound:
        span, body = _span(parts), parts[-1]
        if parts[0].text == "for":
            return tree.For(span, parts[1], parts[3], _after(parts, "by"), body)
        if parts[0].text == "may":
            return tree.May(parts[0].span, parts[1], _after(parts, "else") or ())
        return (tree.While if parts[0].text == "while" else tree.As)(span, parts[1], body)

    def plain(self, parts: Parts) -> Statement:
        return PLAIN_STATEMENTS[parts[0].text](_span(parts), *_all(parts, tree.Node))

    def choice(self, parts: Parts) -> tree.Choose:
        amount = None if isinstance(parts[2], Word) else parts[1]
        name, span = parts[2 if amount else 1], _span(parts)
        told = _clauses(parts, "choice", name, at=span)
        return tree.Choose(span, parts[0].text, name, _after(parts, "in"), _after(parts, "written"), amount, *told)

    def turn(self, parts: Parts) -> tree.Turn:
        names, is_together = _all(parts, Name), len(parts) > 2 and isinstance(parts[-2], Name)
        if is_together and names[-1].text != "together":
            hint = "put commas between moves: the form is `turn [move, ...] [together]`"
            raise mistake(names[-1].span, f"expected `,` or `together` here, not `{names[-1].text}`", hint)
        return tree.Turn(_span(parts), names[: len(names) - is_together], is_together)

    def manner(self, parts: Parts) -> tree.Mannered:
        manner, statement = parts[0].text, parts[1]
        if not (isinstance(statement, tree.Mannered) and re.split(r"\W", statement.span.text)[0] in MANNERS[manner]):
            allowed = listed([f"`{keyword}`" for keyword in MANNERS[manner]], "or")
            raise mistake(parts[0].span, f"`{manner}` can stand before {allowed} only")
        return tree.changed(statement, manner=manner)

    def script(self, parts: Parts) -> tree.Script:
        return tree.Script(_span(parts), parts[0].text, parts[1])

    def effect(self, parts: Parts) -> tree.Effect:
        return tree.Effect(_span(parts), parts[0].text, _expressions(parts))

    def place(self, parts: Parts) -> tree.Place:
        span, manner = _span(parts), " ".join(_words(parts[parts.index(_expressions(parts)[-1]) :]))
        parts = parts[: len(parts) - len(manner.split())]
        *_, kind = _expressions(parts[:-1])
        owner = tree.Operation(parts[1].span, "my", ()) if "my" in _words(parts) else parts[1]
        settings, everywhere = _all(parts, tuple), parts[-2].text == "at"
        return tree.Place(span, None if owner is kind else owner, kind, settings, everywhere, parts[-1], manner=manner)

    def game(self, parts: Parts) -> tree.Heading:
        # `added` matters only to how a game is found by its name.
        return tree.Heading(*_head(parts[parts[0].text == "added" :]), _all(parts, Text))

    language = about = group = include = game

    def change(self, parts: Parts) -> tree.Change:
        return tree.Change(_span(parts), parts[0].text, parts[1].name, parts[1])

    def drop(self, parts: Parts) -> tree.Change:
        names = _all(parts, Name)
        subject = tree.Declaration(_span(parts), names[0].text, names[-1])
        return tree.Change(_span(parts), "drop", names[-1], subject)

    def seat(self, parts: Parts) -> tuple[tree.Seat, tuple[tree.Look, ...]]:
        return (parts[0], _after(parts, "as"), _after(parts, "facing")), _clauses(parts, "player", parts[0])

    def players(self, parts: Parts) -> tree.Players:
        seats, looks = zip(*_all(parts, tuple), strict=True)
        return tree.Players(*_head(parts), seats, _after(parts, "seating"), looks=sum(looks, ()))

    def var(self, parts: Parts) -> tree.Quantity:
        value = _after(parts, "=") or _after(parts, "holds")
        words, pers = _words(parts), [per for [per] in _all(parts, tuple)]
        keys = _expressions(pers)
        if keys[1:] or len(pers) - len(keys) > 1:
            hint = "a piece in a zone can have as many attributes as are needed"
            raise mistake(pers[-1].span, "a var can be `per player`, and `per` one other thing", hint)
        head = _head(parts, "var" if "var" in words else None)
        traits = "per" in words or len(pers) > len(keys), "clock" in words, _after(parts, "blank")
        quantity = tree.Quantity(*head, value, _after(parts, "in"), *traits, *keys, is_secret="secret" in words)
        return _with_clauses(quantity, parts)

    def per(self, parts: Parts) -> tuple[Word | Expression]:
        return (parts[1],)

    option = zone = var

    def attribute(self, parts: Parts) -> tree.Quantity:
        return tree.Quantity(_span(parts), "attribute", parts[0], parts[2], _after(parts, "in"), False)

    def entry(self, parts: Parts) -> tree.Entry:
        return tree.Entry(_span(parts), parts[0] if parts[1:] else None, parts[-1])

    def row(self, parts: Parts) -> tree.Row:
        return tree.Row(_span(parts), _all(parts, tree.Entry))

    def value(self, parts: Parts) -> tuple[Name, tuple[Text, ...], tuple[tree.Look, ...], tree.Row | None]:
        return parts[0], _all(parts, Text), _clauses(parts, "value", parts[0]), _one(parts, tree.Row)

    def enum(self, parts: Parts) -> tree.Enum:
        values = _all(parts, tuple)
        names, spellings = tuple(value[0] for value in values), tuple(value[1] for value in values)
        table = _one(parts, tree.Row), tuple(value[3] for value in values), _after(parts, "from")
        looks = tuple(look for value in values for look in value[2])
        return tree.Enum(*_head(parts), names, spellings, *table, looks=looks)

    def link(self, parts: Parts) -> tree.Link:
        return tree.Link(_span(parts), parts[0].text, parts[1], _one(parts, tree.Row))

    def chain(self, parts: Parts) -> tuple[tree.Link, ...]:
        return tree.Link(parts[0].span, "", parts[0], None), *parts[1:]

    def links(self, parts: Parts) -> tree.Links:
        return tree.Links(*_head(parts), _all(parts, tuple), _one(parts, tree.Row))

    def trait(self, parts: Parts) -> tree.Trait:
        return tree.Trait(_span(parts), parts[0].text, _expressions(parts))

    def site(self, parts: Parts) -> tree.Site:
        return tree.Site(_span(parts), parts[0], parts[2], parts[4], _clauses(parts, "place", parts[0]))

    def board(self, parts: Parts) -> tree.Board:
        size, traits, sites = _expressions(parts), _all(parts, tree.Trait), _all(parts, tree.Site)
        # These two are names to the grammar, since a size may begin with any name.
        word = "" if size[1:] else size[0].span.text
        if sites and word != "map":
            raise mistake(sites[0].span, "only a map lists its places", "write `board map:`")
        if word == "map" and not sites:
            raise mistake(_span(parts), "a map lists its places", "add a `:`, and lines like `harbour at 1, 3` below")
        if not size[1:] and word not in ("map", "endless"):
            raise mistake(size[0].span, "a board has two sides", "write `board WIDTH by HEIGHT`")
        traits += (tree.Trait(size[0].span, word, ()),) * (word == "endless")
        for index, trait in enumerate(traits):
            if any(trait.keyword == earlier.keyword for earlier in traits[:index]):
                raise mistake(trait.span, f"this board says `{trait.keyword}` twice", "join the two")
        head = _head([part for part in parts if part not in sites])
        looks = (*_clauses(parts, "board", head[2]), *(look for site in sites for look in site.looks))
        return tree.Board(*head, "hex" in _words(parts), () if word else size, traits, sites, looks=looks)

    def piece(self, parts: Parts) -> tree.Piece:
        neutral, attributes = "neutral" in _words(parts), _all(parts, tree.Quantity)
        letters, shown = _after(parts, "letters"), _after(parts, "shown")
        piece = tree.Piece(*_head(parts, "piece"), neutral, attributes, letters, shown, _after(parts, "as"))
        return _with_clauses(piece, parts)

    def let(self, parts: Parts) -> tree.Formula:
        value = (_after(parts, "="),), _after(parts, "when")
        return tree.Formula(*_head(parts), _group(parts), *value, _after(parts, "from"))

    def score(self, parts: Parts) -> tree.Formula:
        terms = _expressions(parts)
        if parts[0].text == "hint" and len(terms) > 1:
            raise mistake(terms[1].span, "a `hint` is one number", "weigh the terms and add them up")
        if parts[0].text == "payoff":
            return tree.Formula(_span(parts), "score", Name(parts[0].span, "score"), (), terms, None, None, True)
        return tree.Formula(*_head(parts), (), terms, None)

    def routine(self, parts: Parts) -> tree.Routine:
        priority = parts[0].text if parts[0].text in ("forced", "fallback") else ""
        head = _head(parts, "move" if "move" in _words(parts) else None)
        body, is_planned = parts[-1] if isinstance(parts[-1], tuple) else (), "planned" in _words(parts)
        condition, written = _after(parts, "when"), _after(parts, "written")
        own = _clauses(parts, "move", head[2])
        told = [each.told for each in tree.walk(body) if isinstance(each, tree.Choose) and each.told]
        if head[1] == "before" and head[2].text != "turn":
            raise mistake(head[2].span, "only a turn can have a block before it", "write `before turn:`")
        cases, looks = _all(parts, Name)[1:] if "for" in _words(parts) else (), (*own, *told)
        return tree.Routine(*head, _group(parts), body, condition, priority, written, is_planned, cases, looks=looks)

    def outcome(self, parts: Parts) -> tuple[str, Expression | None]:
        return parts[-1].text, parts[0] if len(parts) > 1 else None

    def end(self, parts: Parts) -> tree.End:
        outcome, players = _group(parts) or ("", None)
        end = tree.End(*_head(parts), _after(parts, "before"), _after(parts, "when"), outcome, players)
        return _with_clauses(end, parts)

    def invariant(self, parts: Parts) -> tree.Invariant:
        *names, condition = _expressions(parts)
        return tree.Invariant(*_head(parts), _all(names[1:], Name), "at" in _words(parts), condition)

    def clause(self, parts: Parts) -> tree.Look:
        return tree.Look(_span(parts), parts[0].text, _expressions(parts), Name(parts[0].span, parts[0].text))

    def scenery(self, parts: Parts) -> tree.Looks:
        condition = _after(parts, "when")
        look = tree.changed(
            self.clause([part for part in parts if part is not condition]), span=_span(parts), condition=condition
        )
        return tree.Looks(look.span, look.keyword, look.name, looks=(look,))

    def look(self, parts: Parts) -> tree.Looks:
        name = parts[2] if isinstance(parts[1], Name) else Name(parts[1].span, "board")
        looks = _clauses(parts, parts[1].text, name, condition=_after(parts, "when"))
        return tree.Looks(_span(parts), "look", name, looks=looks)

    def example(self, parts: Parts) -> tree.Example:
        title = Name(parts[1].span, parts[1].value)
        return tree.Example(_span(parts), "example", title, _all(parts[:-1], tuple), parts[-1])
