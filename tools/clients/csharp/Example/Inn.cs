// A game with no graphics for configs/inn.yaml: the player comes into the keeper's sight, and a tired
// guest arrives in the rain. It ends when the guest has sat down.
using System;
using System.Collections.Generic;
using System.Threading;
using Lazzi;

internal static class Inn
{
    private const double FrameSeconds = 1.0 / 60;

    private static int Main(string[] args)
    {
        using (var client = new Client(args.Length > 0 ? args[0] : "tcp://127.0.0.1:5570"))
        {
            var game = new Game(client, "go", "greet", "warn", "sit", "draw_sword");
            var endsAt = new Dictionary<Act, double>();
            double now = 0;
            Act sitting = null;
            bool wasRefused = false;
            game.ActStarted += act =>
            {
                Console.WriteLine($"{act.Name} {act.Args}" + (act.To != null ? $" by {act.Route}" : ""));
                endsAt[act] = now + act.Seconds; // A real game would start an animation or a walk.
                sitting = act.Name == "sit" ? act : sitting;
            };
            game.Refused += error =>
            {
                Console.Error.WriteLine(error["message"].Text);
                wasRefused = true;
            };

            game.Perceive("keeper", "player");
            game.Spawn("guest", "bob", "yard");
            game.Facts("raining", "tired(bob)");
            for (; !wasRefused && (sitting == null || !sitting.IsOver); now += FrameSeconds)
            {
                game.Update(FrameSeconds);
                foreach (KeyValuePair<Act, double> each in endsAt)
                {
                    if (now >= each.Value)
                    {
                        each.Key.Succeed();
                    }
                }
                if (now > 5 && game.Tick == 0 && client.Problem != null)
                {
                    Console.Error.WriteLine($"{client.Problem}; start 'lazzi run configs/inn.yaml'");
                    return 1;
                }
                Thread.Sleep(TimeSpan.FromSeconds(FrameSeconds));
            }
            return wasRefused ? 1 : 0;
        }
    }
}
