/* Unwind data for Windows on Arm. Each instruction of the prologue and of each epilogue gets one
 * code, so that the unwinder can start anywhere in them; what leaves the frame alone is a `nop`. */
#include "isa/aarch64/unwind_windows.h"

#include "isa/aarch64/forms.h"

/* With their fields as zeros. The first byte is the highest. */
#define ALLOC_LARGE 0xe0000000
enum {
    ALLOC_SMALL = 0x00,
    SAVE_R19R20_X = 0x20,
    SAVE_FPLR = 0x40,
    SAVE_FPLR_X = 0x80,
    ALLOC_MEDIUM = 0xc000,
    SAVE_REGP = 0xc800,
    SAVE_REGP_X = 0xcc00,
    SAVE_REG = 0xd000,
    SAVE_REG_X = 0xd400,
    SAVE_LRPAIR = 0xd600,
    SAVE_FREGP = 0xd800,
    SAVE_FREGP_X = 0xda00,
    SAVE_FREG = 0xdc00,
    SAVE_FREG_X = 0xde00,
    SET_FP = 0xe1,
    ADD_FP = 0xe200,
    NOP = 0xe3,
    END = 0xe4,
    SAVE_ANY = 0xe70000,
    PAC_SIGN_LR = 0xfc,
    NO_CODE = 0xff,
};

enum {
    WORD = AARCH64_GENERAL_SIZE,
    STACK_UNIT = 16,
    FIRST_SAVED = 19,
    FIRST_SAVED_VECTOR = 8,
    LAST_SAVED_VECTOR = 15,
    LENGTH_BITS = 18,
    COUNT_BITS = 5,
    INDEX_BITS = 10,
    SINGLE_EPILOGUE_BIT = 21,
    EPILOGUES_SHIFT = 22,
    CODE_WORDS_SHIFT = 27,
};

/* pacibsp and autibsp, whose key is the one that Windows uses. */
#define SIGN_RETURN 0xd503237f
#define AUTHENTICATE_RETURN 0xd50323ff
#define SIGN_WITH_OTHER_KEY 0xd503233f

static const Register sp = {AARCH64_GENERAL, AARCH64_SP, .size = WORD};
static const Register fp = {AARCH64_GENERAL, AARCH64_FP, .size = WORD};

typedef enum PointerUse {
    POINTER_AS_SET,
    /* It is declared again after the last save, which is then found from it. */
    POINTER_RESTATED,
    POINTER_IGNORED,
} PointerUse;

typedef ARRAY(uint8_t) Bytes;

typedef struct UnwindScope {
    size_t first; /* steps */
    size_t last;
    size_t code_index;
} UnwindScope;

typedef struct Unwinder {
    const Procedure *procedure;
    Diagnostics *diagnostics;
    PointerUse use;
    bool has_pointer;
    bool needs_stack_pointer; /* to find something that was saved after the pointer was set */
    int64_t pointer_depth;    /* below the stack pointer on entry */
    int64_t depth;
    RegisterSet saved;
    RegisterSet written;
    ARRAY(uint32_t) prologue; /* a code for each of its steps */
    Bytes codes;
    ARRAY(UnwindScope) epilogues;
} Unwinder;

static uint32_t allocation_code(int64_t size)
{
    uint32_t units = (uint32_t)(size / STACK_UNIT);
    if (size % STACK_UNIT || !fits_unsigned(size / STACK_UNIT, 24))
        return NO_CODE;
    return units | (units < BIT(5) ? ALLOC_SMALL : units < BIT(11) ? ALLOC_MEDIUM : ALLOC_LARGE);
}

/* The frame pointer is `offset` above the stack pointer. */
static uint32_t pointer_code(int64_t offset)
{
    if (offset % WORD || !fits_unsigned(offset / WORD, 8))
        return NO_CODE;
    return offset ? ADD_FP | (uint32_t)(offset / WORD) : SET_FP;
}

/* One register or two. */
typedef struct Save {
    Register first;
    Register second;
    bool moves;     /* the stack pointer moves by `offset`, and they are at its lower value */
    int64_t offset; /* otherwise they are this far above it */
} Save;

/* The lowest `bits` hold the value, and the register comes above them. */
static uint32_t with_fields(uint32_t code, unsigned reg, unsigned bits, int64_t value)
{
    return fits_unsigned(value, bits) ? code | reg << bits | (uint32_t)value : NO_CODE;
}

/* The codes for the registers that the convention preserves. */
static uint32_t short_save_code(const Save *save)
{
    static const uint32_t codes[2][2][2] = {
        {{SAVE_REG, SAVE_REG_X}, {SAVE_REGP, SAVE_REGP_X}},
        {{SAVE_FREG, SAVE_FREG_X}, {SAVE_FREGP, SAVE_FREGP_X}},
    };
    unsigned number = save->first.number;
    bool is_vector = save->first.file == AARCH64_VECTOR;
    bool is_pair = save->second.file != 0;
    unsigned lowest = is_vector ? FIRST_SAVED_VECTOR : FIRST_SAVED;
    int64_t units = save->offset / WORD - save->moves;
    if (save->first.size != WORD || save->offset % WORD || number < lowest ||
        (is_vector && number + is_pair > LAST_SAVED_VECTOR))
        return NO_CODE;
    if (is_pair && save->second.number != number + 1) {
        bool is_with_link = !is_vector && save->second.number == AARCH64_LR && number % 2;
        return is_with_link && !save->moves
                   ? with_fields(SAVE_LRPAIR, (number - lowest) / 2, 6, units)
                   : NO_CODE;
    }
    if (is_pair && number == AARCH64_FP)
        return with_fields(save->moves ? SAVE_FPLR_X : SAVE_FPLR, 0, 6, units);
    if (is_pair && number == FIRST_SAVED && save->moves && fits_unsigned(units + 1, 5))
        return with_fields(SAVE_R19R20_X, 0, 5, units + 1);
    return with_fields(codes[is_vector][is_pair][save->moves], number - lowest,
                       save->moves && !is_pair ? 5 : 6, units);
}

static uint32_t save_code(const Save *save)
{
    uint32_t code = short_save_code(save);
    bool is_pair = save->second.file != 0;
    int64_t unit = is_pair || save->moves || save->first.size > WORD ? STACK_UNIT : WORD;
    if (code != NO_CODE || save->offset % unit ||
        (is_pair && save->second.number != save->first.number + 1))
        return code;
    unsigned kind = save->first.file == AARCH64_VECTOR ? save->first.size / WORD : 0;
    code = SAVE_ANY | (unsigned)is_pair << 14 | (unsigned)save->moves << 13;
    return with_fields(code | (unsigned)save->first.number << 8, kind, 6,
                       save->offset / unit - save->moves);
}

static bool is_preserved(const Unwinder *unwinder, Register reg)
{
    return has_register(&unwinder->procedure->abi->target.preserved, reg) ||
           (reg.file == AARCH64_GENERAL && reg.number == AARCH64_LR);
}

/* In a prologue, the first store of a caller's value; in an epilogue, a load of one. */
static bool is_saving(const Unwinder *unwinder, const Spill *spill, bool is_epilogue)
{
    bool is_pointed = !is_epilogue && unwinder->has_pointer && same_register(spill->base, fp);
    if (spill->is_load != is_epilogue || spill->reg.size < WORD ||
        !(is_pointed || same_register(spill->base, sp)))
        return false;
    if (is_epilogue)
        return has_register(&unwinder->saved, spill->reg);
    return is_preserved(unwinder, spill->reg) && !has_register(&unwinder->saved, spill->reg) &&
           !has_register(&unwinder->written, spill->reg);
}

/* For a step that moves the stack pointer by `moved`, or saves or restores. NOP for any other. */
static uint32_t stack_code(Unwinder *unwinder, const CodeStep *step, bool is_epilogue,
                           int64_t moved)
{
    Save save = {.moves = moved != 0};
    size_t count = 0;
    EACH (Spill, spill, step->spills) {
        if (!is_saving(unwinder, spill, is_epilogue))
            continue;
        if (!count) {
            int64_t base =
                same_register(spill->base, fp) ? unwinder->depth - unwinder->pointer_depth : 0;
            save.offset = base + spill->offset + (is_epilogue ? 0 : moved);
        }
        *(count++ ? &save.second : &save.first) = spill->reg;
        add_register(&unwinder->saved, spill->reg);
    }
    if (!count)
        return moved ? allocation_code(moved) : NOP;
    if (count > 2 || (moved && save.offset))
        return NO_CODE;
    save.offset += moved;
    unwinder->needs_stack_pointer |= !is_epilogue && unwinder->has_pointer;
    return save_code(&save);
}

static bool refuse_step(const Unwinder *unwinder, const CodeStep *step, const char *part)
{
    return diagnose(unwinder->diagnostics, step->span,
                    CANNOT_UNWIND "%s has no code for this; it may move sp by a multiple of 16, "
                                  "and keep at the new sp or just above it a register or two "
                                  "consecutive ones",
                    part);
}

/* END if the step is past the prologue. */
static uint32_t prologue_code(Unwinder *unwinder, const CodeStep *step)
{
    const Adjustment *move = step_adjustment(step, sp, sp);
    const Adjustment *setting = step_adjustment(step, fp, sp);
    if (!step_falls_through(step) || step->effects.flow == FLOW_CALL ||
        (step_writes(step, sp) && (!move || move->addend >= 0)) ||
        (unwinder->has_pointer && step_writes(step, fp)))
        return END;
    if (load_word(step->bytes) == SIGN_RETURN)
        return PAC_SIGN_LR;
    if (setting && unwinder->use != POINTER_IGNORED && has_register(&unwinder->saved, fp)) {
        unwinder->has_pointer = true;
        unwinder->pointer_depth = unwinder->depth - setting->addend;
        return pointer_code(setting->addend);
    }
    /* With a frame pointer, room for locals needs no code. */
    bool had_pointer = unwinder->has_pointer;
    uint32_t code = stack_code(unwinder, step, false, move ? -move->addend : 0);
    if (code == NO_CODE && had_pointer && !step->spills.count)
        return END;
    unwinder->depth -= move ? move->addend : 0;
    step_add_writes(step, &unwinder->written);
    return code;
}

static bool read_prologue(Unwinder *unwinder)
{
    Arena *arena = unwinder->diagnostics->arena;
    size_t count = 0;
    EACH (CodeStep, step, unwinder->procedure->steps) {
        if (load_word(step->bytes) == SIGN_WITH_OTHER_KEY)
            return diagnose(unwinder->diagnostics, step->span,
                            CANNOT_UNWIND "it knows only key B; write 'pacibsp' and 'autibsp'");
        uint32_t code = prologue_code(unwinder, step);
        if (code == END)
            break;
        if (code == NO_CODE)
            return refuse_step(unwinder, step, "a prologue");
        PUSH(arena, &unwinder->prologue, code);
        count = code == NOP ? count : unwinder->prologue.count;
    }
    unwinder->prologue.count = count;
    uint32_t again = pointer_code(unwinder->depth - unwinder->pointer_depth);
    if (unwinder->use == POINTER_RESTATED && unwinder->needs_stack_pointer && again != NO_CODE &&
        count + 1 < unwinder->procedure->steps.count) {
        const CodeStep *next = &unwinder->procedure->steps.items[count];
        if (step_falls_through(next) && !step_writes(next, fp)) {
            PUSH(arena, &unwinder->prologue, again);
            unwinder->needs_stack_pointer = false;
        }
    }
    return true;
}

static uint32_t epilogue_code(Unwinder *unwinder, const CodeStep *step)
{
    const Adjustment *move = step_adjustment(step, sp, sp);
    const Adjustment *reset = step_adjustment(step, sp, fp);
    if (load_word(step->bytes) == AUTHENTICATE_RETURN)
        return PAC_SIGN_LR;
    if (reset)
        return pointer_code(-reset->addend);
    if (step->effects.flow == FLOW_CALL || (step_writes(step, sp) && (!move || move->addend < 0)))
        return NO_CODE;
    uint32_t code = stack_code(unwinder, step, true, move ? move->addend : 0);
    EACH (Spill, spill, step->spills)
        if (code == NOP && spill->is_load && has_register(&unwinder->saved, spill->reg))
            return NO_CODE;
    return code;
}

static void add_code(Arena *arena, Bytes *bytes, uint32_t code)
{
    for (unsigned left = code ? (bit_length(code) + 7) / 8 : 1; left--;)
        PUSH(arena, bytes, (uint8_t)(code >> 8 * left));
}

/* Codes that are there already are used again. */
static void add_epilogue(Unwinder *unwinder, UnwindScope scope)
{
    Arena *arena = unwinder->diagnostics->arena;
    Bytes codes = {0};
    for (size_t i = scope.first; i < scope.last; i++)
        add_code(arena, &codes, epilogue_code(unwinder, &unwinder->procedure->steps.items[i]));
    add_code(arena, &codes, END);
    size_t known = unwinder->codes.count;
    while (codes.items && scope.code_index + codes.count <= known &&
           scope.code_index < BIT(INDEX_BITS) &&
           memcmp(unwinder->codes.items + scope.code_index, codes.items, codes.count) != 0)
        scope.code_index++;
    if (scope.code_index + codes.count > known) {
        scope.code_index = known;
        APPEND(arena, &unwinder->codes, codes);
    }
    PUSH(arena, &unwinder->epilogues, scope);
}

/* An epilogue reaches back from an exit to where the frame is whole, and on over what restores. */
static size_t find_epilogue_start(Unwinder *unwinder, size_t exit, const bool *is_whole)
{
    const CodeStep *steps = unwinder->procedure->steps.items;
    size_t first = exit;
    while (first > unwinder->prologue.count && step_falls_through(&steps[first - 1])) {
        uint32_t code = epilogue_code(unwinder, &steps[first - 1]);
        if (code == NO_CODE || (code == NOP && is_whole[first]))
            break;
        first--;
    }
    return first;
}

static bool read_body(Unwinder *unwinder)
{
    const Procedure *procedure = unwinder->procedure;
    const CodeStep *steps = procedure->steps.items;
    Arena *arena = unwinder->diagnostics->arena;
    size_t start = unwinder->prologue.count;
    bool *is_whole = steps_anchored(arena, procedure, start, sp, unwinder->depth);
    bool *has_pointer = steps_anchored(arena, procedure, start, fp, unwinder->pointer_depth);
    for (size_t i = start; unwinder->has_pointer && i < procedure->steps.count; i++)
        is_whole[i] = has_pointer[i] && (is_whole[i] || !unwinder->needs_stack_pointer);
    bool *is_covered = NEW_ARRAY(arena, bool, procedure->steps.count);
    for (size_t i = start; start && i < procedure->steps.count; i++) {
        Flow flow = steps[i].effects.flow;
        if ((flow != FLOW_RETURN && flow != FLOW_JUMP) || !step_is_frameless(procedure, &steps[i]))
            continue;
        size_t first = find_epilogue_start(unwinder, i, is_whole);
        if (!is_whole[first] && first > start && is_whole[first - 1] &&
            step_falls_through(&steps[first - 1]))
            return refuse_step(unwinder, &steps[first - 1], "an epilogue");
        memset(is_covered + first, true, i + 1 - first);
        add_epilogue(unwinder, (UnwindScope){first, i, 0});
    }
    for (size_t i = start; i < procedure->steps.count; i++)
        if (!is_whole[i] && !is_covered[i] && steps[i].effects.flow != FLOW_STOP)
            return refuse_moved_anchor(procedure, i,
                                       unwinder->has_pointer && !has_pointer[i] ? fp : sp,
                                       unwinder->diagnostics);
    return check_late_saves(procedure, &unwinder->saved, unwinder->diagnostics);
}

static void add_word(Arena *arena, WindowsUnwind *unwind, uint64_t word)
{
    RESERVE(arena, &unwind->record, sizeof(uint32_t));
    store_word(unwind->record.items + unwind->record.count, (uint32_t)word);
    unwind->record.count += sizeof(uint32_t);
}

static bool write_record(Unwinder *unwinder, WindowsUnwind *unwind)
{
    Arena *arena = unwinder->diagnostics->arena;
    const CodeStep *steps = unwinder->procedure->steps.items;
    while (unwinder->codes.count % sizeof(uint32_t))
        add_code(arena, &unwinder->codes, NOP);
    uint64_t words = unwinder->codes.count / sizeof(uint32_t);
    uint64_t header = (unwind->length + AARCH64_INSTRUCTION_SIZE - 1) / AARCH64_INSTRUCTION_SIZE;
    uint64_t count = unwinder->epilogues.count;
    if (header >= BIT(LENGTH_BITS) || words > UINT8_MAX || count > UINT16_MAX)
        return diagnose(unwinder->diagnostics, steps->span,
                        CANNOT_UNWIND "it is over 1 MiB long, or its prologue and epilogues need "
                                      "over 1,020 bytes of codes");
    /* The only epilogue, if it ends the function, needs no word of its own. */
    const UnwindScope *only = unwinder->epilogues.items;
    if (count == 1 && steps[only->last].offset + AARCH64_INSTRUCTION_SIZE == unwind->length) {
        header |= BIT(SINGLE_EPILOGUE_BIT);
        count = only->code_index;
        unwinder->epilogues.count = 0;
    }
    if (count < BIT(COUNT_BITS) && words < BIT(COUNT_BITS)) {
        add_word(arena, unwind, header | count << EPILOGUES_SHIFT | words << CODE_WORDS_SHIFT);
    } else {
        add_word(arena, unwind, header);
        add_word(arena, unwind, count | words << 16);
    }
    EACH (UnwindScope, scope, unwinder->epilogues)
        add_word(arena, unwind,
                 steps[scope->first].offset / AARCH64_INSTRUCTION_SIZE | scope->code_index
                                                                             << EPILOGUES_SHIFT);
    APPEND(arena, &unwind->record, unwinder->codes);
    return true;
}

static bool describe(const Procedure *procedure, PointerUse use, WindowsUnwind *unwind,
                     Diagnostics *diagnostics)
{
    Unwinder unwinder = {procedure, diagnostics, .use = use};
    *unwind = (WindowsUnwind){.length = procedure->size};
    if (!read_prologue(&unwinder))
        return false;
    for (size_t i = unwinder.prologue.count; i--;)
        add_code(diagnostics->arena, &unwinder.codes, unwinder.prologue.items[i]);
    add_code(diagnostics->arena, &unwinder.codes, END);
    return read_body(&unwinder) && (!unwinder.prologue.count || write_record(&unwinder, unwind));
}

/* The complaint is that of the first way that was tried. */
bool aarch64_unwind_windows(const Procedure *procedure, WindowsUnwind *unwind,
                            Diagnostics *diagnostics)
{
    Diagnostics usual = {.arena = diagnostics->arena};
    Diagnostics others = usual;
    if (describe(procedure, POINTER_AS_SET, unwind, &usual) ||
        describe(procedure, POINTER_RESTATED, unwind, &others) ||
        describe(procedure, POINTER_IGNORED, unwind, &others))
        return true;
    APPEND(diagnostics->arena, &diagnostics->list, usual.list);
    return false;
}
