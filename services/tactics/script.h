// A story's ABL, compiled with the story's actions, predicates, kinds and objects as its
// vocabulary.
#pragma once

#include "story/story.h"
#include "tactics/library.h"

typedef struct lz_abl_script {
    lz_abl_library *library; // NULL if there were mistakes.
    lz_ids actions;          // The story's action for each of the library's acts.
} lz_abl_script;

/// Also marks the predicates that the code tests, and reports the story's goals that nothing
/// serves. The caller owns the result, even if there were mistakes.
lz_abl_script *lz_abl_script_compile(lz_story *story, lz_diags *diags);

/// Frees the script and sets `*script` to NULL. Does nothing if it is NULL already.
void lz_abl_script_destroy(lz_abl_script **script);
