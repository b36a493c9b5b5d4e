# How the story is run. Only `story` is required.
story: @PLAY@
seed: 1     # The same seed and inputs always give the same run.
rate: 10    # Ticks a second.
