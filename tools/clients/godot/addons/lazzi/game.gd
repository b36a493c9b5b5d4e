# LazziGame: a client that drives a story's clock from the game's frames. It gathers inputs, keeps one
# step in flight, and hands over the acts that come back. Pausing the node pauses the story.
extends "client.gd"

# The reply to "hello", whose "missing" lists the actions left to Lazzi.
signal greeted(reply)
signal act_started(act)
# A walk has a new route.
signal act_rerouted(act)
# End the act when it has stopped, usually with cancel(). With nothing connected, it ends at once.
signal cancel_requested(act)
# An event on one of the topics.
signal happened(event)
# The cluster refused an input or a step. With nothing connected, it is logged as an error.
signal refused(error, request)

const Act := preload("act.gd")

const INPUTS_MAX := 10000
const CATCH_UP_TICKS := 5.0  # Any more time that it has fallen behind by is let go.

# The actions that the game performs.
export(PoolStringArray) var acts := PoolStringArray()
# Prefixes of the events to get. With none: speech, objectives and the other usual ones.
export(PoolStringArray) var topics := PoolStringArray()

var tick := 0

var _running := {}
var _inputs := []
var _batch_max := INPUTS_MAX
var _sent := {}  # The request in flight, or the one whose reply is being handed over.
var _news := []  # Pairs of a function and the list that it has still to be called on.
var _news_index := 0
var _is_waiting := false
var _must_greet := true
var _rate := 10.0
var _ticks_owed := 1.0
var _step := 0
var _on_end := funcref(self, "_end_act")


func update(seconds: float) -> void:
	var had_news := not _news.empty()
	.update(seconds)
	if had_news or _count_news() <= news_per_frame >> 2:
		_hand_over()  # A large reply is work enough for the frame that takes it.
	_ticks_owed = min(_ticks_owed + seconds * _rate, CATCH_UP_TICKS)
	if not _is_waiting and _news.empty() and _ticks_owed >= 1:
		_send_next()


# Queues any input for the next step.
func send(input: Dictionary) -> void:
	_inputs.append(input.duplicate(true))


# Changes the truth, as in facts(["at(bob, hall)", "not raining"]).
func facts(changes: Array) -> void:
	send({"type": "facts", "facts": changes})


# Replaces what a character perceives. Call it when that changes.
func perceive(character: String, subjects: Array) -> void:
	_inputs.append({"type": "perceive", "character": character, "subjects": subjects.duplicate()})


# Starts an act for a played character, which is the first argument.
func perform(action: String, args: Array) -> void:
	send({"type": "do", "action": action, "args": args})


# Brings in one of a role's spare characters, under this name.
func spawn(role: String, character: String, at: String) -> void:
	send({"type": "spawn", "role": role, "character": character, "at": at})


func remove(character: String) -> void:
	send({"type": "remove", "character": character})


# Asks afresh how things stand, as is needed after loading a save. Every act under way is cancelled,
# and those that the story still wants are started again.
func rejoin() -> void:
	_must_greet = true


func _end_act(result: Dictionary) -> void:
	if _running.erase(result["id"]):
		_inputs.append(result)


func _count_news() -> int:
	var count := 0
	for pair in _news:
		count += (pair[1] as Array).size()
	return count


func _hand_over() -> void:
	var left := news_per_frame
	while left > 0 and not _news.empty():
		var items: Array = _news[0][1]
		if _news_index == items.size():
			_news.pop_front()
			_news_index = 0
		else:
			_news_index += 1
			left -= 1
			call(_news[0][0], items[_news_index - 1])


func _send_next() -> void:
	var ticks := int(_ticks_owed)
	_ticks_owed -= ticks
	if _must_greet:
		_must_greet = false
		_sent = {"type": "hello", "protocol": 1}
		if acts.size() > 0:
			_sent["acts"] = Array(acts)
	else:
		_sent = {"type": "step", "step": _step, "ticks": ticks, "inputs": _take_batch()}
		if topics.size() > 0:
			_sent["events"] = Array(topics)
	_is_waiting = _post(_sent).connect("replied", self, "_on_reply") == OK


func _take_batch() -> Array:
	var batch := _inputs
	_inputs = []
	if batch.size() > _batch_max:
		_inputs = batch.slice(_batch_max, batch.size() - 1)
		batch.resize(_batch_max)
	return batch


func _on_reply(reply: Dictionary) -> void:
	_is_waiting = false
	if not reply["ok"]:
		_recover(reply["error"])
		return
	tick = reply["tick"]
	if _sent["type"] == "hello":
		_read_greeting(reply)
		return
	_step += 1
	_batch_max = int(min(2 * _batch_max, INPUTS_MAX))
	var refusals := []
	var replies: Array = reply["replies"]
	for index in replies.size():
		if not replies[index]["ok"]:
			refusals.append([replies[index]["error"], _sent["inputs"][index]])
	_news = [
		["_refuse", refusals],
		["_start", reply["acts"]],
		["_reroute", reply["routes"]],
		["_stop", reply["cancels"]],
		["_tell", reply["events"]],
	]


func _read_greeting(reply: Dictionary) -> void:
	_rate = reply["rate"]
	_step = reply["step"]
	_ticks_owed = 1.0
	for act in _running.values():
		act.is_over = true
	var kept := []
	for input in _inputs:
		if input["type"] != "result":
			kept.append(input)
	_inputs = kept
	_news = [["_ask_to_stop", _running.values()], ["_greet", [reply]], ["_start", reply["acts"]]]
	_running = {}


# A step that is refused has changed nothing, so its inputs go again. If one of them is the cause,
# halving the batch finds it.
func _recover(error: Dictionary) -> void:
	var batch: Array = _sent.get("inputs", [])
	var is_cause: bool = error["code"] in ["too_large", "malformed"]
	if is_cause and batch.size() == 1:
		_refuse([error, batch[0]])
		return
	_inputs = batch + _inputs
	_must_greet = _must_greet or _sent["type"] == "hello" or error["code"] == "out_of_step"
	if is_cause and batch.size() > 1:
		_batch_max = batch.size() >> 1
	elif not error["code"] in ["out_of_step", "too_fast", "busy"]:
		_ticks_owed = -_rate
		_refuse([error, _sent])


func _greet(reply: Dictionary) -> void:
	emit_signal("greeted", reply)


func _tell(event: Dictionary) -> void:
	emit_signal("happened", event)


func _refuse(refusal: Array) -> void:
	if get_signal_connection_list("refused").empty():
		push_error("Lazzi refused '%s': %s" % [refusal[1]["type"], refusal[0]["message"]])
	emit_signal("refused", refusal[0], refusal[1])


func _start(order: Dictionary) -> void:
	var act := Act.new(order, _on_end)
	_running[act.id] = act
	emit_signal("act_started", act)
	if order.get("cancelled", false):
		_stop(act.id)


func _reroute(change: Dictionary) -> void:
	var act: Act = _running.get(change["id"])
	if act != null:
		act.route = change["route"]
		emit_signal("act_rerouted", act)


func _stop(id: int) -> void:
	if _running.has(id):
		_ask_to_stop(_running[id])


func _ask_to_stop(act: Act) -> void:
	act.is_cancel_requested = true
	if get_signal_connection_list("cancel_requested").empty():
		act.cancel()
	emit_signal("cancel_requested", act)
