# LazziClient: a connection to a cluster or a relay, while the node is in the tree. No call waits. It
# connects again when it must, and each request takes effect once.
extends Node

# An event on a topic that was subscribed to.
signal published(event)

const Courier := preload("courier.gd")


class Call:
	extends Reference

	# The reply is a Dictionary, whose "ok" may be false.
	signal replied(reply)

	func answer(reply: Dictionary) -> void:
		emit_signal("replied", reply)


export(String) var endpoint := "tcp://127.0.0.1:5570"
# The most replies, events or acts to hand over in one frame.
export(int, 1, 10000) var news_per_frame := 16

var _courier := Courier.new()
var _calls := {}
var _last_number := 0
var _session := Crypto.new().generate_random_bytes(16).hex_encode()


func _enter_tree() -> void:
	var problem := _courier.start(endpoint)
	if problem != "":
		push_error(problem)


func _exit_tree() -> void:
	_courier.stop()


func _process(delta: float) -> void:
	update(delta)


# The node calls this itself each frame, unless its processing is turned off.
func update(_seconds: float) -> void:
	for letter in _courier.collect(news_per_frame):
		var call: Call = _calls.get(letter[0])
		if _calls.erase(letter[0]):
			call.answer(letter[1])
		else:
			emit_signal("published", letter[1])


# Use it as: var reply: Dictionary = yield(client.ask({"type": "status"}), "replied")
func ask(request: Dictionary) -> Call:
	var keyed := request.duplicate(true)
	# The key is what makes sending it again safe.
	keyed["key"] = keyed.get("key", "%s/%d" % [_session, _last_number + 1])
	return _post(keyed)


# Asks for the feed's events whose topic starts so, as in "speech/" or "".
func subscribe(prefix: String) -> void:
	_courier.post(Courier.EVENT, {"prefix": prefix})


# Why it is not connected, or "" if it is. Requests wait meanwhile.
func get_problem() -> String:
	return _courier.get_problem()


func _post(request: Dictionary) -> Call:
	_last_number += 1
	_calls[_last_number] = Call.new()
	_courier.post(_last_number, request)
	return _calls[_last_number]
