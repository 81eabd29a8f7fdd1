/* Prints a translation as a module of textual LLVM IR: the triple, a function or some `module asm`
 * for each statement, the symbols that they name, and the ABI. It has no data layout, as LLVM takes
 * that from the triple. */
#include "base/map.h"
#include "write/llvm/writer.h"
#include "write/translation/translation.h"

static void add_origin(Buffer *text, FilePlace place)
{
    buffer_add(text, text_of("\n; From "));
    llvm_add_string(text, text_of(place.file ? place.file : ""));
    buffer_format(text, ", line %u\n", (unsigned)place.line);
}

static void add_module_assembly(Buffer *text, Text lines)
{
    while (lines.length) {
        buffer_add(text, text_of("module asm "));
        llvm_add_string(text, text_split(&lines, '\n'));
        buffer_add_char(text, '\n');
    }
}

/* `known` has the names that the module defines or has declared. */
static void declare_symbols(Buffer *text, const Lowered *lowered, Map *known)
{
    EACH (LoweredOperand, operand, lowered->operands) {
        if (operand->kind != LOWERED_SYMBOL || map_find(known, text_of(operand->symbol)))
            continue;
        *map_slot(text->arena, known, text_of(operand->symbol)) = operand;
        buffer_add(text, text_of(operand->is_function ? "\ndeclare void " : "\n"));
        llvm_add_global(text, operand->symbol);
        buffer_add(text, text_of(operand->is_function ? "()\n" : " = external global i8\n"));
    }
}

Text translate_to_llvm(Arena *arena, const Translation *translation)
{
    const Target *target = translation->target;
    Buffer text = {.arena = arena};
    Map known = {0};
    buffer_add(&text, text_of("; Translated by inlay.\nsource_filename = "));
    llvm_add_string(&text, text_of(translation->file));
    buffer_add(&text, text_of("\ntarget triple = "));
    llvm_add_string(&text, text_of(llvm_triple(arena, target)));
    buffer_add_char(&text, '\n');

    for (size_t i = 0; i < translation->lowered.count; i++) {
        Lowered *lowered = translation->lowered.items[i];
        LlvmCall call;
        lowered->refusal = llvm_plan_call(arena, lowered, &call);
        if (lowered->refusal)
            continue;
        add_origin(&text, lowered->place);
        EACH (const char *, remark, lowered->remarks)
            buffer_format(&text, "; %s\n", *remark);
        if (lowered->kind == LOWERED_FILE_SCOPE) {
            add_module_assembly(&text, call.template);
        } else {
            llvm_add_function(&text, &call);
            *map_slot(arena, &known, text_of(lowered->name)) = lowered;
        }
    }
    for (size_t i = 0; i < translation->lowered.count; i++)
        if (!translation->lowered.items[i]->refusal)
            declare_symbols(&text, translation->lowered.items[i], &known);
    if (target->isa->llvm->abi_name)
        buffer_format(&text,
                      "\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"target-abi\", !\"%s\"}\n",
                      target->isa->llvm->abi_name(arena, target));
    return buffer_text(&text);
}
