# Puts the add-on's two nodes in the editor's list.
tool
extends EditorPlugin


func _enter_tree() -> void:
	add_custom_type("LazziClient", "Node", preload("client.gd"), null)
	add_custom_type("LazziGame", "Node", preload("game.gd"), null)


func _exit_tree() -> void:
	remove_custom_type("LazziGame")
	remove_custom_type("LazziClient")
