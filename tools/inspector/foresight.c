// The contingency tree. A run keeps only what it needs of it, so the inspector grows its own.
#include "director/formats.h"
#include "host/forecast.h"
#include "inspector/state.h"

static json_t *describe(const lz_play *play)
{
    lz_tree *tree = lz_forecast(play, 1, NULL);
    if (tree->situations.count == 0) {
        lz_tree_destroy(&tree);
        return lz_reply_error("no_plan", "the plot cannot be achieved");
    }
    lz_survey survey = lz_survey_make(tree);
    json_t *reply = lz_survey_describe(&survey, LZ_NONE);
    json_object_set_new(reply, "ok", json_true());
    const json_t *nodes = json_object_get(reply, "tree");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_object_del(json_array_get(nodes, i), "links"); // They are most of its size.
    }
    lz_survey_free(&survey);
    lz_tree_destroy(&tree);
    return reply;
}

static json_t *grow(const json_t *files)
{
    lz_play play = {0};
    lz_diags diags = {0};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *text = json_object_get(json_array_get(files, i), "text");
        const char *name = json_string_value(json_object_get(json_array_get(files, i), "name"));
        if (name != NULL && json_is_string(text)) {
            lz_bundle_add(&play.bundle, name, json_string_value(text), json_string_length(text),
                          &diags);
        }
    }
    bool is_whole = play.bundle.sources.count > 0 && lz_play_prepare(&play, 1, 10, LZ_NONE, &diags);
    json_t *reply = !is_whole                  ? lz_reply_diags(&diags)
                    : play.story->plot == NULL ? lz_reply_error("no_plot", "the story has no plot")
                                               : describe(&play);
    lz_play_free(&play);
    lz_diags_free(&diags);
    return reply;
}

json_t *lz_foresight_answer(lz_foresight *foresight, json_t *files)
{
    if (!lz_reply_is_ok(files)) {
        return files;
    }
    pthread_mutex_lock(&foresight->lock);
    if (!json_equal(files, foresight->files)) {
        json_decref(foresight->files);
        json_decref(foresight->tree);
        foresight->files = json_incref(files);
        foresight->tree = grow(json_object_get(files, "files"));
    }
    json_t *reply = json_deep_copy(foresight->tree);
    json_decref(files);
    pthread_mutex_unlock(&foresight->lock);
    return reply;
}
