# Something for the game to perform. End it with one of the four functions, in any later frame. Only
# the first of those calls counts.
extends Reference

var id: int
var actor: String  # "" for an action that has no performer.
var name: String
var args: Array  # The performer first.
var seconds: float  # How long the story says that it takes. The game may take any time.
var to: String  # What a walk goes to, or "".
var route: Array  # A walk's {"door", "place"} for each door on the way.
var is_cancel_requested := false
var is_over := false

var _on_end: FuncRef


func _init(order: Dictionary, on_end: FuncRef) -> void:
	id = order["id"]
	actor = order.get("actor", "")
	name = order["name"]
	args = order["args"]
	seconds = order["ms"] / 1000.0
	to = order.get("to", "")
	route = order.get("route", [])
	_on_end = on_end


# It worked, so its effects apply.
func succeed() -> void:
	_end({"type": "result", "id": id, "status": "succeeded"})


func fail(reason := "") -> void:
	_end({"type": "result", "id": id, "status": "failed", "reason": reason})


# It stopped early.
func cancel() -> void:
	_end({"type": "result", "id": id, "status": "cancelled"})


# It was played through, and the story decides whether it worked.
func finish() -> void:
	_end({"type": "result", "id": id, "status": "done"})


func _end(result: Dictionary) -> void:
	if not is_over and _on_end.is_valid():
		_on_end.call_func(result)
	is_over = true
