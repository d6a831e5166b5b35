"""Makes up games that would have given one player all that they have seen. It is given their sights and nothing else.

What a player lacks is how chance fell, and the steps that others made in secret. A *world* fixes all of that, and it
fits if the game, played again in it, gives the same sights.

    replaying   plays one step in a world, and measures how far the outcome is from the sight
    dealing     keeps which card each shuffle put where, and trades two of them
    fitting     keeps a whole world, and changes it until it fits
    extending   adds the next step to a world
    following   keeps a world fitting, step by step
    sampling    stirs a world that fits into another
"""
