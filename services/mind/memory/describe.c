// What is on a character's mind, for clients.
#include "mind/emotion/feelings.h"
#include "mind/memory/memory.h"

static json_t *fraction(uint32_t thousandths)
{
    return json_real((double)thousandths / LZ_NUMBER_ONE);
}

static json_t *scene_name(const lz_story *story, const lz_memory *memory, uint32_t scene)
{
    lz_text text = {0};
    lz_write_scene(&text, story, memory, scene);
    json_t *name = json_string(lz_text_string(&text));
    LZ_FREE(&text);
    return name;
}

static json_t *describe_feelings(const lz_thought *thought)
{
    const lz_psyche *psyche = lz_thought_psyche(thought);
    json_t *feelings = json_object();
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        lz_value emotion = psyche->emotions.items[i].name;
        json_object_set_new(feelings, lz_frame_name(thought->story, lz_object_frame(emotion)),
                            fraction(lz_feelings_intensity(thought, emotion)));
    }
    return feelings;
}

static void describe_survey(json_t *reply, const lz_thought *thought, const lz_memory *memory)
{
    lz_survey survey;
    lz_memory_survey(thought, memory, &survey);
    for (uint32_t i = 0; i < survey.activation.count; i++) {
        lz_signal signal = survey.activation.active[i];
        json_array_append_new(json_object_get(reply, "active"),
                              json_pack("{sssosb}", "frame",
                                        lz_frame_name(thought->story, signal.frame), "strength",
                                        fraction(signal.strength), "long_term",
                                        lz_memory_is_long_term(thought, memory, signal.frame)));
    }
    for (uint32_t i = 0; i < survey.count; i++) {
        const lz_recognized *recognized = &survey.scenes[i];
        json_array_append_new(json_object_get(reply, "recognized"),
                              json_pack("{sososs}", "scene",
                                        scene_name(thought->story, memory, recognized->scene),
                                        "strength", fraction(recognized->strength), "status",
                                        lz_scene_status_name(recognized->outlook)));
    }
}

static void describe_experience(json_t *reply, const lz_story *story, const lz_memory *memory)
{
    for (uint32_t i = 0; i < memory->experience.scenes.count; i++) {
        const lz_learnt_scene *learnt = &memory->experience.scenes.items[i];
        json_array_append_new(json_object_get(reply, "learnt"),
                              json_pack("{soss}", "scene", scene_name(story, memory, learnt->id),
                                        "status", lz_scene_status_name(learnt->impression.status)));
    }
    for (uint32_t i = 0; i < memory->attempts.count; i++) {
        const lz_attempt *attempt = &memory->attempts.items[i];
        lz_text way = {0};
        lz_write_way(&way, story, attempt->way);
        json_array_append_new(json_object_get(reply, "tried"),
                              json_pack("{sssosIsI}", "way", lz_text_string(&way), "scene",
                                        attempt->way.scene != LZ_NONE
                                            ? scene_name(story, memory, attempt->way.scene)
                                            : json_null(),
                                        "successes", (json_int_t)attempt->successes, "setbacks",
                                        (json_int_t)attempt->setbacks));
        LZ_FREE(&way);
    }
}

json_t *lz_memory_describe(const lz_thought *thought)
{
    static const char *const lists[] = {"active", "recognized", "learnt", "tried"};
    const lz_character *character = thought->character;
    json_t *reply = lz_reply_ok();
    json_object_set_new(reply, "feelings",
                        character->role != NULL ? describe_feelings(thought) : json_object());
    for (size_t i = 0; i < LZ_COUNT(lists); i++) {
        json_object_set_new(reply, lists[i], json_array());
    }
    const lz_memory *memory = character->states[LZ_DECIDER_MEMORY];
    if (memory != NULL) {
        describe_survey(reply, thought, memory);
        describe_experience(reply, thought->story, memory);
    }
    return reply;
}
