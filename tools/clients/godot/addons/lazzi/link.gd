# One ZMTP 3.0 connection (https://rfc.zeromq.org/spec/23/) with no security. It connects again
# whenever it is lost. Only looking up a host's name waits.
extends Reference

const GREETING_BYTES := 64
const MORE := 1
const LONG := 2
const COMMAND := 4
const FRAME_MAX := 1 << 29
const RETRY_MS := 250
const HANDSHAKE_MS := 10000

var is_ready := false
var problem := ""  # Why the last connection failed or ended.

var _host: String
var _port: int
var _socket_type: String
var _peer: StreamPeerTCP
var _changed_at := -RETRY_MS
var _has_greeted := false
var _was_greeted := false
var _input := StreamPeerBuffer.new()
var _output := StreamPeerBuffer.new()
var _frames := []


func _init(host: String, port: int, socket_type: String) -> void:
	_host = host
	_port = port
	_socket_type = socket_type
	_input.big_endian = true
	_output.big_endian = true


# Moves what bytes it can. Returns whether a new connection has just become ready.
func pump() -> bool:
	if _peer == null:
		_open()
		return false
	var status := _peer.get_status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		flush()
		_read()
	elif status != StreamPeerTCP.STATUS_CONNECTING:
		drop("the connection was lost" if _has_greeted else "nothing is listening there")
	if is_ready or _peer == null:
		return false
	if OS.get_ticks_msec() - _changed_at > HANDSHAKE_MS:
		drop("it does not answer as a cluster would")
	elif status == StreamPeerTCP.STATUS_CONNECTED:
		_shake()
	return is_ready


func send(message: Array) -> void:
	for index in message.size() if is_ready else 0:
		_put_frame(MORE if index + 1 < message.size() else 0, message[index])


func flush() -> void:
	if _peer == null or _output.get_size() == 0:
		return
	var outcome := _peer.put_partial_data(_output.data_array)
	_output.seek(outcome[1])
	_output.data_array = _rest_of(_output)
	_output.seek(_output.get_size())


# The frames of the next whole message, or none.
func receive() -> Array:
	while is_ready:
		var frame := _take_frame()
		if frame.empty():
			break
		if frame[0] & COMMAND != 0:
			continue
		_frames.append(frame[1])
		if frame[0] & MORE == 0:
			var message := _frames
			_frames = []
			return message
	return []


func drop(why: String) -> void:
	problem = "%s:%d: %s" % [_host, _port, why]
	_peer = null
	is_ready = false
	_has_greeted = false
	_was_greeted = false
	_input.clear()
	_output.clear()
	_frames = []
	_changed_at = OS.get_ticks_msec()


static func _rest_of(buffer: StreamPeerBuffer) -> PoolByteArray:
	if buffer.get_available_bytes() == 0:
		return PoolByteArray()
	return buffer.data_array.subarray(buffer.get_position(), -1)


func _open() -> void:
	if OS.get_ticks_msec() - _changed_at < RETRY_MS:
		return
	_changed_at = OS.get_ticks_msec()
	_peer = StreamPeerTCP.new()
	if _peer.connect_to_host(_host, _port) != OK:
		drop("cannot connect")


func _read() -> void:
	var count := _peer.get_available_bytes()
	if count > 0:
		var bytes := _rest_of(_input) if _input.get_position() > 0 else _input.data_array
		bytes.append_array(_peer.get_partial_data(count)[1])
		_input.data_array = bytes


func _shake() -> void:
	if not _has_greeted:
		_has_greeted = true
		_peer.set_no_delay(true)
		# The peer answers this much with its whole greeting. Shown the rest, one that wants a key
		# would hang up before saying so.
		_put(PoolByteArray([0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0x7f, 3]))
	if not _was_greeted and _input.get_available_bytes() >= GREETING_BYTES:
		var greeting: PoolByteArray = _input.get_data(GREETING_BYTES)[1]
		if greeting[0] != 0xff or greeting.subarray(12, 15).get_string_from_ascii() != "NULL":
			var is_zmtp := greeting[0] == 0xff
			drop("it needs a key, so connect through 'lazzi relay'" if is_zmtp else "it is not a cluster")
			return
		_was_greeted = true
		_put(PoolByteArray([0]) + "NULL".to_ascii())
		for _filler in GREETING_BYTES - 16:
			_output.put_u8(0)
		var length := PoolByteArray([0, 0, 0, _socket_type.length()])
		_put_frame(COMMAND, "\u0005READY\u000bSocket-Type".to_ascii() + length + _socket_type.to_ascii())
	var frame := _take_frame() if _was_greeted else []
	if not frame.empty():
		var command: PoolByteArray = frame[1]
		var wanted := "PUB" if _socket_type == "SUB" else "ROUTER"
		is_ready = wanted.to_ascii().hex_encode() in command.hex_encode()
		if not is_ready:
			drop("it is another of the cluster's endpoints")
	flush()


func _put(bytes: PoolByteArray) -> void:
	var _never_fails := _output.put_data(bytes)


func _put_frame(flags: int, body: PoolByteArray) -> void:
	if body.size() > 0xff:
		_output.put_u8(flags | LONG)
		_output.put_u64(body.size())
	else:
		_output.put_u8(flags)
		_output.put_u8(body.size())
	_put(body)


# Its flags and its body, or nothing if it is not all there.
func _take_frame() -> Array:
	var start := _input.get_position()
	if _input.get_available_bytes() < 2:
		return []
	var flags := _input.get_u8()
	if flags & LONG == 0 or _input.get_available_bytes() >= 8:
		var size := _input.get_u8() if flags & LONG == 0 else _input.get_64()
		if size < 0 or size > FRAME_MAX:
			drop("it sent a frame of %d bytes" % size)
			return []
		if size <= _input.get_available_bytes():
			return [flags, _input.get_data(size)[1] if size > 0 else PoolByteArray()]
	_input.seek(start)
	return []
