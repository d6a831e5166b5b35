"""The options that a search may vary, and the game that each choice of them gives."""

import itertools
import math
import random
from collections.abc import Mapping, Sequence

from _rulespec.engines.plain.metered import Footprints, Meter, MeteredEngine
from _rulespec.model import Options, Rules
from rulespec.errors import RulesError
from rulespec.program.components import Field
from rulespec.program.game import OptionValue
from rulespec.program.masks import members
from rulespec.program.notation import plain_value
from rulespec.program.types import NUMBER, TRUTH

VALUES_TRIED, FEW_CHOICES = 24, 64


class OptionSpace:
    """The choices of options. A choice names only those that are fixed, or differ from their defaults."""

    def __init__(self, *games: Rules) -> None:
        """Takes the options of all those rules. Of two that declare one, the first has the say."""
        self.fixed = {name: value for rules in games for name, value in rules.chosen.items()}
        self.defaults: dict[str, OptionValue] = {}
        self.values: dict[str, Sequence[OptionValue]] = {}
        for rules in games:
            for name, field in rules.program.options.items():
                if name not in self.fixed and name not in self.defaults:
                    self.defaults[name] = rules.options[name]
                    self.values[name] = _values(rules, field)

    def choice(self, options: Options) -> dict[str, OptionValue]:
        changed = {name: options[name] for name, usual in self.defaults.items() if options.get(name, usual) != usual}
        return self.fixed | changed

    def admits(self, options: Options) -> bool:
        return all(options.get(name, value) == value for name, value in self.fixed.items())

    def complexity(self, options: Options) -> tuple[int, int]:
        """Ranks a choice. Defaults are simplest, and then early values."""
        changed = [name for name in options if name in self.values]
        return len(changed), sum(_place(self.values[name], options[name]) for name in changed)

    @property
    def size(self) -> int:
        return math.prod(map(len, self.values.values()))

    @property
    def smallest(self) -> dict[str, OptionValue]:
        return self.choice({name: values[0] for name, values in self.values.items()})

    def spread(self, most: int, seed: int) -> Sequence[Options]:
        """Lists choices that differ much: the default, the smallest, the largest, and then ones with untried values."""
        chance = random.Random(seed)
        found = [
            self.choice({}),
            self.smallest,
            self.choice({name: values[-1] for name, values in self.values.items()}),
        ]
        for _ in range(FEW_CHOICES):
            drawn = [self.any_choice(chance) for _ in range(VALUES_TRIED)]
            used = {each for options in found for each in (self.defaults | options).items()}
            found.append(
                min(drawn, key=lambda options: (options in found, len(used & (self.defaults | options).items())))
            )
            if len({frozenset(options.items()) for options in found}) >= min(most, self.size):
                break
        return list({frozenset(options.items()): options for options in found}.values())[:most]

    def any_choice(self, chance: random.Random) -> dict[str, OptionValue]:
        return self.choice({name: chance.choice(values) for name, values in self.values.items()})

    def around(self, options: Options) -> list[dict[str, OptionValue]]:
        """Lists every choice if there are few, and otherwise the neighbours of this one. The simplest come first."""
        if self.size > FEW_CHOICES:
            return self.neighbours(options)
        every = (dict(zip(self.values, values, strict=True)) for values in itertools.product(*self.values.values()))
        return sorted(map(self.choice, every), key=self.complexity)

    def neighbours(self, options: Options) -> list[dict[str, OptionValue]]:
        """Lists the choices with one option changed, the simplest first."""
        found = []
        for name, values in self.values.items():
            place = _place(values, options.get(name, self.defaults[name]))
            lower = (values[place - (place >> halvings)] for halvings in range(1, place.bit_length()))
            for value in dict.fromkeys([self.defaults[name], *values[:VALUES_TRIED], *lower, values[-1]]):
                found.append(self.choice({**options, name: value}))
        return sorted((other for other in found if other != options), key=self.complexity)


def _place(values: Sequence[OptionValue], value: OptionValue) -> int:
    return values.index(value) if value in values else len(values)


def _values(rules: Rules, field: Field) -> Sequence[OptionValue]:
    """Lists an option's values. A number with no declared range stays as it is."""
    components = rules.components
    if isinstance(field.domain, range):
        # Python cannot take the length of a longer range.
        return field.domain[: 1 << 62]
    if field.domain is not None:
        indices: Sequence[int] = members(field.domain)
    elif field.type == NUMBER:
        indices = [field.default]
    else:
        indices = range(2 if field.type == TRUTH else len(components.enums[field.type.name]))
    return [plain_value(components, field.type, index) for index in indices]


class Editions:
    """One set of rules, compiled for each choice of options that is asked for."""

    def __init__(self, rules: Rules, meter: Meter) -> None:
        self.rules, self.meter, self.footprints = rules, meter, Footprints()
        self._compiled: dict[frozenset[tuple[str, OptionValue]], Rules | RulesError] = {}
        self._cost = 5000 + 8 * sum(len(source.text) for source in rules.spec.layers)

    @property
    def compiled(self) -> list[Rules]:
        return [rules for rules in self._compiled.values() if isinstance(rules, Rules)]

    def get(self, options: Mapping[str, OptionValue]) -> Rules:
        """Gives the rules with those options, of which it ignores any that they do not declare."""
        declared = {name: value for name, value in options.items() if name in self.rules.program.options}
        key = frozenset(declared.items())
        if key not in self._compiled:
            self.meter.spent += self._cost
            try:
                self._compiled[key] = self._metered(declared)
            except RulesError as error:
                self._compiled[key] = error
        found = self._compiled[key]
        if isinstance(found, RulesError):
            raise RulesError(found.diagnostics)
        return found

    def allows(self, options: Options) -> bool:
        """Tells whether the options go together. One's range may depend on another's value."""
        try:
            self.get(options)
        except RulesError as error:
            span, declared = error.diagnostics[0].span, [field.span for field in self.rules.program.options.values()]
            return not (span and any(s.source is span.source and s.start <= span.start < s.end for s in declared))
        return True

    def _metered(self, options: Options) -> Rules:
        rules = self.rules if options == self.rules.chosen else Rules(self.rules.spec, options)
        return rules.on(MeteredEngine(rules.program, self.meter, self.footprints))
