using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Lazzi
{
    // One ZMTP 3.0 connection (https://rfc.zeromq.org/spec/23/) with no security. It never waits,
    // and connects again whenever it is lost.
    internal sealed class Link : IDisposable
    {
        private const int GreetingBytes = 64;
        // The peer answers these with its whole greeting. Shown the rest, one that wants a key
        // would hang up before saying so.
        private const int OpeningBytes = 11;
        private const int More = 1;
        private const int Long = 2;
        private const int Command = 4;
        private const int FrameMax = 1 << 29;
        private const int ReadMax = 1 << 18; // In one call.
        private const int RetryMs = 250;
        private const int HandshakeMs = 10000;
        private static readonly byte[] Greeting = MakeGreeting();

        private readonly string host;
        private readonly int port;
        private readonly string socketType;
        private readonly Stopwatch sinceChange = new Stopwatch();
        private readonly MemoryStream output = new MemoryStream();
        private List<byte[]> frames = new List<byte[]>();
        private byte[] input = new byte[1 << 16];
        private int inputStart;
        private int inputEnd;
        private int outputStart;
        private Task<Socket> connecting;
        private Socket socket;
        private bool isGreeted;

        public Link(string host, int port, string socketType)
        {
            this.host = host;
            this.port = port;
            this.socketType = socketType;
        }

        public bool IsReady { get; private set; }

        // Why the last connection failed or ended.
        public string Problem { get; private set; }

        // Moves what bytes it can. Returns whether a new connection has just become ready.
        public bool Pump()
        {
            bool wasReady = IsReady;
            if (socket == null)
            {
                Connect();
                return false;
            }
            Flush();
            Read();
            if (socket != null && !IsReady)
            {
                Shake();
            }
            return IsReady && !wasReady;
        }

        public void Send(params byte[][] message)
        {
            for (int i = 0; IsReady && i < message.Length; i++)
            {
                PutFrame(i + 1 < message.Length ? More : 0, message[i]);
            }
        }

        public void Flush()
        {
            if (socket == null || outputStart == output.Length)
            {
                return;
            }
            SocketError error;
            int count = Math.Min((int)output.Length - outputStart, ReadMax);
            outputStart += socket.Send(output.GetBuffer(), outputStart, count, SocketFlags.None, out error);
            if (outputStart == output.Length)
            {
                output.SetLength(outputStart = 0);
            }
            Check(error);
        }

        // The next whole message, or null.
        public List<byte[]> Receive()
        {
            int flags;
            for (byte[] frame; IsReady && (frame = TakeFrame(out flags)) != null;)
            {
                if ((flags & Command) != 0)
                {
                    continue;
                }
                frames.Add(frame);
                if ((flags & More) == 0)
                {
                    List<byte[]> message = frames;
                    frames = new List<byte[]>();
                    return message;
                }
            }
            return null;
        }

        public void Drop(string why)
        {
            Problem = $"{host}:{port}: {why}";
            socket?.Dispose();
            socket = null;
            IsReady = isGreeted = false;
            output.SetLength(outputStart = inputStart = inputEnd = 0);
            frames.Clear();
            sinceChange.Restart();
        }

        public void Dispose()
        {
            Flush();
            Drop("closed");
            connecting?.ContinueWith(done => done.Result.Dispose(), TaskContinuationOptions.OnlyOnRanToCompletion);
            connecting = null;
        }

        private static byte[] MakeGreeting()
        {
            var greeting = new byte[GreetingBytes];
            greeting[0] = 0xff;
            greeting[9] = 0x7f;
            greeting[10] = 3;
            Encoding.ASCII.GetBytes("NULL").CopyTo(greeting, 12);
            return greeting;
        }

        // Runs on the thread pool, as looking a name up can only block.
        private Socket Open()
        {
            Exception failure = new SocketException((int)SocketError.HostNotFound);
            foreach (IPAddress address in Dns.GetHostAddresses(host).OrderBy(each => each.AddressFamily))
            {
                var made = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
                try
                {
                    made.NoDelay = true;
                    made.Connect(address, port);
                    made.Blocking = false;
                    return made;
                }
                catch (SocketException error)
                {
                    made.Dispose();
                    failure = error;
                }
            }
            throw failure;
        }

        private void Connect()
        {
            if (connecting == null)
            {
                bool isDue = !sinceChange.IsRunning || sinceChange.ElapsedMilliseconds >= RetryMs;
                connecting = isDue ? Task.Run(() => Open()) : null;
                return;
            }
            if (!connecting.IsCompleted)
            {
                return;
            }
            Task<Socket> done = connecting;
            connecting = null;
            if (done.IsFaulted)
            {
                Drop(done.Exception.InnerException.Message);
                return;
            }
            socket = done.Result;
            sinceChange.Restart();
            output.Write(Greeting, 0, OpeningBytes);
            Flush();
        }

        private void Shake()
        {
            if (!isGreeted && inputEnd >= GreetingBytes)
            {
                if (input[0] != 0xff || input[10] < 3 || Encoding.ASCII.GetString(input, 12, 4) != "NULL")
                {
                    Drop(input[0] == 0xff ? "it needs a key, so connect through 'lazzi relay'" : "it is not a cluster");
                    return;
                }
                isGreeted = true;
                inputStart = GreetingBytes;
                output.Write(Greeting, OpeningBytes, GreetingBytes - OpeningBytes);
                PutFrame(Command, Encoding.ASCII.GetBytes($"\u0005READY\u000bSocket-Type\0\0\0{(char)socketType.Length}{socketType}"));
                Flush();
            }
            int flags;
            byte[] command = isGreeted ? TakeFrame(out flags) : null;
            if (command != null)
            {
                string ready = Encoding.ASCII.GetString(command);
                IsReady = ready.Contains(socketType == "SUB" ? "PUB" : "ROUTER");
                if (!IsReady)
                {
                    Drop("it is another of the cluster's endpoints");
                }
            }
            else if (socket != null && sinceChange.ElapsedMilliseconds > HandshakeMs)
            {
                Drop("it does not answer as a cluster would");
            }
        }

        // What has arrived is handed over before the end of the connection is.
        private void Read()
        {
            if (socket == null || HasFrame())
            {
                return;
            }
            Buffer.BlockCopy(input, inputStart, input, 0, inputStart > 0 ? inputEnd - inputStart : 0);
            inputEnd -= inputStart;
            inputStart = 0;
            if (inputEnd == input.Length)
            {
                Array.Resize(ref input, 2 * input.Length);
            }
            SocketError error;
            int count = socket.Receive(input, inputEnd, Math.Min(input.Length - inputEnd, ReadMax), SocketFlags.None, out error);
            inputEnd += count;
            Check(count == 0 && error == SocketError.Success ? SocketError.ConnectionReset : error);
        }

        private void Check(SocketError error)
        {
            if (error != SocketError.Success && error != SocketError.WouldBlock && error != SocketError.Interrupted)
            {
                Drop($"the connection was lost ({error})");
            }
        }

        private void PutFrame(int flags, byte[] body)
        {
            bool isLong = body.Length > byte.MaxValue;
            Request.Put(output, flags | (isLong ? Long : 0), body.Length, isLong ? 8 : 1);
            output.Write(body, 0, body.Length);
        }

        // The size of the next frame's body, or 0 with `body` past the input if its header is not all there.
        private ulong Measure(out int body)
        {
            body = inputStart + (inputStart < inputEnd && (input[inputStart] & Long) != 0 ? 9 : 2);
            ulong size = 0;
            for (int at = inputStart + 1; at < body && body <= inputEnd; at++)
            {
                size = size << 8 | input[at];
            }
            return size;
        }

        private bool HasFrame()
        {
            int body;
            ulong size = Measure(out body);
            return isGreeted && body <= inputEnd && (size > FrameMax || size <= (ulong)(inputEnd - body));
        }

        private byte[] TakeFrame(out int flags)
        {
            flags = 0;
            if (!HasFrame())
            {
                return null;
            }
            int body;
            ulong size = Measure(out body);
            if (size > FrameMax)
            {
                Drop($"it sent a frame of {size} bytes");
                return null;
            }
            var frame = new byte[size];
            flags = input[inputStart];
            Buffer.BlockCopy(input, body, frame, 0, frame.Length);
            inputStart = body + frame.Length;
            return frame;
        }
    }
}
