using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

namespace Lazzi
{
    /// <summary>The kinds of msgpack value.</summary>
    public enum Kind
    {
        /// <summary>Nil, or a key that is not there.</summary>
        Nil,
        /// <summary>True or false.</summary>
        Boolean,
        /// <summary>A whole number.</summary>
        Integer,
        /// <summary>A floating-point number.</summary>
        Real,
        /// <summary>UTF-8 text.</summary>
        Text,
        /// <summary>Bytes, such as a save.</summary>
        Bytes,
        /// <summary>Values in order.</summary>
        List,
        /// <summary>Values by name.</summary>
        Map,
    }

    /// <summary>
    /// A reply, an event or a part of one. It is read in place, so what is not looked at costs
    /// nothing. Asking for what is not there gives nil, which reads as null, 0 or false.
    /// </summary>
    public struct Value : IEnumerable<Value>
    {
        private readonly byte[] bytes;
        private readonly int start;

        private Value(byte[] bytes, int start)
        {
            this.bytes = bytes;
            this.start = start;
        }

        /// <summary>What kind of value it is.</summary>
        public Kind Kind => Head.Kind;

        /// <summary>How many items a list has, or keys a map.</summary>
        public int Count => Kind == Kind.List || Kind == Kind.Map ? (int)Head.Number : 0;

        /// <summary>Whether it is the boolean true.</summary>
        public bool IsTrue => Kind == Kind.Boolean && Head.Number != 0;

        /// <summary>The whole number.</summary>
        public long Integer => Kind == Kind.Integer ? Head.Number : 0;

        /// <summary>The number, whole or not.</summary>
        public double Number => Kind == Kind.Real ? BitConverter.Int64BitsToDouble(Head.Number) : Integer;

        /// <summary>The text.</summary>
        public string Text => Kind == Kind.Text ? Encoding.UTF8.GetString(bytes, Head.Body, (int)Head.Number) : null;

        /// <summary>A copy of the bytes.</summary>
        public byte[] Bytes
        {
            get
            {
                if (Kind != Kind.Bytes)
                {
                    return null;
                }
                var copy = new byte[Head.Number];
                Buffer.BlockCopy(bytes, Head.Body, copy, 0, copy.Length);
                return copy;
            }
        }

        private Header Head => bytes == null ? default(Header) : new Header(bytes, start);

        /// <summary>A map's value. The protocol's keys are ASCII.</summary>
        public Value this[string key]
        {
            get
            {
                Header map = Head;
                int at = map.Body;
                for (long left = map.Kind == Kind.Map ? map.Number : 0; left > 0; left--)
                {
                    bool found = new Value(bytes, at).Is(key);
                    at = Skip(bytes, at);
                    if (found)
                    {
                        return new Value(bytes, at);
                    }
                    at = Skip(bytes, at);
                }
                return default(Value);
            }
        }

        /// <summary>A list's item. To visit them all, <c>foreach</c> is faster.</summary>
        public Value this[int index]
        {
            get
            {
                foreach (Value item in this)
                {
                    if (index-- == 0)
                    {
                        return item;
                    }
                }
                return default(Value);
            }
        }

        /// <summary>Reads exactly one msgpack value, and keeps the array.</summary>
        /// <exception cref="InvalidDataException">The bytes are anything else.</exception>
        public static Value Parse(byte[] bytes)
        {
            if (Skip(bytes, 0) != bytes.Length)
            {
                throw new InvalidDataException("bytes follow the msgpack value");
            }
            return new Value(bytes, 0);
        }

        /// <summary>Whether it is this text, without making a string of it if that is ASCII.</summary>
        public bool Is(string text)
        {
            Header head = Head;
            if (head.Kind != Kind.Text || head.Number < text.Length)
            {
                return false;
            }
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] > 127)
                {
                    return Text == text;
                }
                if (bytes[head.Body + i] != text[i])
                {
                    return false;
                }
            }
            return head.Number == text.Length;
        }

        /// <summary>A list's items, or a map's keys.</summary>
        public IEnumerator<Value> GetEnumerator()
        {
            int at = Head.Body;
            bool isMap = Kind == Kind.Map;
            for (int left = Count; left > 0; left--)
            {
                yield return new Value(bytes, at);
                at = isMap ? Skip(bytes, Skip(bytes, at)) : Skip(bytes, at);
            }
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>The value, for a log.</summary>
        public override string ToString()
        {
            var parts = new List<string>();
            foreach (Value item in this)
            {
                parts.Add(Kind == Kind.Map ? $"{item}: {this[item.Text ?? ""]}" : item.ToString());
            }
            switch (Kind)
            {
                case Kind.Boolean: return IsTrue ? "true" : "false";
                case Kind.Integer: return Integer.ToString(CultureInfo.InvariantCulture);
                case Kind.Real: return Number.ToString(CultureInfo.InvariantCulture);
                case Kind.Text: return Text;
                case Kind.Bytes: return $"{Head.Number} bytes";
                case Kind.List: return $"[{string.Join(", ", parts)}]";
                case Kind.Map: return $"{{{string.Join(", ", parts)}}}";
                default: return "nil";
            }
        }

        // Counts the values still to pass, so that no nesting can overflow the stack.
        private static int Skip(byte[] bytes, int at)
        {
            for (long left = 1; left > 0; left--)
            {
                var head = new Header(bytes, at);
                bool hasBytes = head.Kind == Kind.Text || head.Kind == Kind.Bytes;
                Header.Need(bytes, head.Body, hasBytes ? head.Number : 0);
                at = head.Body + (hasBytes ? (int)head.Number : 0);
                left += head.Kind == Kind.List ? head.Number : head.Kind == Kind.Map ? 2 * head.Number : 0;
            }
            return at;
        }

        // What a value's first bytes say. Number is its length, its count, or the bits of the value.
        private struct Header
        {
            public readonly Kind Kind;
            public readonly long Number;
            public readonly int Body;

            public Header(byte[] bytes, int at)
            {
                Need(bytes, at, 1);
                byte tag = bytes[at];
                Body = at + 1;
                if (tag < 0x80 || tag >= 0xe0)
                {
                    Kind = Kind.Integer;
                    Number = (sbyte)tag;
                    return;
                }
                if (tag < 0xc0)
                {
                    Kind = tag >= 0xa0 ? Kind.Text : tag >= 0x90 ? Kind.List : Kind.Map;
                    Number = tag & (tag >= 0xa0 ? 31 : 15);
                    return;
                }
                int size = SizeAfter(tag, out Kind);
                Need(bytes, Body, size);
                bool isNegative = tag >= 0xd0 && tag <= 0xd3 && bytes[Body] > 127;
                Number = isNegative ? -1 : tag == 0xc3 ? 1 : 0;
                for (; size > 0; size--)
                {
                    Number = Number << 8 | bytes[Body++];
                }
                if (tag == 0xca)
                {
                    Number = BitConverter.DoubleToInt64Bits(BitConverter.ToSingle(BitConverter.GetBytes((int)Number), 0));
                }
            }

            public static void Need(byte[] bytes, int at, long count)
            {
                if (count > bytes.Length - at)
                {
                    throw new InvalidDataException("the msgpack value is cut short");
                }
            }

            private static int SizeAfter(byte tag, out Kind kind)
            {
                switch (tag)
                {
                    case 0xc0: kind = Kind.Nil; return 0;
                    case 0xc2: case 0xc3: kind = Kind.Boolean; return 0;
                    case 0xc4: case 0xc5: case 0xc6: kind = Kind.Bytes; return 1 << (tag - 0xc4);
                    case 0xca: case 0xcb: kind = Kind.Real; return 4 << (tag - 0xca);
                    case 0xcc: case 0xcd: case 0xce: case 0xcf:
                    case 0xd0: case 0xd1: case 0xd2: case 0xd3: kind = Kind.Integer; return 1 << (tag & 3);
                    case 0xd9: case 0xda: case 0xdb: kind = Kind.Text; return 1 << (tag - 0xd9);
                    case 0xdc: case 0xdd: kind = Kind.List; return 2 << (tag - 0xdc);
                    case 0xde: case 0xdf: kind = Kind.Map; return 2 << (tag - 0xde);
                    default: throw new InvalidDataException($"the protocol has no msgpack type 0x{tag:x2}");
                }
            }
        }
    }
}
