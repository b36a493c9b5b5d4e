#include "stage/requests/explaining.h"

#include <string.h>

bool lz_request_is_about_director(const lz_story *story, const json_t *request)
{
    static const char director[] = "director";
    const json_t *name = json_object_get(request, "character");
    return name == NULL ||
           (json_is_string(name) && strcmp(json_string_value(name), director) == 0 &&
            lz_story_role(
                story, lz_symbols_find(&story->object_names, director, strlen(director))) == NULL);
}
