# A character's body: it walks and gestures as its acts say, and ends each one when it is through.
extends KinematicBody2D

const Act := preload("res://addons/lazzi/act.gd")
const House := preload("house.gd")

const RADIUS := 12.0
const SPEED := 160.0
const ROAMING := Rect2(RADIUS, RADIUS, 960 - 2 * RADIUS, 600 - 2 * RADIUS)

var color := Color("d8c8a0")
var steering := Vector2.ZERO  # Where the keys push it, when it is not on a walk.
var velocity := Vector2.ZERO
var place := ""  # As last told to the story.
var is_armed := false

var _walk: Act
var _waypoints := []
var _gestures := {}  # The seconds that each act has left.
var _label := Label.new()


func _ready() -> void:
	var circle := CircleShape2D.new()
	circle.radius = RADIUS
	var shape := CollisionShape2D.new()
	shape.shape = circle
	add_child(shape)
	collision_layer = 2  # Walls stop bodies and sight, and bodies stop neither.
	_label.rect_position = Vector2(-2 * RADIUS, RADIUS + 2)
	add_child(_label)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, color)
	if is_armed:
		draw_line(Vector2(RADIUS, 4), Vector2(2 * RADIUS, -2 * RADIUS), Color.white, 3)


func _physics_process(delta: float) -> void:
	velocity = move_and_slide(SPEED * _heading())
	position.x = clamp(position.x, ROAMING.position.x, ROAMING.end.x)
	position.y = clamp(position.y, ROAMING.position.y, ROAMING.end.y)
	_label.text = name
	for act in _gestures.keys():
		_gesture(act, delta)


func perform(act: Act) -> void:
	if act.to == "" and act.name != "sit":
		_gestures[act] = act.seconds
		return
	if _walk != null and _walk != act:
		_walk.fail("it was sent elsewhere")
	_walk = act
	_waypoints = []
	for leg in act.route:
		_waypoints.append(House.spot_of(leg["door"]))
	_waypoints.append(House.spot_of(act.args[1]))


func _heading() -> Vector2:
	if _walk != null and position.distance_to(_waypoints[0]) < RADIUS / 2:
		_waypoints.pop_front()
		if _waypoints.empty():
			_walk.succeed()
	if _walk != null and _walk.is_over:
		_walk = null
	return steering.clamped(1) if _walk == null else position.direction_to(_waypoints[0])


func _gesture(act: Act, delta: float) -> void:
	_gestures[act] -= delta
	_label.text += "\n%s %s" % [act.name, act.args[1] if act.args.size() > 1 else ""]
	if _gestures[act] <= 0 and not act.is_over:
		is_armed = is_armed or act.name == "draw_sword"
		update()
		act.succeed()
	if act.is_over:
		var _was_there := _gestures.erase(act)
