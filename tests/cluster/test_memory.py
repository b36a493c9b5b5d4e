import os
import unittest

from cluster import GUILD, ClusterTest, lazzi

DOG = os.path.join(os.path.dirname(GUILD), "dog.yaml")


class Memory(ClusterTest):
    def test_client_sees_what_a_character_feels_recalls_and_has_learnt(self):
        self.start(DOG)
        feed = self.subscribe()
        self.ask("do", action="come_in", args=["rex", "kitchen"])
        self.await_event(feed, kind="fact", fact="at(rex, kitchen)")
        calm = self.ask("memory", character="ann")
        self.assertEqual(calm["feelings"], {"fear": 0})
        self.assertIn({"frame": "rex", "strength": 0.731, "long_term": False}, calm["active"])
        self.assertEqual(calm["learnt"], [])

        self.ask("do", action="bite", args=["rex", "ann"])
        self.await_event(feed, kind="feeling", actor="ann", emotion="fear", intensity=1)
        self.await_event(feed, kind="thought", actor="ann", text="notes that run_to worked")
        shaken = self.ask("memory", character="ann")
        self.assertEqual(shaken["learnt"], [{"scene": "the fear with rex", "status": "critical"}])
        self.assertEqual(shaken["tried"], [
            {"way": "run_to", "scene": "the fear with rex", "successes": 1, "setbacks": 0}])
        self.assertRegex(lazzi("memory", "ann", "--connect", self.endpoint).stdout,
                         "learnt +the fear with rex +critical")
        self.assertEqual(self.ask("memory", character="walter")["active"], [])


if __name__ == "__main__":
    unittest.main()
