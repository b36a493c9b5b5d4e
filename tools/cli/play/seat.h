// The player's seat: the inside of `lazzi play`, shared by its files.
#pragma once

#include "load/cluster.h"

typedef struct lz_seat {
    lz_cluster cluster; // Its `log` is -1 unless the seat started it.
    int stop_signal;
    lz_connection connection;
    void *feed;
    json_t *heard;         // Events from the feed that are yet to be shown.
    bool is_subscribed;    // An event has come by the feed.
    bool has_heard_all;    // The story or the cluster has ended.
    json_t *story;         // The reply to `story`.
    const char *character; // The one that is played.
    json_int_t rate;
    json_int_t seq;     // Of the last event shown.
    json_int_t awaited; // The player's act that has not ended, or 0.
    bool is_over;
    lz_text out; // What is to be shown next.
} lz_seat;

// scene.c
/// Frees the request. Returns the reply if it is `ok`, and otherwise shows why not.
json_t *lz_seat_ask(lz_seat *seat, json_t *request);
/// The topics that a player is shown.
json_t *lz_seat_topics(const lz_seat *seat);
/// Shows the event unless it has been shown.
void lz_seat_show(lz_seat *seat, const json_t *event);
/// The entry of one of the story's lists that has this name, or NULL.
const json_t *lz_seat_find(const lz_seat *seat, const char *list, const char *name);

// news.c
/// Asks for the events that it has missed, and shows them.
void lz_seat_catch_up(lz_seat *seat);
/// Shows what has come by the feed, and notices when the story is over.
void lz_seat_keep_up(lz_seat *seat);
/// The connection's `still_wanted`.
bool lz_seat_goes_on(void *seat);

// orders.c
void lz_seat_obey(lz_seat *seat, const char *line);
/// The words that could come after `line`, which holds the whole words typed so far.
json_t *lz_seat_suggest(const lz_seat *seat, const char *line);

// terminal.c
/// Reads orders and shows events until the story or the input ends, or a signal comes.
void lz_seat_play(lz_seat *seat);
