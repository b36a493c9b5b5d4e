using System;
using System.Collections.Generic;
using System.Linq;

namespace Lazzi
{
    /// <summary>
    /// Drives a story's clock from the game's frames: it gathers inputs, keeps one step in flight,
    /// and hands over the acts that come back. Every event is raised inside <see cref="Update"/>.
    /// </summary>
    public sealed class Game
    {
        private const int InputsMax = 10000;
        private const int BytesMax = 1000000; // Leaves room under the limit of 1 MiB.
        private const int CatchUpTicks = 5; // Any more time that it has fallen behind by is let go.

        private readonly Client client;
        private readonly string[] performed;
        private readonly Dictionary<long, Act> running = new Dictionary<long, Act>();
        private readonly List<Input> inputs = new List<Input>();
        private IEnumerator<Action> news; // What the last reply has still to hand over.
        private bool isWaiting;
        private bool mustGreet = true;
        private double rate = 10;
        private double ticksOwed = 1;
        private long step;

        /// <summary>Joins a story. <paramref name="acts"/> are the actions that the game performs.</summary>
        public Game(Client client, params string[] acts)
        {
            this.client = client;
            performed = acts;
        }

        /// <summary>The reply to <c>hello</c>, whose <c>missing</c> lists the actions left to Lazzi.</summary>
        public event Action<Value> Greeted;

        /// <summary>An act to start.</summary>
        public event Action<Act> ActStarted;

        /// <summary>A walk has a new <see cref="Act.Route"/>.</summary>
        public event Action<Act> ActRerouted;

        /// <summary>An act should stop. End it when it has, usually with <see cref="Act.Cancel"/>.</summary>
        public event Action<Act> CancelRequested;

        /// <summary>An event on one of the <see cref="Topics"/>.</summary>
        public event Action<Value> Happened;

        /// <summary>The cluster refused something that had no callback: its <c>code</c> and <c>message</c>.</summary>
        public event Action<Value> Refused;

        /// <summary>How many ticks have run.</summary>
        public long Tick { get; private set; }

        /// <summary>Prefixes of the events to get, or null for speech, objectives and the other usual ones.</summary>
        public string[] Topics { get; set; }

        /// <summary>The most acts and events that one <see cref="Update"/> hands over.</summary>
        public int NewsPerFrame { get; set; } = 128;

        /// <summary>Call it once a frame, with the game time that has passed. 0 pauses the story.</summary>
        public void Update(double seconds)
        {
            client.Poll();
            for (int i = 0; news != null && i < NewsPerFrame; i++)
            {
                HandOverNext();
            }
            ticksOwed = Math.Min(ticksOwed + Math.Max(seconds, 0) * rate, CatchUpTicks);
            if (!isWaiting && news == null && ticksOwed >= 1)
            {
                SendNext();
            }
        }

        /// <summary>Queues any input for the next step.</summary>
        public void Send(Request input, Action<Value> onReply = null) =>
            inputs.Add(new Input { Bytes = input.Pack(), OnReply = onReply });

        /// <summary>Changes the truth, as in <c>Facts("at(bob, hall)", "not raining")</c>.</summary>
        public void Facts(params string[] facts) => Send(new Request("facts") { ["facts"] = facts });

        /// <summary>Replaces what a character perceives. Call it when that changes.</summary>
        public void Perceive(string character, params string[] subjects) =>
            Send(new Request("perceive") { ["character"] = character, ["subjects"] = subjects });

        /// <summary>Starts an act for a played character, which is the first argument.</summary>
        public void Do(string action, params object[] args) =>
            Send(new Request("do") { ["action"] = action, ["args"] = args });

        /// <summary>Brings in one of a role's spare characters, under this name.</summary>
        public void Spawn(string role, string character, string at) =>
            Send(new Request("spawn") { ["role"] = role, ["character"] = character, ["at"] = at });

        /// <summary>Takes a character out of the story.</summary>
        public void Remove(string character) => Send(new Request("remove") { ["character"] = character });

        /// <summary>
        /// Asks afresh how things stand, as is needed after loading a save. Every act under way is
        /// cancelled, and those that the story still wants are started again.
        /// </summary>
        public void Rejoin() => mustGreet = true;

        internal void End(Act act, string status, string reason)
        {
            if (act.IsOver)
            {
                return;
            }
            act.IsOver = true;
            running.Remove(act.Id);
            var result = new Request("result") { ["id"] = act.Id, ["status"] = status };
            if (reason != null)
            {
                result["reason"] = reason;
            }
            inputs.Add(new Input { Bytes = result.Pack(), IsResult = true });
        }

        // The iterator only finds the next thing, and the game's handlers run outside it, so one
        // that throws loses nothing else.
        private void HandOverNext()
        {
            if (!news.MoveNext())
            {
                news = null;
                return;
            }
            news.Current?.Invoke();
        }

        private void SendNext()
        {
            int ticks = (int)ticksOwed;
            ticksOwed -= ticks;
            isWaiting = true;
            if (mustGreet)
            {
                mustGreet = false;
                var hello = new Request("hello") { ["protocol"] = 1 };
                if (performed.Length > 0)
                {
                    hello["acts"] = performed;
                }
                client.Send(hello.Pack(), reply => Receive(ReadGreeting(reply)));
            }
            else
            {
                List<Input> batch = NextBatch();
                var request = new Request("step") { ["step"] = step, ["ticks"] = ticks, ["inputs"] = batch };
                if (Topics != null)
                {
                    request["events"] = Topics;
                }
                client.Send(request.Pack(), reply => Receive(ReadStep(reply, batch)));
            }
            client.Flush();
        }

        private List<Input> NextBatch()
        {
            int count = 0;
            for (long bytes = 0; count < Math.Min(inputs.Count, InputsMax); count++)
            {
                bytes += inputs[count].Bytes.Length;
                if (bytes > BytesMax && count > 0)
                {
                    break;
                }
            }
            List<Input> batch = inputs.GetRange(0, count);
            inputs.RemoveRange(0, count);
            return batch;
        }

        private void Receive(IEnumerable<Action> things)
        {
            news = things.GetEnumerator();
            isWaiting = false;
        }

        private IEnumerable<Action> ReadGreeting(Value reply)
        {
            if (!reply["ok"].IsTrue)
            {
                mustGreet = true;
                ticksOwed = -rate;
                yield return () => Refused?.Invoke(reply["error"]);
                yield break;
            }
            rate = reply["rate"].Number;
            step = reply["step"].Integer;
            Tick = reply["tick"].Integer;
            ticksOwed = 1;
            foreach (Act act in running.Values.OrderBy(each => each.Id).ToList())
            {
                act.IsOver = true;
                yield return Stop(act);
            }
            running.Clear();
            inputs.RemoveAll(input => input.IsResult);
            yield return () => Greeted?.Invoke(reply);
            foreach (Value order in reply["acts"])
            {
                var act = new Act(this, order);
                yield return Start(act);
                yield return order["cancelled"].IsTrue && !act.IsOver ? Stop(act) : null;
            }
        }

        private IEnumerable<Action> ReadStep(Value reply, List<Input> batch)
        {
            if (!reply["ok"].IsTrue)
            {
                yield return Recover(reply, batch);
                yield break;
            }
            step++;
            Tick = reply["tick"].Integer;
            int index = 0;
            foreach (Value answer in reply["replies"])
            {
                Input input = batch[index++];
                if (input.OnReply != null || !answer["ok"].IsTrue)
                {
                    yield return () => Answer(input, answer);
                }
            }
            foreach (Value order in reply["acts"])
            {
                yield return Start(new Act(this, order));
            }
            foreach (Value change in reply["routes"])
            {
                yield return Reroute(Find(change["id"]), change["route"]);
            }
            foreach (Value id in reply["cancels"])
            {
                yield return Stop(Find(id));
            }
            foreach (Value happened in reply["events"])
            {
                yield return () => Happened?.Invoke(happened);
            }
        }

        // A step that is refused has changed nothing, so its inputs go again unless they are the cause.
        private Action Recover(Value reply, List<Input> batch)
        {
            Value code = reply["error"]["code"];
            if (code.Is("too_large") || code.Is("malformed"))
            {
                return () => batch.ForEach(input => Answer(input, reply));
            }
            inputs.InsertRange(0, batch);
            mustGreet |= code.Is("out_of_step");
            if (code.Is("out_of_step") || code.Is("too_fast") || code.Is("busy"))
            {
                return null;
            }
            ticksOwed = -rate;
            return () => Refused?.Invoke(reply["error"]);
        }

        private void Answer(Input input, Value reply)
        {
            if (input.OnReply != null)
            {
                input.OnReply(reply);
            }
            else
            {
                Refused?.Invoke(reply["error"]);
            }
        }

        private Act Find(Value id)
        {
            Act act;
            return running.TryGetValue(id.Integer, out act) ? act : null;
        }

        private Action Start(Act act)
        {
            running[act.Id] = act;
            return () => ActStarted?.Invoke(act);
        }

        private Action Reroute(Act act, Value route)
        {
            if (act == null)
            {
                return null;
            }
            act.Route = route;
            return () => ActRerouted?.Invoke(act);
        }

        // A game that does not listen for cancels stops its acts at once.
        private Action Stop(Act act)
        {
            if (act == null)
            {
                return null;
            }
            act.IsCancelRequested = true;
            return CancelRequested != null ? (Action)(() => CancelRequested?.Invoke(act)) : act.Cancel;
        }

        private sealed class Input : Packed
        {
            public Action<Value> OnReply;
            public bool IsResult;
        }
    }
}
