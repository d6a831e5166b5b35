"""Small games with each kind of secret, for the tests of the terminal and of the page."""

HEIST = """game "Heist"
players ann called "Ann", bob called "Bob"
board 3 by 1
piece loot letters "LM"
secret var code per player = 0 in 0..99
var tries = 0 in 0..1
move stash told "{me} stashes it at {to}, under {n}":
    secretly choose to in board
    choose n in 71..73
    set code = n
    if to in empty: place my loot at to unseen
    tell me "Your code is {n}."
move rest: say "All is quiet."
move bust: set tries = code(opponent)
end done when turns == 6: draw
"""
BIDS = """game "Bids"
players ann called "Ann", bob called "Bob", cy called "Cy"
board 3 by 2
var won per player = 0
play:
    for _ in 1..2: turn bid together
move bid told "{me} bids {n} on {to}":
    choose to in board
    choose n in 71..73
    require me != cy or n != 73
    set won = won + n
teams {ann, cy}, {bob}
payoff = (1 if me != bob else -1) * (won(ann) - won(bob))
"""
CLUES = """game "Clues"
players ann called "Ann", bob called "Bob"
enum Colour = red, green
neutral piece card(colour = red, rank = 1) shown "{colour} {rank}"
zone hand holds 3 per player
setup:
    for p in players:
        for n in 1..3: place card(colour = green if n == 2 else red, rank = n) in hand(p) face down
        shuffle hand(p)
        show hand(p) to players - {p}
move clue:
    for c in hand(opponent):
        if c.colour == green: show c.colour to opponent
teams players
end done when turns == 2
payoff = 7
"""
