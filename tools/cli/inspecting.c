#include "inspecting.h"

#include "base/numbers.h"

#include <string.h>

static const char seat_variable[] = "LAZZI_INSPECTOR_SEAT"; // The token, and then the port.

static bool is_wanted(const lz_arguments *arguments)
{
    return lz_flag_text(arguments, "inspect") != NULL ||
           lz_flag_text(arguments, "inspect-port") != NULL;
}

static lz_inspector *start(const lz_arguments *arguments, lz_inspector_seat *seat)
{
    uint64_t port = 0;
    if (!lz_flag_number(arguments, "inspect-port", 0, UINT16_MAX, &port)) {
        return NULL;
    }
    *seat = lz_inspector_seat_make((uint16_t)port);
    const char *kept = getenv(seat_variable);
    size_t length = strlen(seat->token);
    if (kept != NULL && strlen(kept) > length &&
        lz_parse_whole(kept + length, strlen(kept + length), 1, UINT16_MAX, &port)) {
        memcpy(seat->token, kept, length);
        seat->port = (uint16_t)port;
    }
    lz_diags diags = {0};
    lz_inspector *inspector = lz_inspector_start(seat, &diags);
    lz_command_report(&diags);
    return inspector;
}

bool lz_inspection_reserve(const lz_arguments *arguments)
{
    lz_inspector_seat seat;
    lz_inspector *trial = is_wanted(arguments) ? start(arguments, &seat) : NULL;
    if (trial == NULL) {
        return !is_wanted(arguments);
    }
    lz_inspector_stop(&trial);
    lz_text text = {0};
    lz_text_printf(&text, "%s%u", seat.token, seat.port);
    setenv(seat_variable, lz_text_string(&text), 1);
    LZ_FREE(&text);
    return true;
}

static void on_listening(void *inspection, const char *endpoint)
{
    lz_inspection *self = inspection;
    lz_text reached = {0};
    lz_endpoint_reached_by(&reached, endpoint, "tcp://127.0.0.1:1");
    lz_inspector_show_cluster(self->inspector, lz_text_string(&reached), &self->key);
    LZ_FREE(&reached);
}

bool lz_inspection_start(lz_inspection *self, const lz_arguments *arguments,
                         const lz_config *config, lz_run_options *options)
{
    *self = (lz_inspection){0};
    if (!is_wanted(arguments)) {
        return true;
    }
    lz_diags diags = {0};
    if (config->key != NULL) {
        lz_key_read(&self->key, config->key, &diags);
    }
    lz_inspector_seat seat;
    if (!lz_command_report(&diags) || (self->inspector = start(arguments, &seat)) == NULL) {
        return false;
    }
    options->inspector = lz_inspector_address(self->inspector);
    options->on_listening = on_listening;
    options->listener = self;
    return true;
}
