using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Lazzi
{
    /// <summary>
    /// A request or an input, as in <c>new Request("beliefs") { ["character"] = "keeper" }</c>. Its
    /// values are null, booleans, numbers, strings, byte arrays, collections and dictionaries.
    /// </summary>
    public sealed class Request : Dictionary<string, object>
    {
        private const int DepthMax = 16;

        /// <summary>Starts a request of this type.</summary>
        public Request(string type)
        {
            this["type"] = type;
        }

        /// <summary>The request as msgpack.</summary>
        /// <exception cref="ArgumentException">A value is of another type, or nested too deep.</exception>
        public byte[] Pack()
        {
            var output = new MemoryStream(96);
            Pack(output, this, 0);
            return output.ToArray();
        }

        private static void Pack(MemoryStream output, object value, int depth)
        {
            if (depth > DepthMax)
            {
                throw new ArgumentException($"a request may nest at most {DepthMax} deep");
            }
            if (value is string)
            {
                PackText(output, (string)value);
            }
            else if (value is byte[])
            {
                var bytes = (byte[])value;
                Put(output, 0xc6, bytes.Length, 4);
                output.Write(bytes, 0, bytes.Length);
            }
            else if (value is Packed)
            {
                output.Write(((Packed)value).Bytes, 0, ((Packed)value).Bytes.Length);
            }
            else if (value is IEnumerable && !(value is Value))
            {
                PackCollection(output, (IEnumerable)value, depth);
            }
            else
            {
                PackScalar(output, value);
            }
        }

        // Straight into the stream, as a game sends many names and each array would be garbage.
        private static void PackText(MemoryStream output, string text)
        {
            int length = Encoding.UTF8.GetByteCount(text);
            Put(output, length < 32 ? 0xa0 | length : 0xdb, length, length < 32 ? 0 : 4);
            output.SetLength(output.Position + length);
            output.Position += Encoding.UTF8.GetBytes(text, 0, text.Length, output.GetBuffer(), (int)output.Position);
        }

        private static void PackCollection(MemoryStream output, IEnumerable items, int depth)
        {
            var map = items as IDictionary;
            long start = output.Position;
            int count = 0;
            output.Position += 5;
            foreach (object item in map != null ? map.Keys : items)
            {
                Pack(output, item, depth + 1);
                if (map != null)
                {
                    Pack(output, map[item], depth + 1);
                }
                count++;
            }
            output.Position = start;
            Put(output, map != null ? 0xdf : 0xdd, count, 4);
            output.Position = output.Length;
        }

        private static void PackScalar(MemoryStream output, object value)
        {
            TypeCode type = value is Enum ? TypeCode.Object : Convert.GetTypeCode(value);
            if (type == TypeCode.Empty || type == TypeCode.Boolean)
            {
                Put(output, value == null ? 0xc0 : (bool)value ? 0xc3 : 0xc2, 0, 0);
            }
            else if (type >= TypeCode.SByte && type <= TypeCode.UInt64)
            {
                long number = Convert.ToInt64(value);
                bool isSmall = number >= -32 && number < 128;
                Put(output, isSmall ? (int)number : 0xd3, number, isSmall ? 0 : 8);
            }
            else if (type >= TypeCode.Single && type <= TypeCode.Decimal)
            {
                Put(output, 0xcb, BitConverter.DoubleToInt64Bits(Convert.ToDouble(value)), 8);
            }
            else
            {
                throw new ArgumentException($"a request cannot hold a {value.GetType()}");
            }
        }

        // A tag, and then the number in `size` bytes, the highest first. ZMTP's frames start so too.
        internal static void Put(Stream output, int tag, long number, int size)
        {
            output.WriteByte((byte)tag);
            while (size-- > 0)
            {
                output.WriteByte((byte)(number >> 8 * size));
            }
        }
    }

    // A value that is msgpack already.
    internal class Packed
    {
        public byte[] Bytes;
    }
}
