"""A game that owns its world, against `lazzi run configs/inn.yaml`.

Usage: python3 inn.py [ENDPOINT]
"""

import sys

import lazzi


def play(client: lazzi.Client) -> None:
    game = lazzi.Game(client, acts=["go", "greet", "warn", "sit"])
    game.input("perceive", character="keeper", subjects=["player"])
    game.input("spawn", role="guest", character="ada")
    game.input("facts", facts=["raining"])

    # A real game would play an animation for each act. Here each takes three frames.
    due = {act["id"]: 0 for act in game.hello["acts"]}
    for frame in range(20):
        step = game.step()
        for act in step["acts"]:
            print(act["name"], *act["args"])
            due[act["id"]] = frame + 3
        for act_id in list(due):
            if act_id in step["cancels"] or due[act_id] <= frame:
                game.result(act_id, "cancelled" if act_id in step["cancels"] else "succeeded")
                del due[act_id]


if __name__ == "__main__":
    try:
        with lazzi.Client(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:5570") as client:
            play(client)
    except lazzi.LazziError as error:
        sys.exit(f"inn: {error}")
