# The Guild of Shadows. docs/cluster.md describes every key.
story: stories/guild.play
seed: 1
rate: 10                      # Ticks a second.
listen: tcp://127.0.0.1:*     # Where clients connect; * takes any free port.
workers:
  mind: 1
  tactics: 1
  argument: 1
  planner: 1
