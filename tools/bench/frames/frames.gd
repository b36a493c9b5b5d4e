# The Godot side of measure.py, which describes the load.
extends SceneTree

const Act := preload("res://addons/lazzi/act.gd")
const Game := preload("res://addons/lazzi/game.gd")

const CHARACTERS := 500
const RATE := 60

var _frames := int(OS.get_environment("FRAMES"))
var _game := Game.new()
var _names := []
var _ending := []
var _lines := PoolStringArray()
var _acts := 0


func _initialize() -> void:
	Engine.target_fps = RATE
	_game.endpoint = OS.get_environment("LAZZI_ENDPOINT")
	_game.acts = PoolStringArray(["go", "greet"])
	root.add_child(_game)
	for _frame in _frames + 3 * RATE:
		_ending.append([])
	for index in CHARACTERS:
		_names.append("waiter%d" % index)
		_game.spawn("waiter", _names[index], "hall")
	var _error := _game.connect("act_started", self, "_on_act_started")


func _on_act_started(act: Act) -> void:
	var due: Array = _ending[_lines.size() + RATE + _acts % (2 * RATE)]
	due.append(act)
	_acts += 1


# How long this thread has waited for a core so far.
func _queued_us() -> int:
	var file := File.new()
	var _error := file.open("/proc/thread-self/schedstat", File.READ)
	return int(int(file.get_line().split(" ")[1]) / 1000.0)


func _idle(_delta: float) -> bool:
	var frame := _lines.size()
	var turn := int(frame / float(RATE)) % 100
	_game.set_process(false)
	var queued := _queued_us()
	var began := OS.get_ticks_usec()
	_game.update(1.0 / RATE)
	for each in _ending[frame]:
		(each as Act).succeed()
	_ending[frame] = null
	for index in range(frame % RATE, CHARACTERS, RATE):
		_game.perceive(_names[index], [_names[(index + 1 + turn) % CHARACTERS]])
	var spent := OS.get_ticks_usec() - began
	_lines.append("> %d %d %d %d" % [spent, _queued_us() - queued, _acts, _game.tick])
	if _lines.size() == _frames:
		print(_lines.join("\n"))
		quit()
	return false
