using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text;

namespace Lazzi
{
    /// <summary>
    /// A connection to a cluster or a relay. No call waits, and every callback runs inside
    /// <see cref="Poll"/>. It connects again when it must, and sends again what was not answered,
    /// so that each request takes effect once. Use it from one thread.
    /// </summary>
    public sealed class Client : IDisposable
    {
        private const int PingMs = 2000;
        private const int SilenceMs = 15000;
        private static readonly byte[] Empty = new byte[0];

        private readonly string host;
        private readonly Link requests;
        private readonly string session = Guid.NewGuid().ToString("N");
        private readonly SortedDictionary<long, Call> calls = new SortedDictionary<long, Call>();
        private readonly List<byte[]> subscriptions = new List<byte[]>();
        private readonly Stopwatch silence = Stopwatch.StartNew();
        private Link feed;
        private string feedEndpoint;
        private long lastNumber;
        private bool isAskingStatus;
        private bool isDisposed;

        /// <summary>Starts connecting. The cluster need not be up yet.</summary>
        /// <exception cref="ArgumentException">The endpoint is not like the default.</exception>
        public Client(string endpoint = "tcp://127.0.0.1:5570")
        {
            Uri address = ParseEndpoint(endpoint);
            if (address == null)
            {
                throw new ArgumentException($"an endpoint looks like tcp://127.0.0.1:5570, not '{endpoint}'");
            }
            host = address.DnsSafeHost;
            requests = new Link(host, address.Port, "DEALER");
        }

        /// <summary>An event on a topic that was subscribed to.</summary>
        public event Action<Value> Published;

        /// <summary>Whether requests can be sent now. Otherwise they wait.</summary>
        public bool IsConnected => requests.IsReady;

        /// <summary>Why it is not connected, or null.</summary>
        public string Problem => IsConnected ? null : requests.Problem;

        /// <summary>The most events that one <see cref="Poll"/> hands over.</summary>
        public int EventsPerPoll { get; set; } = 128;

        /// <summary>Sends a request. The callback gets the reply, whose <c>ok</c> may be false.</summary>
        public void Ask(Request request, Action<Value> onReply = null)
        {
            // The key is what makes sending it again safe.
            var keyed = new Request(null) { ["key"] = $"{session}/{lastNumber + 1}" };
            foreach (KeyValuePair<string, object> entry in request)
            {
                keyed[entry.Key] = entry.Value;
            }
            Send(keyed.Pack(), onReply);
        }

        /// <summary>Asks for the feed's events whose topic starts so, as in "speech/" or "".</summary>
        public void Subscribe(string prefix)
        {
            byte[] subscription = Encoding.UTF8.GetBytes("\u0001" + prefix);
            subscriptions.Add(subscription);
            feed?.Send(subscription);
            AskStatus();
        }

        /// <summary>Sends, receives and calls back. Call it once a frame.</summary>
        public void Poll()
        {
            if (isDisposed)
            {
                return;
            }
            if (requests.Pump())
            {
                Resume();
            }
            try
            {
                TakeReplies();
                TakeEvents();
            }
            finally
            {
                CheckSilence();
                Flush();
            }
        }

        /// <summary>Closes the connection. Requests that are under way get no callback.</summary>
        public void Dispose()
        {
            isDisposed = true;
            requests.Dispose();
            feed?.Dispose();
        }

        // For a request that is safe to repeat as it is. The cluster sends the number back.
        internal void Send(byte[] body, Action<Value> onReply)
        {
            calls[++lastNumber] = new Call { Body = body, OnReply = onReply };
            requests.Send(BitConverter.GetBytes(lastNumber), Empty, body);
        }

        internal void Flush() => requests.Flush();

        private static Uri ParseEndpoint(string endpoint)
        {
            Uri address;
            bool isUri = Uri.TryCreate(endpoint, UriKind.Absolute, out address);
            return isUri && address.Scheme == "tcp" && address.Port > 0 ? address : null;
        }

        private static bool TryRead(Link link, List<byte[]> message, out Value value)
        {
            try
            {
                value = Value.Parse(message[message.Count - 1]);
                return true;
            }
            catch (InvalidDataException error)
            {
                link.Drop(error.Message);
                value = default(Value);
                return false;
            }
        }

        private void Resume()
        {
            silence.Restart();
            foreach (KeyValuePair<long, Call> call in calls)
            {
                requests.Send(BitConverter.GetBytes(call.Key), Empty, call.Value.Body);
            }
            if (subscriptions.Count > 0)
            {
                AskStatus();
            }
        }

        private void TakeReplies()
        {
            Value reply;
            for (List<byte[]> message; (message = requests.Receive()) != null && TryRead(requests, message, out reply);)
            {
                silence.Restart();
                long number = message[0].Length == sizeof(long) ? BitConverter.ToInt64(message[0], 0) : 0;
                Call call;
                if (calls.TryGetValue(number, out call))
                {
                    calls.Remove(number);
                    call.OnReply?.Invoke(reply);
                }
            }
        }

        private void TakeEvents()
        {
            if (feed == null || isDisposed)
            {
                return;
            }
            if (feed.Pump())
            {
                subscriptions.ForEach(subscription => feed.Send(subscription));
            }
            for (int i = 0; i < EventsPerPoll; i++)
            {
                Value happened;
                List<byte[]> message = feed.Receive();
                if (message == null || !TryRead(feed, message, out happened))
                {
                    break;
                }
                Published?.Invoke(happened);
            }
        }

        // TCP does not notice a peer that has vanished, so a quiet cluster is asked for its status.
        // The wait for that starts only then, as the game itself may have been stopped.
        private void CheckSilence()
        {
            if (!IsConnected)
            {
                return;
            }
            if (!isAskingStatus && silence.ElapsedMilliseconds > PingMs)
            {
                silence.Restart();
                AskStatus();
            }
            else if (silence.ElapsedMilliseconds > SilenceMs)
            {
                requests.Drop("the cluster has gone quiet");
            }
        }

        private void AskStatus()
        {
            if (!isAskingStatus)
            {
                isAskingStatus = true;
                Send(new Request("status").Pack(), OnStatus);
            }
        }

        private void OnStatus(Value status)
        {
            isAskingStatus = false;
            string named = status["feed"].Text;
            Uri address = subscriptions.Count > 0 && named != feedEndpoint ? ParseEndpoint(named) : null;
            if (address != null)
            {
                bool isEveryAddress = address.DnsSafeHost == "0.0.0.0" || address.DnsSafeHost == "::";
                feed?.Dispose();
                feed = new Link(isEveryAddress ? host : address.DnsSafeHost, address.Port, "SUB");
                feedEndpoint = named;
            }
        }

        private struct Call
        {
            public byte[] Body;
            public Action<Value> OnReply;
        }
    }
}
