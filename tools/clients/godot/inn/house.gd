# The inn's floor plan and walls. The story knows these places and doors only by name.
extends StaticBody2D

const PLACES := {
	"hall": Rect2(0, 0, 600, 340),
	"kitchen": Rect2(600, 0, 360, 340),
	"yard": Rect2(0, 340, 960, 260),
}
const SPOTS := {
	"front_door": Vector2(300, 340),
	"back_door": Vector2(780, 340),
	"hatch": Vector2(600, 170),
	"stool": Vector2(120, 90),
}
const WALLS := [
	Rect2(0, 334, 255, 12),
	Rect2(345, 334, 390, 12),
	Rect2(825, 334, 135, 12),
	Rect2(594, 0, 12, 125),
	Rect2(594, 215, 12, 125),
]
const FLOORS := {"hall": Color("6b4f36"), "kitchen": Color("5a5a60"), "yard": Color("3f6140")}


func _ready() -> void:
	for each in WALLS:
		var wall: Rect2 = each
		var box := RectangleShape2D.new()
		box.extents = wall.size / 2
		var shape := CollisionShape2D.new()
		shape.shape = box
		shape.position = wall.position + box.extents
		add_child(shape)


func _draw() -> void:
	for place in PLACES:
		draw_rect(PLACES[place], FLOORS[place])
	for wall in WALLS:
		draw_rect(wall, Color("201810"))
	draw_circle(SPOTS["stool"], 18, Color("a9824f"))


static func place_at(point: Vector2) -> String:
	for place in PLACES:
		var area: Rect2 = PLACES[place]
		if area.has_point(point):
			return place
	return "yard"


# Somewhere near the middle of a place, or else where the thing is.
static func spot_of(thing: String) -> Vector2:
	if not PLACES.has(thing):
		return SPOTS[thing]
	var area: Rect2 = PLACES[thing]
	return area.position + area.size * Vector2(rand_range(0.3, 0.7), rand_range(0.3, 0.7))
