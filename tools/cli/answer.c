#include "answer.h"

#include "client.h"

#include <stdio.h>

lz_exit lz_answer_show(const lz_arguments *arguments, json_t *reply, lz_text *text)
{
    lz_exit status = lz_reply_is_ok(reply) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
    if (lz_flag_text(arguments, "json") != NULL) {
        json_dumpf(reply, stdout, 0);
        putchar('\n');
    } else if (status == LZ_EXIT_DONE) {
        fputs(lz_text_string(text), stdout);
    } else {
        lz_command_error("%s", lz_reply_message(reply));
    }
    json_decref(reply);
    LZ_FREE(text);
    return status;
}
