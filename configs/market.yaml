# A bomb in the market. docs/cluster.md describes every key, and docs/director.md the plot.
story: stories/market.play
seed: 1
rate: 10                      # Ticks a second.
listen: tcp://127.0.0.1:*     # Where clients connect; * takes any free port.
workers:
  mind: 1
  tactics: 1
  argument: 1
  planner: 2
