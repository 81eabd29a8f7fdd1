/* Turns an arm into text for the assembler. Its lines are read as a block's are, with each
 * parameter pinned to the register that it arrives in, so the tables choose its views. */
#include "read/function/function.h"

#include "isa/adapter.h"
#include "read/portable/stages.h"

static bool assemble_text(Function *function, const Target *target, Derivation *text,
                          Diagnostics *diagnostics)
{
    size_t first = diagnostics->list.count;
    const Passage *passage = sources_add_derived(function->sources, text, (Span){0});
    if (!passage)
        return diagnose(diagnostics, function->span, "this file has too much assembly");
    AssemblyOptions options = {.keeps_items = true, .is_fragment = true, .keeps_relocations = true};
    assemble(function->sources, passage, target, &options, diagnostics, &function->assembly);
    return diagnostics->list.count == first;
}

/* What is no parameter can only be the machine's, as in `push {r4}`. */
static void pin_parameters(const FunctionBody *body, Portable *portable)
{
    EACH (Row, row, portable->rows) {
        EACH (BindingUse, use, row->uses) {
            const Register *pin = map_find(&body->pins, text_of(use->binding->name));
            use->binding->files = pin ? (uint32_t)BIT(pin->file) : 0;
            if (pin)
                use->binding->pin = *pin;
            else if (!use->may_be_machines)
                refuse_unknown_parameter(body->reading, use->part);
        }
    }
}

static void add_rows(const Portable *portable, Derivation *text)
{
    EACH (const Row, row, portable->rows) {
        Witness witnesses[ROW_USE_LIMIT] = {0};
        for (size_t i = 0; i < row->uses.count; i++)
            witnesses[i].number = row->uses.items[i].binding->pin.number;
        add_whole_row(portable, row, row->readings.items, witnesses, text);
    }
}

static bool assemble_arm(const FunctionBody *body)
{
    FunctionReading *reading = body->reading;
    Diagnostics *diagnostics = reading->diagnostics;
    Sources *sources = reading->function.sources;
    size_t first = diagnostics->list.count;
    Portable portable = {sources->arena,
                         sources,
                         diagnostics,
                         &body->arm,
                         .heading = reading->heading,
                         .machine = &reading->abi.target};
    find_portable_target(&portable);
    if (!gather_bindings(&portable))
        return false;
    pin_parameters(body, &portable);
    if (diagnostics->list.count > first)
        return false;
    Derivation text = derivation_start(sources);
    bool is_assembled = find_views(&portable);
    if (is_assembled) {
        add_rows(&portable, &text);
        is_assembled = assemble_text(&reading->function, portable.target, &text, diagnostics);
    }
    if (!is_assembled) {
        blame_bare_names(reading, first);
        return false;
    }
    note_extensions(&portable, &reading->function.assembly, diagnostics);
    check_symbols(reading);
    return diagnostics->list.count == first;
}

static AbiKind foreign_kind(const Target *target)
{
    return target->system == SYSTEM_WINDOWS ? ABI_SYSV : ABI_WIN64;
}

/* A name has the system's convention unless it is of a pinned function, reached with no adapter. */
static void note_other_conventions(FunctionReading *reading)
{
    const CScope *scope = reading->scope;
    const Target *target = scope->preprocessor.target;
    Arena *arena = reading->sources->arena;
    bool is_foreign = has_foreign_convention(reading);
    Abi *other = NEW(arena, Abi);
    if ((!is_foreign && !scope->foreign.count) ||
        !abi_find(target, is_foreign ? ABI_C : foreign_kind(target), reading->arm->span,
                  NEW(arena, Signature), other, reading->diagnostics))
        return;
    EACH (Symbol *, symbol, reading->function.assembly.symbols.all) {
        Text name = (*symbol)->name;
        bool is_pinned =
            map_find(&scope->foreign, name) && (is_foreign || !map_find(&scope->adapted, name));
        if ((*symbol)->kind == SYMBOL_UNDEFINED && is_pinned != is_foreign)
            *map_slot(arena, &reading->function.other_abis, name) = other;
    }
}

static bool read_head(FunctionReading *reading)
{
    if (!reading->head)
        return read_prototype(reading->scope, reading->construct, &reading->prototype,
                              &reading->assumptions, reading->diagnostics);
    reading->prototype = reading->head->prototype;
    APPEND(reading->scope->preprocessor.arena, &reading->assumptions, reading->head->assumptions);
    return true;
}

static bool read_arm(FunctionReading *reading)
{
    const Preprocessor *preprocessor = &reading->scope->preprocessor;
    const Arm *arm = reading->arm;
    Prototype *prototype = &reading->prototype;
    FunctionBody body = {reading, .arena = reading->sources->arena};
    size_t findings = reading->findings->count;
    size_t diagnostics = reading->diagnostics->list.count;
    if (!read_head(reading) ||
        !abi_find(preprocessor->target, arm->abi, arm->abi_span.begin ? arm->abi_span : arm->span,
                  &prototype->signature, &reading->abi, reading->diagnostics))
        return false;
    reading->function = (Function){prototype->name, arm->span, &prototype->signature, &reading->abi,
                                   .sources = reading->sources};
    if (!settle_operands(&body))
        return false;

    /* An address that is mended may change what the analysis knows, and so move later ones. */
    enum {
        MOST_PASSES = 8
    };
    for (unsigned pass = 0; pass < MOST_PASSES; pass++) {
        reading->findings->count = findings;
        reading->frame = (Frame){0};
        if (!assemble_arm(&body))
            return false;
        note_other_conventions(reading);
        check_function(&reading->function, &reading->frame, reading->findings);
        if (!follow_frame(&body))
            return reading->diagnostics->list.count == diagnostics;
        reading->diagnostics->list.count = diagnostics;
    }
    return diagnose(reading->diagnostics, arm->span,
                    "inlay cannot settle where this function's stack parameters are");
}

/* Once macros have stopped expanding, nothing that was read can be trusted, mistakes included. */
bool read_function(FunctionReading *reading)
{
    const Preprocessor *preprocessor = &reading->scope->preprocessor;
    size_t diagnostics = reading->diagnostics->list.count;
    bool is_read = !is_overrun(preprocessor) && read_arm(reading);
    if (!is_overrun(preprocessor))
        return is_read;
    reading->diagnostics->list.count = diagnostics;
    return diagnose(reading->diagnostics, preprocessor->overrun,
                    "C's macros make too many tokens (the limit is %d)", C_EXPANSION_LIMIT);
}

bool has_foreign_convention(const FunctionReading *reading)
{
    return reading->arm->abi == foreign_kind(reading->scope->preprocessor.target);
}

bool read_adapter(const FunctionReading *body, const char *callee, Function *adapter, Frame *frame)
{
    const Target *target = body->scope->preprocessor.target;
    const Signature *signature = &body->prototype.signature;
    Span span = body->arm->abi_span;
    Sources *sources = body->function.sources;
    Abi *abi = NEW(sources->arena, Abi);
    Buffer lines = {.arena = sources->arena};
    if (!abi_find(target, ABI_C, span, signature, abi, body->diagnostics))
        return false;
    const char *obstacle = write_adapter(signature, abi, &body->abi, callee, &lines);
    if (obstacle)
        return diagnose(body->diagnostics, span,
                        "calls from %s code cannot be adapted to this function, as it %s; make it "
                        "static, or give it the system's own convention",
                        abi->name, obstacle);
    Derivation text = derivation_start(sources);
    derivation_substitute(&text, buffer_text(&lines), span);
    *adapter = (Function){body->prototype.name, span, signature, abi, .sources = sources};
    if (!assemble_text(adapter, &abi->target, &text, body->diagnostics))
        return false;
    check_function(adapter, frame, body->findings);
    return true;
}
