"""Pocket Cats in plain Python, written from the rules in words and sharing nothing with the rule files.

The referee is a generator. It yields a question, (player, legal steps), and is sent the step that was played.
It learns what chance did from a `Luck`, and checks that it was possible.
"""

from collections import Counter
from dataclasses import dataclass
from math import prod

SEATS = ("first", "second")
CLANS = {
    "royal_claws": ([1, 2, 3, 4], 5),
    "gourmets": ([1, 2, 4, 5], 3),
    "crooks": ([1, 2, 3, 4], 7),
    "defenders": ([1, 1, 1, 1], 9),
    "polterkitties": ([2, 2, 3, 3], 5),
    "power_cats": ([3, 4, 4, 6], 2),
    "chaoticats": ([0, 0, 0, 0], 0),
}
PREY = {"mouse": [3, 4, 4, 5, 5, 6], "pigeon": [2, 5], "fly": [3, 4]}
CHAOTICAT_VALUES = {5: 2, 4: 4, 3: 6, 2: 8, 1: 10}
COMPASS = {
    "north": (0, 1),
    "northeast": (1, 1),
    "east": (1, 0),
    "southeast": (1, -1),
    "south": (0, -1),
    "southwest": (-1, -1),
    "west": (-1, 0),
    "northwest": (-1, 1),
}
SIDES = frozenset({(0, 1), (1, 0), (0, -1), (-1, 0)})
CORNERS = frozenset({(1, 1), (1, -1), (-1, -1), (-1, 1)})
DOGS = [{(0, 1)}, {(-1, 0), (1, 0)}, {(1, 1), (1, 0), (1, -1)}, SIDES, CORNERS]
CELLS = [column + row for row in "12345" for column in "abcde"]
CENTRE = "c3"


@dataclass
class Tile:
    kind: str  # "kitty", "chief", "dog", or the prey's animal
    owner: str | None = None
    value: int = 0
    arrows: frozenset = frozenset()
    face_up: bool = False

    @property
    def is_cat(self):
        return self.kind in ("kitty", "chief")

    @property
    def is_prey(self):
        return self.kind in PREY


def offset(origin, target):
    return ord(target[0]) - ord(origin[0]), int(target[1]) - int(origin[1])


def rotated(arrows, quarters):
    for _ in range(quarters):
        arrows = {(north, -east) for east, north in arrows}
    return frozenset(arrows)


def rotations(arrows):
    return frozenset(rotated(arrows, quarters) for quarters in range(4))


def other(seat):
    return SEATS[1 - SEATS.index(seat)]


class Referee:
    """`seen` counts the effects that made a difference, so that a test can tell that it met them all."""

    def __init__(self, mode, luck):
        self.mode, self.luck = mode, luck
        self.tiles, self.clans = {}, {}
        self.scores = dict.fromkeys(SEATS, (0, 0))
        self.seen = Counter()

    @property
    def winner(self):
        return None if self.scores["first"] == self.scores["second"] else max(SEATS, key=self.scores.get)

    def game(self):
        for starter in SEATS if self.mode == "expert" else SEATS[:1]:
            yield from self.draft(starter)
            self.lay_out()
            seat = starter
            while not all(tile.face_up for tile in self.tiles.values()):
                yield from self.turn(seat)
                seat = other(seat)
            yield from self.ending()

    def draft(self, starter):
        if self.mode == "beginner":
            self.clans = {"first": "royal_claws", "second": "gourmets"}
            return
        follower = other(starter)
        hands = dict.fromkeys(SEATS, frozenset(CLANS))
        if self.mode != "freedom":
            hands[starter] = self.luck.offer(starter)
            hands[follower] = self.luck.offer(follower) if self.mode == "limited" else hands[starter]
            assert all(len(hand) == 3 and hand <= set(CLANS) for hand in hands.values())
            assert self.mode == "expert" or not hands[starter] & hands[follower]
        self.clans[starter] = yield starter, hands[starter]
        self.clans[follower] = yield follower, hands[follower] - {self.clans[starter]}

    def lay_out(self):
        self.tiles = {cell: self.luck.tile(cell) for cell in CELLS}
        box = Counter((animal, None, value) for animal, values in PREY.items() for value in values)
        box["dog", None, 0] = 5
        for seat, clan in self.clans.items():
            values, chief = CLANS[clan]
            box.update([("chief", seat, chief), *(("kitty", seat, value) for value in values)])
        tiles = self.tiles.values()
        assert Counter((tile.kind, tile.owner, tile.value) for tile in tiles) == box
        assert {rotations(tile.arrows) for tile in tiles if tile.kind == "dog"} == set(map(rotations, DOGS))
        assert [cell for cell in CELLS if self.tiles[cell].face_up] == [CENTRE]

    def has(self, seat, clan):
        return self.mode != "beginner" and self.clans[seat] == clan

    def turn(self, seat):
        cell = yield seat, {cell for cell in CELLS if not self.tiles[cell].face_up}
        tile = self.tiles[cell]
        tile.face_up = True
        if tile.kind == "dog":
            arrows = self.luck.tile(cell).arrows
            assert arrows in rotations(tile.arrows)
            tile.arrows = arrows
        if tile.is_prey and self.has(seat, "polterkitties"):
            movers = [each for each in CELLS if self.tiles[each].is_prey and self.tiles[each].face_up]
            step = yield seat, {mover + partner for mover in movers for partner in self.partners(seat, mover)}
            self.seen["another prey moves"] += step[:2] != cell
            self.swap(step[:2], step[2:])
            return
        may_stay = tile.is_cat and self.has(seat, "power_cats")
        step = yield seat, self.partners(seat, cell) | ({"skip"} if may_stay else set())
        if step == "skip":
            self.seen["a cat stays"] += 1
        else:
            self.swap(cell, step)

    def partners(self, seat, cell):
        return {partner for partner in CELLS if partner != cell and self.may_swap(seat, cell, partner)}

    def may_swap(self, seat, cell, partner):
        tile, target = self.tiles[cell], self.tiles[partner]
        across, along = map(abs, offset(cell, partner))
        distance, straight = max(across, along), across == 0 or along == 0
        if tile.is_prey:
            return distance == 1
        if tile.kind == "dog":
            return straight
        if self.has(seat, "royal_claws") and target.kind == "dog" and target.face_up:
            return True
        return distance <= 2 and (straight or (across == along and self.has(seat, "defenders")))

    def swap(self, one, two):
        self.tiles[one], self.tiles[two] = self.tiles[two], self.tiles[one]

    def around(self, cell, offsets):
        return {each: self.tiles[each] for each in CELLS if offset(cell, each) in offsets}

    def standing(self, seat):
        return {cell: tile for cell, tile in self.tiles.items() if tile.is_cat and tile.face_up and tile.owner == seat}

    def chief(self, clan):
        """Its cell, if that clan has its effects and the Chief is face up."""
        cats = (cat for seat in SEATS if self.has(seat, clan) for cat in self.standing(seat).items())
        return next((cell for cell, tile in cats if tile.kind == "chief"), None)

    def ending(self):
        # The Royal Claws add up to 15 and the Defenders to 13, and no other two clans act at the same moment.
        yield from self.turn_a_dog()
        if cell := self.chief("defenders"):
            self.swap(cell, CENTRE)
        self.dogs_attack()
        self.value_the_chaoticats()
        self.drive_off()
        self.catch()
        self.take_mates()
        for seat in SEATS:
            self.add_up(seat)

    def turn_a_dog(self):
        if not (cell := self.chief("royal_claws")):
            return
        dogs = [each for each, tile in self.around(cell, SIDES).items() if tile.kind == "dog"]
        if dogs:
            steps = {f"{dog}:{quarters}" for dog in dogs for quarters in (1, 2, 3)}
            step = yield self.tiles[cell].owner, steps | {"skip"}
            if step != "skip":
                dog = self.tiles[step[:2]]
                dog.arrows = rotated(dog.arrows, int(step[3]))
                self.seen["a dog is turned"] += 1

    def dogs_attack(self):
        immune = self.chief("polterkitties")
        for cell, dog in self.tiles.items():
            for each, tile in self.around(cell, dog.arrows).items():
                self.seen["a Chief ignores a dog"] += each == immune
                if tile.is_cat and each != immune:
                    tile.face_up = False

    def value_the_chaoticats(self):
        for seat in SEATS:
            cats = self.standing(seat).values() if self.has(seat, "chaoticats") else []
            for cat in cats:
                cat.value = CHAOTICAT_VALUES[len(cats)]
                self.seen[f"a Chaoticat is worth {cat.value}"] += 1

    def drive_off(self):
        if cell := self.chief("crooks"):
            for tile in self.around(cell, SIDES).values():
                if tile.is_cat and tile.value < 7:
                    tile.face_up = False
                    self.seen["a cat is driven off"] += 1

    def hunts(self, cell, target):
        east, north = offset(cell, target)
        if cell == self.chief("power_cats"):
            return east == 0 or north == 0
        return (east, north) in (SIDES | CORNERS if cell == self.chief("gourmets") else SIDES)

    def catch(self):
        for target, prey in self.tiles.items():
            if prey.is_prey:
                sums = {
                    seat: sum(cat.value for cell, cat in self.standing(seat).items() if self.hunts(cell, target))
                    for seat in SEATS
                }
                prey.owner = None if sums["first"] == sums["second"] else max(SEATS, key=sums.get)

    def take_mates(self):
        if not (cell := self.chief("chaoticats")):
            return
        seat = self.tiles[cell].owner
        caught = {tile.kind for tile in self.around(cell, SIDES).values() if tile.owner == seat}
        for tile in self.tiles.values():
            if tile.kind in caught & {"pigeon", "fly"} and tile.owner is None:
                tile.owner = seat
                self.seen["a mate is taken"] += 1

    def add_up(self, seat):
        caught = [tile for tile in self.tiles.values() if tile.is_prey and tile.owner == seat]
        points = 0
        for animal in PREY:
            values = [tile.value for tile in caught if tile.kind == animal]
            is_pair = animal != "mouse" and len(values) == 2
            points += prod(values) if is_pair else sum(values)
            self.seen[f"a {animal} pair"] += is_pair
        points += len(caught) * self.has(seat, "gourmets") + len(self.standing(seat)) * self.has(seat, "crooks")
        self.scores[seat] = self.scores[seat][0] + points, self.scores[seat][1] + len(caught)
