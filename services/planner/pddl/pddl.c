// Reads a domain and a problem. Sections are read in the order in which they depend on each other,
// whatever order the files have them in.
#include "planner/pddl/reader.h"

#include <string.h>

typedef struct document {
    const lz_source *source;
    const lz_pddl_node *definition;
    const lz_pddl_node *name;
    const lz_pddl_node *sections;
} document;

static bool is_timed(const lz_pddl_reader *reader, const lz_pddl_node *fact)
{
    return lz_pddl_is(reader, fact->first, "at") && lz_pddl_count(fact->first) == 3 &&
           fact->first->next->next->word == LZ_NONE;
}

static void read_initial(lz_pddl_reader *reader, const lz_pddl_node *fact)
{
    uint32_t objects[LZ_TASK_MAX_ARITY];
    uint32_t relation = LZ_NONE;
    lz_amount value = 0;
    lz_symbol head = lz_pddl_head(fact);
    if (head == LZ_PDDL_AND) {
        for (const lz_pddl_node *item = fact->first->next; item != NULL; item = item->next) {
            read_initial(reader, item);
        }
    } else if (head == LZ_PDDL_NOT) {
        if (lz_pddl_has_operands(reader, fact, 1)) {
            lz_pddl_read_terms(reader, fact->first->next, false, objects);
        }
    } else if (head == LZ_PDDL_EQUAL) {
        if (lz_pddl_has_operands(reader, fact, 2)) {
            relation = lz_pddl_read_terms(reader, fact->first->next, true, objects);
            if (!lz_pddl_read_number(reader, fact->first->next->next, &value)) {
                lz_pddl_expected(reader, fact->first->next->next, NULL, "a number");
            }
        }
    } else if (is_timed(reader, fact)) {
        lz_pddl_error(reader, fact, "timed initial literals are not supported");
    } else {
        relation = lz_pddl_read_terms(reader, fact, false, objects);
    }
    if (relation != LZ_NONE && reader->task->relations.items[relation].is_derived) {
        lz_pddl_warning(reader, fact, "'%s' is derived, so stating it has no effect",
                        lz_pddl_text(reader, fact->first));
    } else if (relation != LZ_NONE) {
        lz_task_start_add(&reader->pddl->start, reader->task, relation, objects, value);
    }
}

static void read_init(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    for (const lz_pddl_node *fact = section->first->next; fact != NULL; fact = fact->next) {
        read_initial(reader, fact);
    }
}

static void read_goal(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    const lz_pddl_node *first = section->first->next;
    if (reader->task->goal != NULL) {
        lz_pddl_error(reader, section, "there is already a goal; join the two with 'and'");
    } else if (first == NULL) {
        lz_pddl_expected(reader, NULL, section, "a condition");
    } else if (first->next != NULL) {
        lz_pddl_warning(reader, first->next, "a goal is one condition; reading these as an 'and'");
    }
    const lz_pddl_node conjunction = {LZ_PDDL_AND, section->offset, .next = first};
    reader->task->goal =
        lz_pddl_read_condition(reader, &(lz_pddl_node){LZ_NONE, section->offset, &conjunction});
}

static void note_metric(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    if (reader->metric != NULL) {
        lz_pddl_error(reader, section, "there is already a metric; keep one");
    }
    reader->metric = section;
}

static void check_domain_name(lz_pddl_reader *reader, const lz_pddl_node *section)
{
    if (lz_pddl_has_operands(reader, section, 1) &&
        !lz_pddl_is(reader, section->first->next, reader->domain_name)) {
        lz_pddl_warning(reader, section, "this problem is for the domain '%s', not '%s'",
                        lz_pddl_text(reader, section->first->next), reader->domain_name);
    }
}

enum {
    IN_DOMAIN = 1,
    IN_PROBLEM = 2
};

static const struct {
    const char *name;
    uint32_t allowed;
    uint32_t place; // In the order that the standard gives.
    void (*read)(lz_pddl_reader *reader, const lz_pddl_node *section);
} section_kinds[] = {
    {":domain", IN_PROBLEM, 0, check_domain_name},
    {":requirements", IN_DOMAIN | IN_PROBLEM, 1, lz_pddl_read_requirements},
    {":types", IN_DOMAIN, 2, lz_pddl_read_types},
    {":constants", IN_DOMAIN, 3, lz_pddl_read_objects},
    {":objects", IN_PROBLEM, 3, lz_pddl_read_objects},
    {":predicates", IN_DOMAIN, 4, lz_pddl_read_predicates},
    {":functions", IN_DOMAIN, 5, lz_pddl_read_functions},
    {":derived", IN_DOMAIN, 6, lz_pddl_read_axiom},
    {":action", IN_DOMAIN, 6, lz_pddl_read_action},
    {":init", IN_PROBLEM, 7, read_init},
    {":goal", IN_PROBLEM, 8, read_goal},
    {":metric", IN_PROBLEM, 9, note_metric},
    {":length", IN_PROBLEM, 10, NULL},
};

static void check_sections(lz_pddl_reader *reader, const document *file, uint32_t role)
{
    size_t latest = LZ_COUNT(section_kinds);
    for (const lz_pddl_node *section = file->sections; section != NULL; section = section->next) {
        size_t kind = 0;
        while (kind < LZ_COUNT(section_kinds) &&
               !lz_pddl_is(reader, section->first, section_kinds[kind].name)) {
            kind++;
        }
        if (kind == LZ_COUNT(section_kinds)) {
            if (!lz_pddl_refuse(reader, section->first)) {
                lz_pddl_expected(reader, section->first != NULL ? section->first : section, NULL,
                                 role == IN_DOMAIN ? "a section such as (:action ...)"
                                                   : "a section such as (:init ...)");
            }
        } else if ((section_kinds[kind].allowed & role) == 0) {
            lz_pddl_error(reader, section, "'%s' belongs in the %s", section_kinds[kind].name,
                          role == IN_DOMAIN ? "problem" : "domain");
        } else if (latest < LZ_COUNT(section_kinds) &&
                   section_kinds[kind].place < section_kinds[latest].place) {
            lz_pddl_warning(reader, section, "'%s' should come before '%s'",
                            section_kinds[kind].name, section_kinds[latest].name);
        } else {
            latest = kind;
        }
    }
}

// A file may hold both definitions, or other forms such as `(in-package ...)`.
static bool find_definition(lz_pddl_reader *reader, const lz_pddl_node *root, const char *role,
                            document *file)
{
    const lz_pddl_node *other = NULL;
    for (const lz_pddl_node *form = root->first; form != NULL; form = form->next) {
        const lz_pddl_node *header =
            lz_pddl_is(reader, form->first, "define") ? form->first->next : NULL;
        if (header != NULL && file->definition == NULL && lz_pddl_is(reader, header->first, role)) {
            *file = (document){reader->source, form, header->first->next, header->next};
        } else if (lz_pddl_text(reader, form->first)[0] == ':') {
            lz_pddl_error(reader, form, "'%s' is outside (define ...); look for an extra ')' above",
                          lz_pddl_text(reader, form->first));
            return false;
        } else if (header != NULL) {
            other = header->first;
        }
    }
    if (file->definition == NULL && other != NULL) {
        lz_pddl_error(reader, other,
                      "expected '%s', found '%s'; give the domain and then the problem", role,
                      lz_pddl_text(reader, other));
    } else if (file->definition == NULL) {
        lz_pddl_error(reader, root->first != NULL ? root->first : root,
                      "expected (define (%s NAME) ...)", role);
    }
    return file->definition != NULL;
}

static bool open_document(lz_pddl_reader *reader, const lz_source *source, uint32_t role,
                          lz_arena *arena, document *file)
{
    reader->source = source;
    const char *role_name = role == IN_DOMAIN ? "domain" : "problem";
    const lz_pddl_node *root = lz_pddl_parse(source, &reader->pddl->words, arena, reader->diags);
    if (root == NULL || !find_definition(reader, root, role_name, file)) {
        return false;
    }
    unsigned char initial = (unsigned char)lz_pddl_text(reader, file->name)[0];
    if ((initial < 'a' || initial > 'z') && initial < 0x80) {
        lz_pddl_warning(reader, file->name != NULL ? file->name : file->definition,
                        "a %s's name should start with a letter", role_name);
    }
    check_sections(reader, file, role);
    return true;
}

static void read_sections(lz_pddl_reader *reader, const document *file, size_t kind)
{
    reader->source = file->source;
    const char *name = section_kinds[kind].name;
    lz_symbol word = lz_symbols_find(&reader->pddl->words, name, strlen(name));
    for (const lz_pddl_node *section = file->sections; section != NULL; section = section->next) {
        if (lz_pddl_head(section) == word && section_kinds[kind].read != NULL &&
            !lz_diags_full(reader->diags)) {
            section_kinds[kind].read(reader, section);
        }
    }
}

static void stratify(lz_pddl_reader *reader)
{
    uint32_t paradox = lz_task_stratify(reader->task);
    for (uint32_t i = 0; paradox != LZ_NONE; i++) {
        const lz_task_schema *axiom = &reader->task->schemas.items[i];
        if (axiom->effects[0].target->relation == paradox) {
            lz_pddl_error(reader, &(lz_pddl_node){.offset = axiom->tag},
                          "'%s' is derived from its own negation", axiom->name);
            return;
        }
    }
}

static void read_documents(lz_pddl_reader *reader, const document *domain, const document *problem)
{
    reader->domain_name = lz_pddl_text(reader, domain->name);
    for (size_t kind = 0; kind < LZ_COUNT(section_kinds); kind++) {
        read_sections(reader, domain, kind);
        read_sections(reader, problem, kind);
    }
    if (reader->task->goal == NULL) {
        lz_pddl_error(reader, problem->definition, "the problem has no (:goal ...)");
    }
    lz_pddl_apply_metric(reader, reader->metric);
    reader->source = domain->source;
    stratify(reader);
}

bool lz_pddl_read(lz_pddl *pddl, const lz_source *domain, const lz_source *problem, lz_diags *diags)
{
    *pddl = (lz_pddl){0};
    lz_pddl_intern_keywords(&pddl->words);
    lz_pddl_reader reader = {.pddl = pddl, .task = &pddl->task, .diags = diags};
    uint32_t errors = diags->errors;
    lz_arena arena = {0};
    document files[2] = {0};
    bool opened = open_document(&reader, domain, IN_DOMAIN, &arena, &files[0]);
    opened = open_document(&reader, problem, IN_PROBLEM, &arena, &files[1]) && opened;
    if (opened && diags->errors == errors) {
        size_t size = lz_symbols_count(&pddl->words) * sizeof *reader.meanings;
        reader.meanings = memset(lz_arena_alloc(&arena, size), 0xff, size);
        read_documents(&reader, &files[0], &files[1]);
    }
    for (uint32_t i = 0; i < reader.supertypes.count; i++) {
        LZ_FREE(&reader.supertypes.items[i]);
    }
    LZ_FREE(&reader.supertypes);
    LZ_FREE(&reader.scope);
    LZ_FREE(&reader.effects);
    lz_arena_free(&arena);
    return diags->errors == errors;
}

void lz_pddl_free(lz_pddl *pddl)
{
    lz_task_free(&pddl->task);
    lz_task_start_free(&pddl->start);
    lz_symbols_free(&pddl->words);
}
