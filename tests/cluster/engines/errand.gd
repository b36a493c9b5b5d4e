# The Godot side of test_engines.py, which says what each mode must print.
extends SceneTree

const Act := preload("res://addons/lazzi/act.gd")
const Game := preload("res://addons/lazzi/game.gd")
const Msgpack := preload("res://addons/lazzi/msgpack.gd")
const Inn := preload("res://inn/inn.gd")

var game: Game
var was_published := false


func _initialize() -> void:
	var mode := OS.get_environment("MODE")
	if mode in ["play", "problem"]:
		game = Game.new()
		game.endpoint = OS.get_environment("LAZZI_ENDPOINT")
		game.acts = PoolStringArray(["go", "greet", "sit", "draw_sword"])
		root.add_child(game)
	call_deferred(mode)


# Frames are not paced, so this leaves the cluster some of the machine.
func _idle(_delta: float) -> bool:
	OS.delay_usec(500)
	return false


func say(words: Array) -> void:
	print("> ", PoolStringArray(words).join(" "))


func listen(signals: Array) -> void:
	for name in signals:
		var _error := game.connect(name, self, "_on_" + name)


func _on_greeted(reply: Dictionary) -> void:
	say(["missing", reply["missing"][0]])


func _on_act_started(act: Act) -> void:
	say(["start", act.name, act.actor, act.args[1] if act.args.size() > 1 else "-"])


func _on_act_rerouted(act: Act) -> void:
	say(["route", act.route[0]["door"]])


func _on_cancel_requested(act: Act) -> void:
	say(["stop", act.name])


func _on_happened(event: Dictionary) -> void:
	say([event["status"], event["actor"]])


func _on_refused(error: Dictionary, _request: Dictionary) -> void:
	say(["refused", error["code"]])


func _on_published(event: Dictionary) -> void:
	was_published = was_published or event["kind"] == "fact"


func problem() -> void:
	while game.get_problem() == "connecting":
		yield(self, "idle_frame")
	say([game.get_problem()])
	quit()


func play() -> void:
	listen(["greeted", "act_started", "act_rerouted", "cancel_requested", "happened", "refused"])
	listen(["published"])
	game.subscribe("fact/")

	game.perceive("keeper", ["player"])
	var greeting: Act = yield(game, "act_started")
	game.rejoin()
	var again: Act = yield(game, "act_started")
	say(["same", "id" if again.id == greeting.id else "name"])
	greeting.fail("it is over, so this is not sent")
	again.succeed()
	again.fail()

	game.spawn("guest", "bob", "yard")
	game.facts(["raining"])
	var walk: Act = yield(game, "act_started")
	say(["route", walk.route[0]["door"]])
	game.send({"type": "believe", "character": "bob", "facts": ["~open(front_door)"]})
	yield(game, "act_rerouted")
	game.send({"type": "take", "character": "bob"})
	yield(game, "cancel_requested")
	walk.cancel()

	game.facts(["x".repeat(2 << 20)])
	yield(game, "refused")
	for _time in 5:
		var draw := {"type": "do", "action": "draw_sword", "args": ["bob"], "status": "done"}
		yield(game.ask(draw), "replied")
	var argue := {"type": "argue", "program": "% " + "é".repeat(100000) + "\na.", "queries": ["a"]}
	var reply: Dictionary = yield(game.ask(argue), "replied")
	say(reply["answers"])
	var rains := false
	while not was_published:
		yield(game.ask({"type": "facts", "facts": ["raining" if rains else "not raining"]}), "replied")
		rains = not rains
	var last := game.tick + 20
	while game.tick <= last:
		yield(self, "idle_frame")
	quit()


func repack() -> void:
	var file := File.new()
	var msgpack := Msgpack.new()
	if file.open(OS.get_environment("LAZZI_ENDPOINT"), File.READ) == OK:
		for line in file.get_as_text().split("\n"):
			var given := msgpack.unpack(Marshalls.base64_to_raw(line))
			say(["bad" if given.empty() else Marshalls.raw_to_base64(msgpack.pack(given))])
	quit()


func press(scancode: int) -> void:
	var event := InputEventKey.new()
	event.scancode = scancode
	event.pressed = true
	input_event(event)


func walk_until(inn: Inn, action: String, area: Rect2) -> void:
	Input.action_press(action)
	while not area.has_point(inn.bodies["player"].position):
		yield(self, "idle_frame")
	Input.action_release(action)


# Plays the scene by its keys.
func scene() -> void:
	var inn := (load("res://inn/inn.tscn") as PackedScene).instance() as Inn
	root.add_child(inn)
	game = inn.get_node("Lazzi")
	listen(["act_started", "refused"])
	yield(walk_until(inn, "ui_right", Rect2(295, 0, 600, 600)), "completed")
	yield(walk_until(inn, "ui_up", Rect2(0, 0, 960, 440)), "completed")
	var last := game.tick + 5
	while game.tick <= last:
		yield(self, "idle_frame")
	say(["outside"])
	Input.action_press("ui_up")
	var act: Act = yield(game, "act_started")
	while not act.is_over:
		yield(self, "idle_frame")
	press(KEY_SPACE)
	while act.name != "warn":
		act = yield(game, "act_started")
	press(KEY_G)
	press(KEY_R)
	while act.name != "sit":
		act = yield(game, "act_started")
	while not act.is_over:
		yield(self, "idle_frame")
	var guest: Vector2 = inn.bodies["traveller1"].position
	say(["seated", guest.distance_to(Inn.House.SPOTS["stool"]) < 20])
	quit()
