// The prompt. At a terminal, events appear above the line being typed. From a file or a pipe, each
// order waits for the player's last act to end.
#include "../client.h"
#include "seat.h"

#include <editline/readline.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The line editor's callbacks take no context.
static lz_seat *typist;

static void on_line(char *line)
{
    if (line == NULL) {
        lz_text_add(&typist->out, "\n");
        typist->is_over = true;
        return;
    }
    if (line[0] != '\0') {
        add_history(line);
    }
    lz_seat_obey(typist, line);
    free(line);
}

static char *complete(const char *start, int earlier)
{
    lz_text before = {0};
    lz_text_add_bytes(&before, rl_line_buffer, (size_t)rl_point - strlen(start));
    json_t *offered = lz_seat_suggest(typist, lz_text_string(&before));
    char *found = NULL;
    for (size_t i = 0; found == NULL && i < json_array_size(offered); i++) {
        const char *word = json_string_value(json_array_get(offered, i));
        if (strncmp(word, start, strlen(start)) == 0 && earlier-- == 0) {
            found = lz_copy_bytes(word, strlen(word) + 1);
        }
    }
    json_decref(offered);
    LZ_FREE(&before);
    return found;
}

static void flush(lz_seat *seat, bool prompts)
{
    if (seat->out.count > 0) {
        printf("%s%s", prompts ? "\r\033[K" : "", lz_text_string(&seat->out));
        seat->is_over |= fflush(stdout) != 0;
        seat->out.count = 0;
        if (prompts && !seat->is_over) {
            rl_forced_update_display();
        }
    }
}

// One byte at a time, so that no later order waits in a buffer where polling cannot see it.
static void read_order(lz_seat *seat, lz_text *line, bool *has_ended)
{
    char byte = '\n';
    *has_ended = read(STDIN_FILENO, &byte, 1) != 1;
    if (byte != '\n') {
        LZ_PUSH(line, byte);
        return;
    }
    const char *text = lz_text_string(line);
    lz_seat_obey(seat, text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    line->count = 0;
}

void lz_seat_play(lz_seat *seat)
{
    bool prompts = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    bool input_has_ended = false;
    lz_text line = {0};
    lz_seat_catch_up(seat);
    lz_seat_keep_up(seat);
    flush(seat, false);
    if (prompts) {
        typist = seat;
        setlocale(LC_CTYPE, "");
        rl_completion_entry_function = complete;
        rl_basic_word_break_characters = " \t(),";
        rl_callback_handler_install("> ", on_line);
    }
    while (!seat->is_over && (!input_has_ended || seat->awaited != 0)) {
        short reads = prompts || seat->awaited == 0 ? ZMQ_POLLIN : 0;
        zmq_pollitem_t items[] = {{NULL, seat->stop_signal, ZMQ_POLLIN},
                                  {NULL, seat->cluster.log, ZMQ_POLLIN},
                                  {NULL, reads != 0 ? STDIN_FILENO : -1, reads},
                                  {seat->feed, 0, ZMQ_POLLIN}};
        if (zmq_poll(items, LZ_COUNT(items), seat->is_subscribed ? -1 : 1000) == 0) {
            lz_seat_catch_up(seat);
        }
        lz_seat_keep_up(seat);
        if (!seat->is_over && items[2].revents != 0 && prompts) {
            rl_callback_read_char();
        } else if (!seat->is_over && items[2].revents != 0) {
            read_order(seat, &line, &input_has_ended);
        }
        lz_seat_keep_up(seat);
        flush(seat, prompts);
    }
    if (prompts) {
        rl_callback_handler_remove();
    }
    LZ_FREE(&line);
}
