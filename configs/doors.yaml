# Doors and private maps. docs/cluster.md describes every key.
story: stories/doors.play
seed: 1
rate: 10
