# A town that grows with --characters. docs/town.md describes it, and docs/cluster.md every key.
story: stories/town.play
seed: 1
rate: 10                      # Ticks a second.
listen: tcp://127.0.0.1:*     # Where clients connect; * takes any free port.
workers:
  mind: 2                     # For two cores.
  tactics: 2
  argument: 1
  planner: 1
