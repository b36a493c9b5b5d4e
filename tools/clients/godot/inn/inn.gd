# Godot owns the bodies, the walls and who can see whom. Lazzi, running configs/inn.yaml, decides what
# the keeper and the guests do about it.
extends Node2D

const Act := preload("res://addons/lazzi/act.gd")
const Game := preload("res://addons/lazzi/game.gd")
const Body := preload("body.gd")
const House := preload("house.gd")

const SIGHT_RANGE := 420.0
const WALLS_LAYER := 1
const KEYS := "Arrows: walk.   Space: draw your sword.   G: a tired guest arrives.   R: rain."

var bodies := {}

var _seen := []
var _guests := 0
var _is_raining := false

onready var _lazzi := $Lazzi as Game
onready var _help := $Help as Label


# A parent enters the tree before its children, so the client has not connected yet.
func _enter_tree() -> void:
	if OS.has_environment("LAZZI_ENDPOINT"):
		($Lazzi as Game).endpoint = OS.get_environment("LAZZI_ENDPOINT")


func _ready() -> void:
	_add_body("keeper", Vector2(480, 90)).color = Color("d07050")
	_add_body("player", Vector2(60, 500)).color = Color("70a8e0")


func _physics_process(_delta: float) -> void:
	bodies["player"].steering = Vector2(
		Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left"),
		Input.get_action_strength("ui_down") - Input.get_action_strength("ui_up")
	)
	for body in bodies.values():
		_report_place(body)
	_report_sight(bodies["keeper"])
	var problem := _lazzi.get_problem()
	_help.text = KEYS if problem == "" else "Start 'lazzi run configs/inn.yaml'. (%s)" % problem


func _unhandled_key_input(event: InputEventKey) -> void:
	if not event.pressed or event.echo:
		return
	match event.scancode:
		KEY_SPACE:
			_lazzi.perform("draw_sword", ["player"])
		KEY_G:
			_guests += 1
			var guest := _add_body("traveller%d" % _guests, House.spot_of("yard"))
			_lazzi.spawn("guest", guest.name, "yard")
			_lazzi.facts(["tired(%s)" % guest.name])
		KEY_R:
			_is_raining = not _is_raining
			modulate = Color(0.7, 0.75, 0.95) if _is_raining else Color.white
			_lazzi.facts(["raining" if _is_raining else "not raining"])


func _add_body(character: String, at: Vector2) -> Body:
	var body := Body.new()
	body.name = character
	body.position = at
	bodies[character] = body
	add_child(body)
	return body


func _report_place(body: Body) -> void:
	var place := House.place_at(body.position)
	if place != body.place:
		body.place = place
		_lazzi.facts(["at(%s, %s)" % [body.name, place]])


func _report_sight(watcher: Body) -> void:
	var space := get_world_2d().direct_space_state
	var seen := []
	for character in bodies:
		var at: Vector2 = bodies[character].position
		var is_near: bool = character != watcher.name and watcher.position.distance_to(at) < SIGHT_RANGE
		if is_near and space.intersect_ray(watcher.position, at, [], WALLS_LAYER).empty():
			seen.append(character)
	if seen != _seen:
		_seen = seen
		_lazzi.perceive(watcher.name, seen)


func _on_greeted(reply: Dictionary) -> void:
	print("Joined '%s' at tick %d." % [reply["story"], reply["tick"]])


func _on_act_started(act: Act) -> void:
	var body: Body = bodies.get(act.actor)
	if body == null:
		act.fail("it has no body in this scene")
	else:
		body.perform(act)


func _on_act_rerouted(act: Act) -> void:
	_on_act_started(act)


func _on_cancel_requested(act: Act) -> void:
	act.cancel()
