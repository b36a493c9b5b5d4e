#include "mind/decider.h"

const lz_decider *const lz_deciders[LZ_DECIDER_KINDS] = {
    [LZ_DECIDER_CLIENT] = &lz_client_decider,       [LZ_DECIDER_ROUTINE] = &lz_routine_decider,
    [LZ_DECIDER_HANDLER] = &lz_handler_decider,     [LZ_DECIDER_REFLEX] = &lz_reflex_decider,
    [LZ_DECIDER_SUPERTASK] = &lz_supertask_decider, [LZ_DECIDER_WANT] = &lz_want_decider,
    [LZ_DECIDER_DIRECTIVE] = &lz_directive_decider, [LZ_DECIDER_EMOTION] = &lz_emotion_decider,
    [LZ_DECIDER_SWITCH] = &lz_switch_decider,       [LZ_DECIDER_MEMORY] = &lz_memory_decider,
    [LZ_DECIDER_SCRIPT] = &lz_script_decider,
};
