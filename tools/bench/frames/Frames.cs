// The C# side of measure.py, which describes the load.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Threading;
using Lazzi;

internal static class Frames
{
    private const int Characters = 500;
    private const int Rate = 60;

    // How long this thread has waited for a core so far.
    private static long QueuedUs(FileStream statistics, byte[] buffer)
    {
        statistics.Position = 0;
        string line = System.Text.Encoding.ASCII.GetString(buffer, 0, statistics.Read(buffer, 0, buffer.Length));
        return long.Parse(line.Split(' ')[1]) / 1000;
    }

    private static void Main(string[] args)
    {
        int frames = int.Parse(args[1]);
        var client = new Client(args[0]);
        var game = new Game(client, "go", "greet");
        var names = new string[Characters];
        var ending = new List<Act>[frames + 3 * Rate];
        var lines = new List<string>();
        var statistics = new FileStream("/proc/thread-self/schedstat", FileMode.Open, FileAccess.Read, FileShare.Read, 1);
        var buffer = new byte[128];
        int frame = 0;
        int acts = 0;
        for (int i = 0; i < ending.Length; i++)
        {
            ending[i] = new List<Act>();
        }
        for (int i = 0; i < Characters; i++)
        {
            game.Spawn("waiter", names[i] = $"waiter{i}", "hall");
        }
        game.ActStarted += act => ending[frame + Rate + acts++ % (2 * Rate)].Add(act);
        game.Refused += error => throw new InvalidOperationException(error.ToString());
        for (Stopwatch clock = Stopwatch.StartNew(); frame < frames; frame++)
        {
            long queued = QueuedUs(statistics, buffer);
            TimeSpan began = clock.Elapsed;
            game.Update(1.0 / Rate);
            ending[frame].ForEach(act => act.Succeed());
            for (int i = frame % Rate; i < Characters; i += Rate)
            {
                game.Perceive(names[i], names[(i + 1 + frame / Rate % 100) % Characters]);
            }
            long spent = (clock.Elapsed - began).Ticks / 10;
            lines.Add($"> {spent} {QueuedUs(statistics, buffer) - queued} {acts} {game.Tick}");
            Thread.Sleep((int)Math.Max(0, (frame + 1) * 1000L / Rate - clock.ElapsedMilliseconds));
        }
        lines.ForEach(Console.WriteLine);
    }
}
