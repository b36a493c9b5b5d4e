// The C# side of test_engines.py, which says what each mode must print.
using System;
using System.IO;
using System.Linq;
using System.Threading;
using Lazzi;

internal static class Errand
{
    private static Client client;
    private static Game game;
    private static Act latest;

    private static void Main(string[] args)
    {
        if (args[0] == "repack")
        {
            File.ReadAllLines(args[1]).ToList().ForEach(Repack);
            return;
        }
        using (client = new Client(args[1]))
        {
            game = new Game(client, "go", "greet", "sit", "draw_sword");
            if (args[0] == "problem")
            {
                Until(() => client.Problem != null);
                Say(client.Problem);
                return;
            }
            Play();
        }
    }

    private static void Say(params object[] words) => Console.WriteLine("> " + string.Join(" ", words));

    private static void Until(Func<bool> holds)
    {
        while (!holds())
        {
            game.Update(0.1);
            Thread.Sleep(1);
        }
    }

    private static Value Ask(Request request)
    {
        Value reply = default(Value);
        client.Ask(request, given => reply = given);
        Until(() => reply.Kind != Kind.Nil);
        return reply;
    }

    private static Act NextAct()
    {
        latest = null;
        Until(() => latest != null);
        return latest;
    }

    private static void Play()
    {
        bool wasPublished = false;
        bool wasRefused = false;
        game.Greeted += reply => Say("missing", reply["missing"][0]);
        game.ActStarted += act => Say("start", (latest = act).Name, act.Actor, act.Args[1].Text ?? "-");
        game.ActRerouted += act => Say("route", act.Route[0]["door"]);
        game.CancelRequested += act => Say("stop", act.Name);
        game.Happened += happened => Say(happened["status"], happened["actor"]);
        game.Refused += error => { Say("refused", error["code"]); wasRefused = true; };
        client.Published += happened => wasPublished |= happened["kind"].Is("fact");
        client.Subscribe("fact/");

        game.Perceive("keeper", "player");
        Act greeting = NextAct();
        game.Rejoin();
        Say("same", NextAct().Id == greeting.Id ? "id" : "name");
        greeting.Fail("it is over, so this is not sent");
        latest.Succeed();
        latest.Fail();

        game.Spawn("guest", "bob", "yard");
        game.Facts("raining");
        Act walk = NextAct();
        Say("route", walk.Route[0]["door"]);
        game.Send(new Request("believe") { ["character"] = "bob", ["facts"] = new[] { "~open(front_door)" } });
        Until(() => walk.Route.Count == 2);
        game.Send(new Request("take") { ["character"] = "bob" });
        Until(() => walk.IsCancelRequested);
        walk.Cancel();

        game.Facts(new string('x', 2 << 20));
        Until(() => wasRefused);
        for (int i = 0; i < 5; i++)
        {
            Ask(new Request("do") { ["action"] = "draw_sword", ["args"] = new[] { "bob" }, ["status"] = "done" });
        }
        Say(Ask(new Request("argue") { ["program"] = $"% {new string('é', 100000)}\na.", ["queries"] = new[] { "a" } })["answers"][0]);
        for (int i = 0; !wasPublished; i++)
        {
            Ask(new Request("facts") { ["facts"] = new[] { i % 2 == 0 ? "not raining" : "raining" } });
        }
        long last = game.Tick + 20;
        Until(() => game.Tick > last);
    }

    private static object Unwrap(Value value)
    {
        switch (value.Kind)
        {
            case Kind.Boolean: return value.IsTrue;
            case Kind.Integer: return value.Integer;
            case Kind.Real: return value.Number;
            case Kind.List: return value.Select(Unwrap).ToList();
            case Kind.Map: return value.ToDictionary(key => key.Text, key => Unwrap(value[key.Text]));
            default: return value.Text ?? (object)value.Bytes;
        }
    }

    private static void Repack(string line)
    {
        try
        {
            Value given = Value.Parse(Convert.FromBase64String(line));
            Say(Convert.ToBase64String(new Request("value") { ["value"] = Unwrap(given["value"]) }.Pack()));
        }
        catch (InvalidDataException)
        {
            Say("bad");
        }
    }
}
