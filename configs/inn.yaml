# A game owns this world: nothing happens until a client sends `step`. See docs/games.md.
story: stories/inn.play
world: external
listen: tcp://127.0.0.1:5570
