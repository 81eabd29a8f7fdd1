/* Chooses an instruction's form. Each operand is sorted into classes, a bit each, and the first
 * form that accepts one class of every operand wins. The rest of this file is the cases in which
 * GNU as takes a later form, and the explanation when there is none. */
#include "isa/x86/forms.h"

typedef struct Match {
    const Mode *mode;
    const Instruction *instruction;
    uint64_t classes[MAX_OPERANDS];
    const Operand *memory;
    const Form *end; /* of the mnemonic's forms */
    bool needs_evex;
} Match;

/* Why a form that takes the operands is not the one; the later, the nearer it came. */
typedef enum Objection {
    OBJECTION_NONE,
    OBJECTION_OPERANDS,
    OBJECTION_SUFFIX,
    OBJECTION_MODE,
    OBJECTION_ENCODING,
    OBJECTION_BROADCAST,
    OBJECTION_ROUNDING,
    OBJECTION_MASK,
    OBJECTION_FEATURE,
} Objection;

bool x86_register_exists(const Mode *mode, Register reg)
{
    bool is_long = is_long_mode(mode);
    if (reg.file == X86_GENERAL && is_long && !reg.offset)
        return reg.number <= X86_R15;
    if (reg.file == X86_GENERAL && reg.size == 1 && (reg.offset || !is_long))
        return reg.number < 4;
    if (!is_long && (reg.number >= 8 || (reg.file == X86_GENERAL && reg.size == 8) ||
                     reg.file == X86_IP || reg.file == X86_TILE))
        return false;
    return reg.number < x86_isa.files[reg.file].count;
}

static uint64_t general_classes(Register reg)
{
    static const uint64_t by_size[] = {
        [1] = CLASS(R8), [2] = CLASS(R16), [4] = CLASS(R32), [8] = CLASS(R64)};
    static const uint64_t fixed[][16] = {
        [X86_AX] = {[1] = CLASS(AL), [2] = CLASS(AX), [4] = CLASS(EAX), [8] = CLASS(RAX)},
        [X86_CX] = {[1] = CLASS(CL), [4] = CLASS(ECX), [8] = CLASS(RCX)},
        [X86_DX] = {[2] = CLASS(DX), [4] = CLASS(EDX), [8] = CLASS(RDX)},
        [X86_BX] = {[4] = CLASS(EBX)},
        [X86_R15] = {0},
    };
    return by_size[reg.size] | (reg.offset ? 0 : fixed[reg.number][reg.size]);
}

static uint64_t register_classes(Register reg)
{
    static const uint64_t by_file[X86_FILE_COUNT] = {
        [X86_MASK] = CLASS(K),   [X86_MMX] = CLASS(MM),    [X86_CONTROL] = CLASS(CR),
        [X86_DEBUG] = CLASS(DR), [X86_BOUND] = CLASS(BND), [X86_TILE] = CLASS(TMM),
    };
    if (reg.file == X86_GENERAL)
        return general_classes(reg);
    if (reg.file == X86_VECTOR)
        return BIT(X86_CLASS_XMM + reg.size / 32) |
               (reg.size == 16 && !reg.number ? CLASS(XMM0) : 0);
    if (reg.file == X86_X87)
        return CLASS(STI) | (reg.number ? 0 : CLASS(ST));
    if (reg.file == X86_SEGMENT)
        return CLASS(SREG) | BIT(X86_CLASS_ES + reg.number);
    return by_file[reg.file];
}

/* A value counts as negative when that is what it comes to at the operand's size. */
static uint64_t immediate_classes(const Mode *mode, Expression expression)
{
    if (expression.term)
        return CLASS(IMM) | CLASS(IMM8) | CLASS(IMM16) | CLASS(SIMM32);
    int64_t value = expression.constant;
    if (!is_long_mode(mode) && (fits_unsigned(value, 32) || !fits_signed(value, 32)))
        value = sign_extend((uint64_t)value, 32);
    int64_t as_word = fits_unsigned(value, 16) ? sign_extend((uint64_t)value, 16) : value;
    int64_t as_double = fits_unsigned(value, 32) ? sign_extend((uint64_t)value, 32) : value;
    uint64_t classes = CLASS(IMM);
    classes |= (uint64_t)fits_unsigned(value, 4) << X86_CLASS_IMM4;
    classes |= (uint64_t)(value >= INT8_MIN && value <= UINT8_MAX) << X86_CLASS_IMM8;
    classes |= (uint64_t)(value >= INT16_MIN && value <= UINT16_MAX) << X86_CLASS_IMM16;
    classes |= (uint64_t)(fits_signed(as_word, 8) || fits_signed(as_double, 8)) << X86_CLASS_SIMM8W;
    classes |= (uint64_t)fits_signed(as_double, 8) << X86_CLASS_SIMM8D;
    classes |= (uint64_t)fits_signed(value, 8) << X86_CLASS_SIMM8Q;
    classes |= (uint64_t)fits_signed(value, 32) << X86_CLASS_SIMM32;
    return classes | (uint64_t)(value == 1) << X86_CLASS_ONE |
           (uint64_t)(value == 3) << X86_CLASS_THREE;
}

static uint64_t memory_classes(const Match *match, const Operand *operand)
{
    static const uint8_t by_size[] = {
        [1] = X86_CLASS_M8,    [2] = X86_CLASS_M16,   [4] = X86_CLASS_M32,
        [6] = X86_CLASS_M48,   [8] = X86_CLASS_M64,   [10] = X86_CLASS_M80,
        [16] = X86_CLASS_M128, [32] = X86_CLASS_M256, [64] = X86_CLASS_M512};
    unsigned size = operand->size;
    uint64_t broadcasts = CLASS(B16) | CLASS(B32) | CLASS(B64);
    if (operand->detail & DETAIL_BROADCAST)
        return size == 2 || size == 4 || size == 8 ? BIT(X86_CLASS_B16 + size / 4)
                                                   : (size ? 0 : broadcasts);
    if (operand->index.file == X86_VECTOR)
        return BIT(X86_CLASS_VMX + operand->index.size / 32);
    uint64_t classes = size ? BIT(by_size[size]) : MEMORY_CLASSES;
    if (operand->reg.file || operand->index.file)
        return classes;
    bool is_far_off = !operand->value.term && !fits_signed(operand->value.constant, 32);
    bool is_narrow =
        !is_long_mode(match->mode) || match->instruction->modifiers & WITH_ADDRESS_SIZE;
    return classes | (is_far_off || is_narrow ? CLASS(MOFFS) : 0);
}

/* A number is an absolute address, which may be anywhere. */
static uint64_t target_classes(const Instruction *instruction, const Operand *operand)
{
    bool may_be_near = operand->detail & DETAIL_DISTANCE
                           ? fits_signed(operand->value.constant - 2, 8)
                           : operand->value.term && !instruction->reach;
    return CLASS(TARGET) |
           (may_be_near && !(instruction->modifiers & WANTS_DISP32) ? CLASS(SHORT) : 0);
}

static bool refuse_register(const Mode *mode, Register reg, Span span, Diagnostics *diagnostics)
{
    const char *name = table_register_name(&x86_table, reg);
    if (!diagnostics)
        return false;
    if (!name)
        return diagnose(diagnostics, span, "this register has no such part");
    return diagnose(diagnostics, span, "there is no register '%s' in %u-bit mode", name,
                    8 * mode->address_size);
}

static bool classify(Match *match, Diagnostics *diagnostics)
{
    const Instruction *instruction = match->instruction;
    const Mode *mode = match->mode;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->reg.file && !x86_register_exists(mode, operand->reg))
            return refuse_register(mode, operand->reg, operand->span, diagnostics);
        if (operand->kind == OPERAND_REGISTER) {
            match->classes[i] = register_classes(operand->reg);
            match->needs_evex |= operand->reg.number >= 16;
        } else if (operand->kind == OPERAND_MEMORY) {
            if (operand->index.file && !x86_register_exists(mode, operand->index))
                return refuse_register(mode, operand->index, operand->span, diagnostics);
            match->classes[i] = memory_classes(match, operand);
            match->needs_evex |= operand->index.number >= 16;
            match->memory = operand;
        } else {
            match->classes[i] = operand->kind == OPERAND_TARGET
                                    ? target_classes(instruction, operand)
                                    : immediate_classes(mode, operand->value);
        }
    }
    return true;
}

static inline bool takes_operands(const Match *match, const Form *form)
{
    size_t count = match->instruction->operand_count;
    return takes_classes(&x86_table, form, count, match->classes);
}

static const Slot *memory_slot(const Match *match, const Form *form)
{
    return &operand_slots(form)[match->memory - match->instruction->operands];
}

static bool takes_mask(const Match *match, const Form *form)
{
    const Instruction *instruction = match->instruction;
    unsigned masking = x86_masking(form);
    if (!instruction->predicate.file)
        return masking != X86_MASKING_CONSUME && !(instruction->modifiers & WITH_ZEROING);
    bool can_zero = (masking == X86_MASKING_EITHER || masking == X86_MASKING_SELECT) &&
                    match->memory != instruction->operands;
    return masking && (can_zero || !(instruction->modifiers & WITH_ZEROING));
}

static Objection object_to_evex(const Match *match, const Form *form)
{
    Rounding rounding = rounding_of(match->instruction);
    unsigned copies = match->memory ? match->memory->detail >> DETAIL_COPIES_SHIFT : 0;
    if (match->instruction->modifiers & (WANTS_VEX | WANTS_VEX3))
        return OBJECTION_ENCODING;
    if (copies && copies * memory_slot(match, form)->element != memory_slot(match, form)->size)
        return OBJECTION_BROADCAST;
    unsigned wanted = rounding == ROUNDING_QUIET ? X86_ROUNDING_SAE : X86_ROUNDING_ER;
    if (rounding && (match->memory || rounding_allowed(form) != wanted))
        return OBJECTION_ROUNDING;
    return takes_mask(match, form) ? OBJECTION_NONE : OBJECTION_MASK;
}

/* What classes cannot say. */
static inline bool is_exception(const Match *match, const Form *form)
{
    const Operand *operands = match->instruction->operands;
    /* In 64-bit mode 90 does not clear the top of rax, as `xchg eax, eax` must. */
    if (form->mnemonic == X86_MNEMONIC_XCHG)
        return x86_opcode(form) == OPCODE_NOP && is_long_mode(match->mode) &&
               match->classes[0] & match->classes[1] & CLASS(EAX);
    return (form->leading_classes[0] == CLASS(MOFFS) || form->leading_classes[1] == CLASS(MOFFS)) &&
           match->memory && match->memory->size &&
           match->memory->size != operands[match->memory == operands].reg.size;
}

static inline Objection object_to(const Match *match, const Form *form)
{
    const Instruction *instruction = match->instruction;
    unsigned suffix = suffix_of(instruction);
    if (suffix && suffix != x86_suffix(form))
        return OBJECTION_SUFFIX;
    if (!form_exists_in(match->mode, form))
        return OBJECTION_MODE;
    if (x86_space(form) == X86_SPACE_EVEX) {
        Objection objection = object_to_evex(match, form);
        if (objection)
            return objection;
    } else if (match->needs_evex || (instruction->modifiers & (WANTS_VEX | WANTS_VEX3) &&
                                     x86_space(form) == X86_SPACE_LEGACY)) {
        return OBJECTION_ENCODING;
    } else if (is_exception(match, form)) {
        return OBJECTION_OPERANDS;
    }
    return missing_feature(form, &match->mode->features) ? OBJECTION_FEATURE : OBJECTION_NONE;
}

static inline const Form *next_match(const Match *match, const Form *form)
{
    for (; form < match->end; form++)
        if (takes_operands(match, form) && !object_to(match, form))
            return form;
    return NULL;
}

static const char *list_forms(const Match *match, Arena *arena)
{
    FormList list = {.text.arena = arena};
    for (const Form *form = first_form(match->instruction->mnemonic); form < match->end; form++)
        if (form_exists_in(match->mode, form))
            form_list_add(&list, &x86_table, form,
                          match->mode->syntax == X86_ATT && !x86_unreversed(form));
    return buffer_text(&list.text).start;
}

/* Whether a number is all that keeps the operands from some form. The widest has the range. */
static bool explain_range(const Match *match, size_t position, Diagnostics *diagnostics)
{
    static const struct {
        uint64_t class;
        const char *range;
    } ranges[] = {
        {CLASS(SIMM32), "-0x80000000 to 0x7fffffff"},
        {CLASS(IMM16), "-32768 to 65535"},
        {CLASS(IMM8), "-128 to 255"},
        {CLASS(IMM4), "0 to 15"},
    };
    const Instruction *instruction = match->instruction;
    const Operand *operand = &instruction->operands[position];
    Match other = *match;
    for (size_t i = 0;
         i < COUNT_OF(ranges) && operand->kind == OPERAND_IMMEDIATE && !operand->value.term; i++) {
        other.classes[position] = ranges[i].class;
        if (next_match(&other, first_form(instruction->mnemonic)))
            return !diagnose(diagnostics, operand->span,
                             "this operand of '%s' is out of range: it can be from %s",
                             mnemonic_name(instruction), ranges[i].range);
    }
    return false;
}

static void explain(const Match *match, Diagnostics *diagnostics)
{
    static const char *const reasons[] = {
        [OBJECTION_SUFFIX] = "has a suffix that disagrees with its operands",
        [OBJECTION_ENCODING] =
            "has no encoding of the kind that its registers, mask or prefix need",
        [OBJECTION_BROADCAST] = "cannot broadcast to that many elements",
        [OBJECTION_ROUNDING] = "cannot take that rounding with these operands",
        [OBJECTION_MASK] = "cannot be masked in this way",
    };
    const Instruction *instruction = match->instruction;
    const char *name = mnemonic_name(instruction);
    for (size_t i = 0; i < instruction->operand_count; i++)
        if (explain_range(match, i, diagnostics))
            return;
    Objection nearest = OBJECTION_OPERANDS;
    unsigned feature = 0;
    for (const Form *form = first_form(instruction->mnemonic); form < match->end; form++) {
        Objection objection = takes_operands(match, form) ? object_to(match, form) : nearest;
        if (objection > nearest) {
            nearest = objection;
            feature = missing_feature(form, &match->mode->features);
        }
    }
    const char *forms = list_forms(match, diagnostics->arena);
    if (nearest == OBJECTION_FEATURE)
        diagnose(diagnostics, instruction->span, "'%s' needs the %s extension", name,
                 x86_table.text + x86_table.features[feature]);
    else if (nearest == OBJECTION_MODE || !*forms)
        diagnose(diagnostics, instruction->span, "%s'%s' does not exist in %u-bit mode",
                 *forms ? "this form of " : "", name, 8 * match->mode->address_size);
    else if (nearest == OBJECTION_OPERANDS)
        diagnose(diagnostics, instruction->span, "'%s' does not take these operands; it takes %s",
                 name, forms);
    else
        diagnose(diagnostics, instruction->span, "'%s' %s", name, reasons[nearest]);
}

/* Whether the operand that could have had several sizes says which it has. */
static bool has_evident_size(const Match *match, const Form *form)
{
    if (match->memory)
        return match->memory->size && !(match->memory->detail & DETAIL_BROADCAST);
    const Slot *slots = operand_slots(form);
    for (size_t i = 0; i < form->operand_count; i++)
        if (slots[i].takes_memory)
            return true;
    return !x86_suffix(form);
}

/* With nothing to give a size, GNU as takes the one that needs no prefix, if it will guess. */
static const Form *guess_size(const Match *match, const Form *first, Diagnostics *diagnostics)
{
    const Form *guess = has_default_size(match->mode, first) ? first : NULL;
    if (guess && x86_quiet(guess))
        return guess;
    bool is_ambiguous = false;
    for (const Form *form = first; (form = next_match(match, form + 1));) {
        is_ambiguous |=
            x86_suffix(form) != x86_suffix(first) ||
            (match->memory && memory_slot(match, form)->size && memory_slot(match, first)->size &&
             memory_slot(match, form)->size != memory_slot(match, first)->size);
        guess = !guess && has_default_size(match->mode, form) ? form : guess;
    }
    if (!guess && x86_quiet(first)) {
        if (diagnostics)
            diagnose(diagnostics, match->instruction->span,
                     "'%s' does not take this operand at its usual size",
                     mnemonic_name(match->instruction));
        return NULL;
    }
    guess = guess && is_ambiguous ? guess : first;
    bool is_att = match->mode->syntax == X86_ATT;
    if (!is_ambiguous || x86_quiet(guess) || (is_att && x86_assumed(guess)))
        return guess;
    bool will_guess = is_att && x86_suffix(guess) < X86_SUFFIX_X;
    if (diagnostics)
        diagnose_as(diagnostics, will_guess ? DIAGNOSTIC_DOUBTFUL : DIAGNOSTIC_INVALID,
                    match->instruction->span, "nothing gives the operand size of '%s'; add %s",
                    mnemonic_name(match->instruction),
                    is_att ? "a suffix" : "one, such as 'dword ptr'");
    return will_guess ? guess : NULL;
}

static bool is_in_modrm(const Form *form)
{
    unsigned first = operand_slots(form)->place;
    unsigned last = operand_slots(form)[form->operand_count - 1].place;
    return (first == X86_PLACE_REG && last == X86_PLACE_RM) ||
           (first == X86_PLACE_RM && last == X86_PLACE_REG);
}

/* A move between registers has two forms. The second is taken when it is asked for, or when it
 * moves a high register to the one field that a two-byte VEX prefix can extend. */
static const Form *choose_direction(const Match *match, const Form *first)
{
    const Instruction *instruction = match->instruction;
    const Operand *last = &instruction->operands[first->operand_count - 1];
    bool wants_store = instruction->modifiers & WANTS_STORE;
    if (!(instruction->modifiers & (WANTS_LOAD | WANTS_STORE))) {
        wants_store = first->operation == X86_OPERATION_COPY && last->reg.number >= 8 &&
                      instruction->operands[0].reg.number < 8 && !match->memory &&
                      !(instruction->modifiers & WANTS_VEX3);
        if (!wants_store)
            return first;
    }
    for (const Form *form = first; form && is_in_modrm(first); form = next_match(match, form + 1)) {
        unsigned place = operand_slots(form)->place;
        if (x86_space(form) == x86_space(first) &&
            place == (wants_store ? X86_PLACE_RM : X86_PLACE_REG))
            return form;
    }
    return first;
}

const Form *x86_match(const Mode *mode, const Instruction *instruction, Diagnostics *diagnostics)
{
    const Form *forms = first_form(instruction->mnemonic);
    Match match;
    match.mode = mode;
    match.instruction = instruction;
    match.memory = NULL;
    memset(match.classes, 0xff, sizeof match.classes);
    match.end = forms + x86_table.mnemonics[instruction->mnemonic].form_count;
    match.needs_evex = instruction->predicate.file || rounding_of(instruction) ||
                       instruction->modifiers & (WANTS_EVEX | WITH_ZEROING);
    if (!classify(&match, diagnostics))
        return NULL;
    const Form *form = next_match(&match, forms);
    if (!form) {
        if (diagnostics && diagnostics->is_wordless)
            diagnose(diagnostics, instruction->span, "no form suits");
        else if (diagnostics)
            explain(&match, diagnostics);
        return NULL;
    }
    if (form->has_rival && !suffix_of(instruction) && !has_evident_size(&match, form))
        return guess_size(&match, form, diagnostics);
    bool may_turn =
        x86_space(form) == X86_SPACE_VEX || instruction->modifiers & (WANTS_LOAD | WANTS_STORE);
    return may_turn && form->operand_count > 1 ? choose_direction(&match, form) : form;
}

bool x86_insist_on(const Mode *mode, const Form *form, Instruction *instruction)
{
    static const uint32_t wishes[] = {
        0, WANTS_EVEX, WANTS_VEX, WANTS_DISP32, WANTS_LOAD, WANTS_STORE, WANTS_EVEX | WANTS_STORE,
    };
    uint32_t plain = instruction->modifiers | x86_suffix(form) << SUFFIX_SHIFT;
    instruction->form = form;
    instruction->mnemonic = form->mnemonic;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        instruction->modifiers = plain | wishes[i];
        if (x86_match(mode, instruction, NULL) == form)
            return true;
    }
    instruction->modifiers = plain;
    return false;
}
