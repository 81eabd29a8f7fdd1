/* A function as directives for an assembler that writes ELF. Its bytes are given as they are, and
 * each relocation by `.reloc`, so nothing depends on how that assembler would encode the text. */
#include "write/object/elf.h"

#include <inttypes.h>

static const char *relocation_directive(const Object *object, const Item *item,
                                        const ObjectRelocation *relocation, const char *type,
                                        const char *suffix)
{
    return format_text(object->arena, ".reloc .+%" PRIu64 ", %s, %s%s%+" PRId64,
                       relocation->native.offset - item->offset, type,
                       symbol_expression(object, relocation->symbol, 0), suffix,
                       relocation->native.addend);
}

static void add_relocation(const Object *object, const Item *item,
                           const ObjectRelocation *relocation, DirectiveLines *lines)
{
    const ElfRules *rules = elf_rules(object);
    const char *type = relocation->native.name;
    if (relocation->native.is_thread_local)
        words_format(object->arena, lines, ".type %s, %%tls_object",
                     symbol_expression(object, relocation->symbol, 0));
    const char *for_gnu = relocation_directive(object, item, relocation,
                                               rules->gnu_name ? rules->gnu_name(type) : type, "");
    if (!rules->pinning_suffix) {
        PUSH(object->arena, lines, for_gnu);
        return;
    }
    words_format(object->arena, lines, ".ifdef .gasversion.");
    PUSH(object->arena, lines, for_gnu);
    words_format(object->arena, lines, ".else");
    PUSH(object->arena, lines,
         relocation_directive(object, item, relocation, type, rules->pinning_suffix));
    words_format(object->arena, lines, ".endif");
}

static bool write_relocations(Object *object, const Item *item, const ObjectRelocation *relocations,
                              size_t count, DirectiveLines *lines)
{
    const ElfRules *rules = elf_rules(object);
    const NativeRelocation *first = &relocations->native;
    const uint8_t *bytes = (const uint8_t *)object->sections.items[0]->bytes.bytes.items;
    const char *text =
        rules->spell ? rules->spell(object->arena, first->type, bytes + item->offset,
                                    symbol_expression(object, relocations->symbol, first->addend))
                     : NULL;
    if (text) {
        PUSH(object->arena, lines, text);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        add_relocation(object, item, &relocations[i], lines);
    return false;
}

/* In `.reloc`, GNU as replaces a temporary label by its section, even where the linker needs the
 * label. Such a one gets an ordinary local name, which no name that a compiler makes can match. */
static void name_kept_labels(const Object *object, const ObjectSymbol *function)
{
    EACH (ObjectRelocation, relocation, function->section->relocations) {
        ObjectSymbol *label = relocation->symbol;
        if (label->kind == OBJECT_SYMBOL_LABEL && object->rules->keeps_label(relocation->source))
            label->name =
                format_text(object->arena, "%s.at.%" PRIu64, function->name, label->offset);
    }
}

/* Clang 14 leaves a symbol out of its table if only `.reloc` names it. */
static void mention_symbols(const Object *object, const ObjectSymbol *function,
                            DirectiveLines *lines)
{
    size_t count = 0;
    EACH (ObjectSymbol *, symbol, object->symbols) {
        if ((*symbol)->kind != OBJECT_SYMBOL_UNDEFINED)
            continue;
        const char *alias = format_text(object->arena, ".L%s.uses.%zu", function->name, count++);
        words_format(object->arena, lines, ".set %s, %s", quoted_name(object, alias),
                     symbol_expression(object, *symbol, 0));
    }
}

static Annotations merge(Arena *arena, Annotations first, Annotations second)
{
    Annotations merged = {0};
    size_t taken = 0;
    EACH (const Annotation, line, first) {
        while (taken < second.count && second.items[taken].offset < line->offset)
            PUSH(arena, &merged, second.items[taken++]);
        PUSH(arena, &merged, *line);
    }
    while (taken < second.count)
        PUSH(arena, &merged, second.items[taken++]);
    return merged;
}

static void declare_function(const Object *object, const ObjectFunction *function, const char *name,
                             DirectiveLines *lines)
{
    if (function->linkage != LINKAGE_LOCAL)
        words_format(object->arena, lines, "%s %s",
                     function->linkage == LINKAGE_WEAK ? ".weak" : ".globl", name);
    if (function->is_hidden)
        words_format(object->arena, lines, ".hidden %s", name);
    words_format(object->arena, lines, ".type %s, %%function", name);
    if (has_tagged_address(object, function))
        words_format(object->arena, lines, "%s", elf_rules(object)->tagging_directive);
    words_format(object->arena, lines, "%s:", name);
}

bool write_elf_directives(Object *object, DirectiveLines *lines)
{
    const ObjectSymbol *symbol = object->functions.items[0];
    const char *name = symbol_expression(object, symbol, 0);
    DirectiveLines restoring = {0};
    name_kept_labels(object, symbol);
    words_format(object->arena, lines, ".pushsection %s, \"ax\", %%progbits",
                 quoted_name(object, symbol->section->name));
    words_format(object->arena, lines, ".balign %" PRIu64, symbol->section->alignment);
    add_mode_directives(object, lines, &restoring);
    mention_symbols(object, symbol, lines);
    declare_function(object, symbol->function, name, lines);

    Annotations annotations = frame_annotations(object);
    if (elf_rules(object)->has_unwind_index) {
        words_format(object->arena, lines, ".cfi_sections .debug_frame");
        annotations = merge(object->arena, unwind_index_annotations(object), annotations);
    }
    words_format(object->arena, lines, ".cfi_startproc");
    add_body_directives(object, &annotations, write_relocations, lines);
    words_format(object->arena, lines, ".cfi_endproc");
    words_format(object->arena, lines, ".size %s, %" PRIu64, name,
                 function_code(symbol->function)->size);
    APPEND(object->arena, lines, restoring);
    words_format(object->arena, lines, ".popsection");
    return true;
}
