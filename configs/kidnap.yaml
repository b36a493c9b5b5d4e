# A kidnapping that arises from five characters' own plans. docs/cluster.md describes every key.
story: stories/kidnap.play
seed: 1
workers:
  planner: 2
