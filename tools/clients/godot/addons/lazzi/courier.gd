# A client's thread. It does all the socket work and all the msgpack, which in GDScript would cost a
# frame too much. It sends again whatever a lost connection left unanswered.
extends Reference

const Link := preload("link.gd")
const Msgpack := preload("msgpack.gd")

const EVENT := 0  # In place of a request's number.
const STATUS := -1  # The number of its own request.
const PING_MS := 2000
const SILENCE_MS := 15000
const INBOX_MAX := 1024  # With more, events are left to wait in the socket.
const REST_USEC := 1000

# Both threads use these, under the mutex.
var _mutex := Mutex.new()
var _outbox := []
var _inbox := []
var _problem := "connecting"
var _is_stopping := false

var _thread := Thread.new()
var _host: String
var _requests: Link
var _feed: Link
var _feed_endpoint := ""
var _msgpack := Msgpack.new()
var _unanswered := {}
var _subscriptions := []
var _heard_at := 0


# Its host and port, or nothing if it is not a tcp endpoint.
static func parse_endpoint(endpoint: String) -> Array:
	var colon := endpoint.find_last(":")
	var port := endpoint.substr(colon + 1)
	if not endpoint.begins_with("tcp://") or colon <= 6 or not port.is_valid_integer():
		return []
	return [endpoint.substr(6, colon - 6).trim_prefix("[").trim_suffix("]"), int(port)]


# Returns the problem, or "".
func start(endpoint: String) -> String:
	var address := parse_endpoint(endpoint)
	if address.empty():
		_problem = "an endpoint looks like tcp://127.0.0.1:5570, not '%s'" % endpoint
		return _problem
	_is_stopping = false
	_feed = null
	_feed_endpoint = ""
	_host = address[0]
	_requests = Link.new(_host, address[1], "DEALER")
	return "" if _thread.start(self, "_run", true) == OK else "cannot start a thread"


func stop() -> void:
	_mutex.lock()
	_is_stopping = true
	_mutex.unlock()
	if _thread.is_active():
		_thread.wait_to_finish()


# Takes the request, which must not be changed afterwards. With EVENT it is a subscription.
func post(number: int, request: Dictionary) -> void:
	_mutex.lock()
	_outbox.append([number, request])
	_mutex.unlock()


# Up to `most` pairs of a number and its reply, or of EVENT and an event.
func collect(most: int) -> Array:
	var taken := []
	_mutex.lock()
	while taken.size() < most and not _inbox.empty():
		taken.append(_inbox.pop_front())
	_mutex.unlock()
	return taken


func get_problem() -> String:
	_mutex.lock()
	var problem := _problem
	_mutex.unlock()
	return problem


func _run(is_running: bool) -> void:
	while is_running:
		_mutex.lock()
		is_running = not _is_stopping
		var letters := _outbox
		_outbox = []
		var room := INBOX_MAX - _inbox.size()
		_problem = "" if _requests.is_ready else _requests.problem if _requests.problem else _problem
		_mutex.unlock()
		if _requests.pump():
			_resume()
		for letter in letters:
			_send(letter[0], letter[1])
		_requests.flush()
		_take_replies()
		_take_events(room)
		_check_silence()
		OS.delay_usec(REST_USEC)


func _deliver(number: int, message: Dictionary) -> void:
	_mutex.lock()
	_inbox.append([number, message])
	_mutex.unlock()


func _send(number: int, request: Dictionary) -> void:
	if number == EVENT:
		_subscriptions.append([("\u0001" + str(request["prefix"])).to_utf8()])
		if _feed != null:
			_feed.send(_subscriptions.back())
		_ask_status()
		return
	# The cluster sends back what comes before the empty frame.
	var message := [str(number).to_ascii(), PoolByteArray(), _msgpack.pack(request)]
	if _msgpack.problem != "":
		_deliver(number, {"ok": false, "error": {"code": "malformed", "message": _msgpack.problem}})
		return
	_unanswered[number] = message
	_requests.send(message)


func _resume() -> void:
	_heard_at = OS.get_ticks_msec()
	for message in _unanswered.values():
		_requests.send(message)
	if not _subscriptions.empty():
		_ask_status()


func _read(link: Link, message: Array) -> Dictionary:
	var map := _msgpack.unpack(message.back())
	if _msgpack.problem != "":
		link.drop(_msgpack.problem)
	return map


func _take_replies() -> void:
	var message := _requests.receive()
	while not message.empty():
		var label: PoolByteArray = message[0]
		var number := int(label.get_string_from_ascii())
		var reply := _read(_requests, message)
		_heard_at = OS.get_ticks_msec()
		if not reply.empty() and _unanswered.erase(number):
			if number == STATUS:
				_follow(reply.get("feed", ""))
			else:
				_deliver(number, reply)
		message = _requests.receive()


# A batch at a time, so that a busy feed holds up no reply for long.
func _take_events(room: int) -> void:
	if _feed == null:
		return
	for _event in int(min(room, 64)):
		var message := _feed.receive()
		if message.empty():
			if _feed.pump():
				for subscription in _subscriptions:
					_feed.send(subscription)
			return
		var event := _read(_feed, message)
		if not event.empty():
			_deliver(EVENT, event)


# TCP does not notice a peer that has vanished, so a quiet cluster is asked for its status.
func _check_silence() -> void:
	var quiet_ms := OS.get_ticks_msec() - _heard_at
	if _requests.is_ready and quiet_ms > PING_MS and not _unanswered.has(STATUS):
		_heard_at = OS.get_ticks_msec()
		_ask_status()
	elif _requests.is_ready and quiet_ms > SILENCE_MS:
		_requests.drop("the cluster has gone quiet")


func _ask_status() -> void:
	if not _unanswered.has(STATUS):
		_send(STATUS, {"type": "status"})


func _follow(endpoint: String) -> void:
	var address := parse_endpoint(endpoint)
	if not _subscriptions.empty() and not address.empty() and endpoint != _feed_endpoint:
		_feed_endpoint = endpoint
		_feed = Link.new(_host if address[0] in ["0.0.0.0", "::"] else address[0], address[1], "SUB")
