# Joe and the dog. docs/cluster.md describes every key.
story: stories/dog.play
seed: 1
rate: 10
listen: tcp://127.0.0.1:*
workers:
  mind: 1
  tactics: 1
  argument: 1
  planner: 1
