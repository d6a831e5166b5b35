"""Proves whether one side can force the result that it wants. Play that goes on for ever is not that result.

An attacker needs one step that forces it, and a defender one step that does not. In tic-tac-toe:

    3  . . o      With cross to move, `forces` gives NOT_YET within 1 step or 2. Within 3 it gives 3: c1 threatens
    2  o x .      both b1 and a3, and each of nought's replies leaves one of them. From the empty board it comes to
    1  x . .      NEVER, since against every attack some defence ends the game without that win.
       a b c

Where play can go round in circles, `forces` may say NOT_YET at every depth. `holds_out` then looks for a closed set of
positions that the defender never has to leave.
"""

from _rulespec.engines.simulator import OVER, SLOT_COUNT, Simulator, whole_numbers
from rulespec.stack import deep

# What `forces` gives, when it does not give a number of steps.
NEVER, NOT_YET = -1, -2
DEEPEST = SLOT_COUNT // 2 - 8
# An entry is a key, and then a word of these.
FIELD = (1 << 12) - 1
WITHIN, NOT_WITHIN, MET_AT, TRAVERSAL = 0, 12, 24, 36
MERITS = 8191
BYTES_AN_ENTRY = 16


class Prover:
    """Asks whether the `attackers`, a set of seats, can force `seat` to have `result`.

    What the table says of a position, "within 7 steps" or "not within 4", does not depend on the way to it. That is
    what makes it right about cycles. Nothing is ever dropped from it; `gave_up` once it is full or the rules fail.
    """

    def __init__(self, game: Simulator, entries: int) -> None:
        self.game, self.entries = game, entries
        self.facts, self.merits = whole_numbers(2 * entries), whole_numbers(MERITS)
        # The steps from slot 0. Once the rules have failed, the first `failed_after` of them lead there.
        self.line, self.failed_after = whole_numbers(SLOT_COUNT), 0
        self.attackers = self.seat = self.result = self.used = self.effort = self.traversal = self.loose_ends = 0
        self.gave_up = self.rules_failed = False

    def entry(self, slot: int, may_add: bool) -> int:
        """Finds the place of a state's word in the table, or gives 0 if it has none."""
        key = self.game.key(slot) ^ self.game.history(slot) ^ self.result << 60 | 1
        place = (key >> 1) % self.entries
        while self.facts[2 * place] and self.facts[2 * place] != key:
            place = place + 1 if place + 1 < self.entries else 0
        if not self.facts[2 * place]:
            if not may_add:
                return 0
            self.used += 1
            self.gave_up = self.gave_up or self.used > self.entries - self.entries // 8 - DEEPEST
            self.facts[2 * place] = key
        return 2 * place + 1

    def field(self, entry: int, start: int) -> int:
        return self.facts[entry] >> start & FIELD if entry else 0

    def set_field(self, entry: int, start: int, value: int) -> None:
        self.facts[entry] += value - self.field(entry, start) << start

    def known(self, entry: int, steps: int) -> int:
        """Gives what `forces` would, if the table says, and else 0."""
        if self.field(entry, NOT_WITHIN) == FIELD:
            return NEVER
        if self.field(entry, WITHIN) and self.field(entry, WITHIN) <= steps:
            return self.field(entry, WITHIN)
        return NOT_YET if self.field(entry, NOT_WITHIN) >= steps else 0

    def is_wanted(self, slot: int) -> bool:
        return not self.rules_failed and self.game.outcome(slot) >> 2 * self.seat & 3 == self.result

    def fail(self, steps: int) -> None:
        if not self.rules_failed:
            self.failed_after = steps
        self.rules_failed = True
        self.gave_up = True

    def listed(self, slot: int, at: int) -> int:
        """Lists a state's steps from `at` on, and gives where they end."""
        count = self.game.list_steps(slot, at)
        if count < 1:
            self.fail(slot)
        self.gave_up = self.gave_up or self.game.is_stopped() != 0
        return at if self.gave_up else at + count

    def played(self, slot: int, step: int) -> bool:
        """Plays a step into the next slot, and tells whether the game goes on."""
        asked = self.game.play(slot + 1, slot, step)
        self.effort += 1
        if not self.rules_failed:
            self.line[slot] = step
        if asked < 0 and asked != OVER:
            self.fail(slot + 1)
        return asked >= 0

    def forces(self, slot: int, steps: int, at: int) -> int:
        """Tries to force the result within so many steps, from a state that is not over.

        Gives a number of steps that is enough, or NEVER, or NOT_YET.
        """
        entry = self.entry(slot, True)
        found = self.known(entry, steps)
        if not found:
            found = self.by_its_steps(slot, steps, at)
            if self.gave_up:
                return NOT_YET
            if found < 0:
                too_few = FIELD if found == NEVER else max(steps, self.field(entry, NOT_WITHIN))
                self.set_field(entry, NOT_WITHIN, too_few)
            elif not self.field(entry, WITHIN) or found < self.field(entry, WITHIN):
                self.set_field(entry, WITHIN, found)
        return found

    @deep
    def by_its_steps(self, slot: int, steps: int, at: int) -> int:
        """Settles a state by its steps, in two rounds.

        The first looks only at what is known already. The second searches, the likeliest step first.
        """
        attacks = self.attackers >> self.game.asked(slot) & 1
        end = self.listed(slot, at)
        found = NEVER if attacks else 1
        for searches in range(2):
            unknown = at
            for index in range(at, end):
                step = self.likeliest(index, end) if searches else self.game.steps[index]
                below = self.after(slot, step, steps, searches, end)
                if self.gave_up:
                    return NOT_YET
                if not below:
                    self.game.steps[unknown] = step
                    unknown += 1
                elif (below > 0) == attacks:
                    self.merits[step % MERITS] += searches * steps * steps
                    return below
                else:
                    found = min(found, below) if attacks else max(found, below)
            end = unknown
        return found

    def after(self, slot: int, step: int, steps: int, searches: int, at: int) -> int:
        if not self.played(slot, step):
            return 1 if self.is_wanted(slot + 1) else NEVER
        below = self.forces(slot + 1, steps - 1, at) if searches else self.known(self.entry(slot + 1, False), steps - 1)
        return below + 1 if below > 0 else below

    def likeliest(self, index: int, end: int) -> int:
        for other in range(index + 1, end):
            step = self.game.steps[other]
            if self.merits[step % MERITS] > self.merits[self.game.steps[index] % MERITS]:
                self.game.steps[other] = self.game.steps[index]
                self.game.steps[index] = step
        return self.game.steps[index]

    def holds_out(self, slot: int, steps: int) -> bool:
        """Tells whether the defenders' best known steps keep the game for ever among positions that are that near."""
        self.traversal += 1
        self.loose_ends = 0
        return self.is_closed(slot, steps, 0) and not self.loose_ends and not self.gave_up

    @deep
    def is_closed(self, slot: int, steps: int, at: int) -> bool:
        """Follows every attack and the safest defence, and tells whether none is known to lead to the result.

        A position that is met with no steps to spare is a loose end, until it is met sooner.
        """
        entry = self.entry(slot, True)
        if self.field(entry, NOT_WITHIN) == FIELD or self.field(entry, WITHIN):
            return not self.field(entry, WITHIN)
        if self.facts[entry] >> TRAVERSAL != self.traversal:
            self.facts[entry] = self.facts[entry] % (1 << MET_AT) + (self.traversal << TRAVERSAL)
            self.loose_ends += 1
        if steps <= self.field(entry, MET_AT):
            return not self.gave_up
        self.loose_ends -= not self.field(entry, MET_AT)
        self.set_field(entry, MET_AT, steps)
        end = self.listed(slot, at)
        if not self.attackers >> self.game.asked(slot) & 1:
            self.game.steps[at] = self.safest(slot, at, end)
            end = min(end, at + 1)
        for index in range(at, end):
            goes_on = self.played(slot, self.game.steps[index])
            if not (self.is_closed(slot + 1, steps - 1, end) if goes_on else not self.is_wanted(slot + 1)):
                return False
        return not self.gave_up

    def safest(self, slot: int, at: int, end: int) -> int:
        """Finds the step that is known to put off the result for longest."""
        best = 0
        longest = -2
        for index in range(at, end):
            if self.played(slot, self.game.steps[index]):
                entry = self.entry(slot + 1, False)
                lasts = -1 if self.field(entry, WITHIN) else self.field(entry, NOT_WITHIN)
            else:
                lasts = -1 if self.is_wanted(slot + 1) else FIELD
            if lasts > longest:
                best = self.game.steps[index]
                longest = lasts
        return best
