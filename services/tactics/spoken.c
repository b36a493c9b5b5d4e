#include "tactics/spoken.h"

#include "tactics/program.h"

enum {
    FORMS_MAX = 64 // Of one expression. Past that, a choice inside it is left as a hole.
};

typedef enum holder_kind {
    HOLDER_SPEECH,
    HOLDER_LOCAL,
    HOLDER_PARAMETER,
    HOLDER_GLOBAL,
    HOLDER_FIELD
} holder_kind;

// Something that can hold a string. It is a record.
typedef struct holder {
    uint32_t kind;
    uint32_t owner; // The behaviour that has the frame, or the goal.
    uint32_t slot;
} holder;

// One way in which a holder gets a string: from `code`, or with none from another holder.
typedef struct flow {
    const lz_abl_code *code;
    uint32_t frame;
    lz_symbol from;
    uint32_t next; // Into the same holder, plus one.
} flow;

typedef struct search {
    const lz_abl_library *library;
    uint32_t speaking_act;
    lz_dialogue *dialogue;
    uint32_t frame; // Of the code at hand.
    lz_symbols holders;
    lz_ids first_flows; // By holder, plus one.
    LZ_ARRAY(flow) flows;
    lz_ids spoken; // Holders whose strings can be spoken, and whose flows are still to follow.
} search;

static lz_symbol name(search *self, holder_kind kind, uint32_t owner, uint32_t slot)
{
    lz_symbol symbol =
        lz_symbols_intern(&self->holders, &(holder){kind, owner, slot}, sizeof(holder));
    LZ_RESIZE(&self->first_flows, lz_symbols_count(&self->holders));
    return symbol;
}

// The holder that the code reads, or LZ_NONE.
static lz_symbol holder_of(search *self, const lz_abl_code *code)
{
    switch (code->operation) {
    case LZ_ABL_LOCAL:
        return name(self, HOLDER_LOCAL, self->frame, code->number);
    case LZ_ABL_GLOBAL:
        return name(self, HOLDER_GLOBAL, 0, code->number);
    case LZ_ABL_GET:
    case LZ_ABL_GET_OR_NULL:
    case LZ_ABL_SET:
        return name(self, HOLDER_FIELD, 0, code->field->id);
    default:
        return LZ_NONE;
    }
}

static void add_flow(search *self, lz_symbol into, const lz_abl_code *code, lz_symbol from)
{
    if (into != LZ_NONE && (code == NULL || code->type == LZ_ABL_STRING)) {
        LZ_PUSH(&self->flows, (flow){code, self->frame, from, self->first_flows.items[into]});
        self->first_flows.items[into] = self->flows.count;
    }
}

static void survey_new(search *self, const lz_abl_code *code)
{
    for (lz_abl_type type = code->type; type > LZ_ABL_WME;) {
        const lz_abl_class *class = lz_abl_class_of(self->library, type);
        for (uint32_t i = 0; i < class->fields.count; i++) {
            const lz_abl_field *field = class->fields.items[i];
            const lz_abl_code *value = code->first;
            for (uint32_t slot = 0; value != NULL && slot < field->slot; slot++) {
                value = value->next;
            }
            value = value != NULL ? value : field->initial;
            if (value != NULL) {
                add_flow(self, name(self, HOLDER_FIELD, 0, field->id), value, LZ_NONE);
            }
        }
        type = class->parent;
    }
}

static void survey_code(search *self, const lz_abl_code *code)
{
    for (; code != NULL; code = code->next) {
        if (code->operation == LZ_ABL_ASSIGN || code->operation == LZ_ABL_SET) {
            add_flow(self, holder_of(self, code->operation == LZ_ABL_SET ? code : code->first),
                     code->first->next, LZ_NONE);
        } else if (code->operation == LZ_ABL_NEW) {
            survey_new(self, code);
        }
        survey_code(self, code->first);
    }
}

static void survey_test(search *self, const lz_abl_term *term)
{
    for (; term != NULL; term = term->next) {
        for (const lz_abl_check *check = term->checks; check != NULL; check = check->next) {
            if (check->operation == LZ_ABL_ASSIGN && check->field != NULL) {
                lz_symbol field = name(self, HOLDER_FIELD, 0, check->field->id);
                add_flow(self, holder_of(self, check->operand), NULL, field);
            }
        }
    }
}

static void survey_behavior(search *self, const lz_abl_behavior *behavior);

static void survey_step(search *self, const lz_abl_step *step)
{
    uint32_t position = 0;
    for (const lz_abl_code *code = step->code; code != NULL; code = code->next) {
        if (step->kind == LZ_ABL_STEP_GOAL) {
            add_flow(self, name(self, HOLDER_PARAMETER, step->target, position++), code, LZ_NONE);
        } else if (step->kind == LZ_ABL_STEP_ACT && step->target == self->speaking_act) {
            add_flow(self, name(self, HOLDER_SPEECH, 0, 0), code, LZ_NONE);
        }
    }
    survey_code(self, step->code);
    survey_test(self, step->test);
    survey_test(self, step->success_test);
    for (size_t i = 0; i < LZ_COUNT(step->branches); i++) {
        if (step->branches[i] != NULL) {
            survey_behavior(self, step->branches[i]);
        }
    }
}

static void survey_behavior(search *self, const lz_abl_behavior *behavior)
{
    survey_code(self, behavior->locals);
    survey_test(self, behavior->precondition);
    for (uint32_t i = 0; i < behavior->steps.count; i++) {
        survey_step(self, behavior->steps.items[i]);
    }
}

static void survey_library(search *self)
{
    const lz_abl_library *library = self->library;
    for (uint32_t goal = 0; goal < library->goals.list.count; goal++) {
        const lz_abl_task *task = &library->goals.list.items[goal];
        for (uint32_t i = 0; i < task->behaviors.count; i++) {
            self->frame = task->behaviors.items[i]->id;
            for (uint32_t slot = 0; slot < task->signature.count; slot++) {
                lz_symbol parameter = name(self, HOLDER_PARAMETER, goal, slot);
                add_flow(self, name(self, HOLDER_LOCAL, self->frame, slot), NULL, parameter);
            }
            survey_behavior(self, task->behaviors.items[i]);
        }
    }
    for (uint32_t i = 0; i < library->openings.count; i++) {
        self->frame = library->openings.items[i]->id;
        survey_behavior(self, library->openings.items[i]);
    }
}

// One form of an expression, as it is being written.
typedef struct draft {
    lz_text text;
    uint32_t holes;
    bool has_words;
    bool ends_in_hole;
    uint32_t choices; // The branches still to take, a bit for each.
    uint32_t forms;   // How many forms the choices that it has met can give.
} draft;

static void write_form(search *self, const lz_abl_code *code, draft *form)
{
    if (code->operation == LZ_ABL_CONSTANT && code->constant.type == LZ_ABL_STRING) {
        const lz_abl_object *string = code->constant.object;
        lz_form_add_text(&form->text, lz_abl_string_bytes(string), string->count);
        form->has_words |= string->count > 0;
        form->ends_in_hole &= string->count == 0;
    } else if (code->operation == LZ_ABL_JOIN) {
        for (const lz_abl_code *part = code->first; part != NULL; part = part->next) {
            write_form(self, part, form);
        }
    } else if (code->operation == LZ_ABL_CHOOSE && code->type == LZ_ABL_STRING &&
               form->forms < FORMS_MAX) {
        bool takes_second = (form->choices & form->forms) != 0;
        form->forms *= 2;
        write_form(self, takes_second ? code->first->next->next : code->first->next, form);
    } else {
        lz_symbol read = code->type == LZ_ABL_STRING ? holder_of(self, code) : LZ_NONE;
        if (read != LZ_NONE) {
            LZ_PUSH(&self->spoken, read);
        }
        if (!form->ends_in_hole) {
            lz_text_printf(&form->text, "{%u}", ++form->holes);
        }
        form->ends_in_hole = true;
    }
}

static void add_forms(search *self, const lz_abl_code *code)
{
    for (uint32_t choices = 0, forms = 1; choices < forms; choices++) {
        draft form = {.choices = choices, .forms = 1};
        write_form(self, code, &form);
        forms = form.forms > forms ? form.forms : forms;
        if (form.has_words && form.holes <= LZ_LINE_HOLES_MAX) {
            lz_dialogue_add(self->dialogue, lz_text_string(&form.text), code->span);
        }
        LZ_FREE(&form.text);
    }
}

void lz_abl_find_lines(const lz_abl_library *library, uint32_t speaking_act, lz_dialogue *dialogue)
{
    search self = {library, speaking_act, dialogue};
    survey_library(&self);
    lz_symbol speech = name(&self, HOLDER_SPEECH, 0, 0);
    LZ_PUSH(&self.spoken, speech);
    lz_ids flows = {0};
    for (uint32_t i = 0; i < self.spoken.count; i++) {
        uint32_t *first = &self.first_flows.items[self.spoken.items[i]];
        for (; *first != 0; *first = self.flows.items[*first - 1].next) {
            LZ_PUSH(&flows, *first - 1);
        }
        while (flows.count > 0) { // In the order of the source.
            const flow *each = &self.flows.items[flows.items[--flows.count]];
            self.frame = each->frame;
            if (each->code != NULL) {
                add_forms(&self, each->code);
            } else {
                LZ_PUSH(&self.spoken, each->from);
            }
        }
    }
    LZ_FREE(&flows);
    LZ_FREE(&self.spoken);
    LZ_FREE(&self.flows);
    LZ_FREE(&self.first_flows);
    lz_symbols_free(&self.holders);
}
