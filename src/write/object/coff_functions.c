/* What a function needs in COFF beside its code: pointers in place of a global offset table, and
 * unwind data, for which the instruction set is shown each instruction with its frame. */
#include "write/object/coff.h"

enum {
    ALIGNMENT_LIMIT = 8192
};

CoffPointers coff_redirect(Object *object)
{
    CoffPointers pointers = {0};
    EACH (ObjectSection *, section, object->sections) {
        EACH (ObjectRelocation, relocation, (*section)->relocations) {
            if (!coff_rules(object)->is_indirect(relocation->source))
                continue;
            const char *name =
                format_text(object->arena, "%s%s.pointer.%s", object->format->label_prefix,
                            object->functions.items[0]->name, relocation->symbol->name);
            ObjectSymbol *label = object_symbol(object, name);
            if (label->kind == OBJECT_SYMBOL_UNDEFINED)
                PUSH(object->arena, &pointers, (CoffPointer){label, relocation->symbol});
            label->kind = OBJECT_SYMBOL_LABEL;
            relocation->symbol = label;
        }
    }
    return pointers;
}

static CodeStep step_of(const Object *object, const Section *code, const Item *item,
                        const FrameRow *row)
{
    CodeStep step = {item->offset,
                     item->size,
                     code->bytes + item->offset,
                     item->span,
                     .base = row->base,
                     .distance = row->distance,
                     .effects = {.arena = object->arena}};
    EACH (KeptRegister, kept, row->kept)
        add_register(&step.kept, kept->reg);
    object->target->isa->effects(&item->mode, item->instruction, &step.effects);
    step_summarise(&step);
    return step;
}

static Procedure procedure_of(const Object *object, const ObjectFunction *function)
{
    const Section *code = function_code(function);
    Procedure procedure = {function->function.abi, function->function.signature,
                           .size = code->size};
    size_t relocation = 0;
    EACH (const Item, item, code->items) {
        const FrameRow *row = frame_row_at(&function->frame, item->offset);
        size_t first = relocation;
        while (relocation < code->relocations.count &&
               code->relocations.items[relocation].offset < item->offset + item->size)
            relocation++;
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        CodeStep step = step_of(object, code, item, row);
        step.is_relocated = relocation > first;
        PUSH(object->arena, &procedure.steps, step);
    }
    return procedure;
}

bool coff_describe(Object *object, const ObjectFunction *function, WindowsUnwind *unwind)
{
    *unwind = (WindowsUnwind){0};
    if (function_alignment(object->target, function) > ALIGNMENT_LIMIT)
        return diagnose(object->diagnostics, function->function.span,
                        "COFF cannot align a function to more than %d bytes", ALIGNMENT_LIMIT);
    if (object->format != &coff_format || function->function.abi->kind == ABI_NONE ||
        !function->frame.count)
        return true;
    Procedure procedure = procedure_of(object, function);
    return !procedure.steps.count ||
           coff_rules(object)->unwind(&procedure, unwind, object->diagnostics);
}

uint64_t coff_padding(const Object *object, const ObjectFunction *function)
{
    Object quiet = *object; /* the writer will report what is wrong */
    quiet.diagnostics = &(Diagnostics){.arena = object->arena};
    WindowsUnwind unwind;
    uint64_t size = function_code(function)->size;
    return coff_describe(&quiet, function, &unwind) && unwind.length > size ? unwind.length - size
                                                                            : 0;
}
