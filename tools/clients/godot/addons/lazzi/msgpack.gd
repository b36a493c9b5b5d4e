# Variants to msgpack and back. After a failure `problem` says why.
extends Reference

const DEPTH_MAX := 32

var problem := ""
var _buffer := StreamPeerBuffer.new()


func _init() -> void:
	_buffer.big_endian = true


func pack(map: Dictionary) -> PoolByteArray:
	problem = ""
	_buffer.clear()
	_put(map, 0)
	return _buffer.data_array


# Every message of the protocol is a map.
func unpack(bytes: PoolByteArray) -> Dictionary:
	problem = ""
	_buffer.data_array = bytes
	var taken := [_take(0)]
	if problem == "" and (_buffer.get_available_bytes() > 0 or not taken[0] is Dictionary):
		problem = "the message is not one msgpack map"
	return taken[0] if problem == "" else {}


func _put(value, depth: int) -> void:
	match typeof(value):
		TYPE_STRING:
			_put_bytes(0xdb, str(value).to_utf8())
		TYPE_INT:
			_buffer.put_u8(0xd3)
			_buffer.put_64(value)
		TYPE_REAL:
			_buffer.put_u8(0xcb)
			_buffer.put_double(value)
		TYPE_BOOL:
			_buffer.put_u8(0xc3 if value else 0xc2)
		TYPE_NIL:
			_buffer.put_u8(0xc0)
		TYPE_RAW_ARRAY:
			_put_bytes(0xc6, value)
		TYPE_DICTIONARY, TYPE_ARRAY, TYPE_STRING_ARRAY, TYPE_INT_ARRAY, TYPE_REAL_ARRAY:
			_put_collection(value, depth)
		_:
			problem = "a request cannot hold %s" % var2str(value)


func _put_bytes(tag: int, bytes: PoolByteArray) -> void:
	_buffer.put_u8(tag)
	_buffer.put_u32(bytes.size())
	var _never_fails := _buffer.put_data(bytes)


func _put_collection(items, depth: int) -> void:
	if depth == DEPTH_MAX:
		problem = "the request is nested too deep"
		return
	var is_map := items is Dictionary
	_buffer.put_u8(0xdf if is_map else 0xdd)
	_buffer.put_u32(len(items))
	for item in items:
		_put(item, depth + 1)
		if is_map:
			_put(items[item], depth + 1)


func _has(count: int) -> bool:
	if _buffer.get_available_bytes() < count:
		problem = "the msgpack value is cut short"
	return problem == ""


func _take(depth: int):
	if not _has(1):
		return null
	var tag := _buffer.get_u8()
	if tag < 0x80 or tag >= 0xe0:
		return tag if tag < 0x80 else tag - 0x100
	if tag < 0xa0:
		return _take_collection(tag < 0x90, tag & 15, depth)
	if tag < 0xc0:
		return _take_text(tag & 31)
	match tag:
		0xc0:
			return null
		0xc2, 0xc3:
			return tag == 0xc3
		0xcc, 0xcd, 0xce, 0xcf:
			return _take_whole(1 << (tag & 3))
		0xd0, 0xd1, 0xd2, 0xd3:
			var spare_bits := 64 - (8 << (tag & 3))
			return (_take_whole(1 << (tag & 3)) << spare_bits) >> spare_bits
		0xca:
			return _buffer.get_float() if _has(4) else 0.0
		0xcb:
			return _buffer.get_double() if _has(8) else 0.0
		0xd9, 0xda, 0xdb:
			return _take_text(_take_whole(1 << (tag - 0xd9)))
		0xc4, 0xc5, 0xc6:
			var size := _take_whole(1 << (tag - 0xc4))
			return _buffer.get_data(size)[1] if size > 0 and _has(size) else PoolByteArray()
		0xdc, 0xdd, 0xde, 0xdf:
			return _take_collection(tag >= 0xde, _take_whole(2 << (tag & 1)), depth)
	problem = "the protocol has no msgpack type 0x%x" % tag
	return null


func _take_whole(size: int) -> int:
	var number := 0
	for _byte in size if _has(size) else 0:
		number = number << 8 | _buffer.get_u8()
	return number


func _take_text(size: int) -> String:
	return _buffer.get_utf8_string(size) if size > 0 and _has(size) else ""


func _take_collection(is_map: bool, count: int, depth: int):
	if depth == DEPTH_MAX:
		problem = "the message is nested too deep"
	if not _has(count):
		return null
	if is_map:
		var map := {}
		for _entry in count:
			var key := str(_take(depth + 1))
			map[key] = _take(depth + 1)
		return map
	var list := []
	for _item in count:
		list.append(_take(depth + 1))
	return list
