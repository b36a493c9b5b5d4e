# A museum heist that uses a little of everything. docs/cluster.md describes every key.
story: stories/heist.play
