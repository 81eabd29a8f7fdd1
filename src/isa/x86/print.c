/* Prints an instruction that has a form, in either syntax, as GNU as and inlay both read it. */
#include "isa/blanks.h"
#include "isa/x86/forms.h"

typedef struct Printer {
    const Mode *mode;
    const Instruction *instruction;
    const Form *form;
    Buffer *text;
    bool is_att;
    Filling *filling; /* for a line of a template */
} Printer;

static void put(const Printer *printer, const char *string)
{
    buffer_add(printer->text, text_of(string));
}

static void put_register(const Printer *printer, Register reg)
{
    const char *name = table_register_name(&x86_table, reg);
    const Blank *blank = blank_at(printer->filling, reg.at);
    if (!has_bare_registers(printer->mode) && !(blank && blank->kind == CHOICE_REGISTER))
        put(printer, "%");
    if (!fill_register(printer->filling, reg, printer->text))
        put(printer, name ? name : "?");
}

static void put_value(const Printer *printer, const Operand *operand)
{
    expression_print(operand->value, operand->span, printer->text);
}

static void put_number(const Printer *printer, const Operand *operand)
{
    const char *prefix = printer->is_att ? "$" : operand->value.term ? "offset " : "";
    prefix = operand->kind == OPERAND_IMMEDIATE ? prefix : "";
    if (fill_number(printer->filling, operand, prefix, printer->text))
        return;
    put(printer, prefix);
    put_value(printer, operand);
}

static bool has_displacement(const Operand *operand)
{
    return operand->value.term || operand->value.constant || !operand->reg.file;
}

static void put_att_address(const Printer *printer, const Operand *operand)
{
    if (fill_address(printer->filling, operand, printer->text))
        return;
    if (!fill_number(printer->filling, operand, "", printer->text) && has_displacement(operand))
        put_value(printer, operand);
    if (!operand->reg.file && !operand->index.file)
        return;
    put(printer, "(");
    if (operand->reg.file)
        put_register(printer, operand->reg);
    if (operand->index.file) {
        put(printer, ",");
        put_register(printer, operand->index);
        put(printer, ",");
        if (!fill_scale(printer->filling, operand, printer->text))
            buffer_format(printer->text, "%u", operand->scale);
    }
    put(printer, ")");
}

static void put_intel_address(const Printer *printer, const Operand *operand)
{
    put(printer, "[");
    if (operand->reg.file)
        put_register(printer, operand->reg);
    if (operand->index.file) {
        put(printer, operand->reg.file ? "+" : "");
        put_register(printer, operand->index);
        if (operand->index.size != 2)
            buffer_format(printer->text, "*%u", operand->scale);
    }
    if (has_displacement(operand)) {
        bool has_sign = !operand->value.term && operand->value.constant < 0;
        put(printer, (operand->reg.file || operand->index.file) && !has_sign ? "+" : "");
        put_value(printer, operand);
    }
    put(printer, "]");
}

/* Intel's word for the size of a memory operand; NULL if it needs or has none. */
static const char *size_word(const Slot *slot, const Operand *operand)
{
    unsigned size = operand->detail & DETAIL_BROADCAST ? slot->element : named_size(slot);
    for (const SizeWord *word = x86_size_words; word->size; word++)
        if (word->size == size)
            return word->name;
    return NULL;
}

/* A descriptor table's register, or a pointer that may be far: Intel's words for these sizes leave
 * the size of the operation open. */
static bool is_sized_by_suffix(const Printer *printer)
{
    const Form *form = printer->form;
    if (has_destination_address(form))
        return form->traits & TRAIT_SIDE_EFFECT || needs_data_prefix(printer->mode, form);
    return x86_map(form) == X86_MAP_0F && x86_opcode(form) == 1 && x86_quiet(form);
}

static void put_memory(const Printer *printer, const Slot *slot, const Operand *operand)
{
    unsigned segment = operand->detail & DETAIL_SEGMENT;
    if (!printer->is_att && size_word(slot, operand) && !is_sized_by_suffix(printer))
        buffer_format(printer->text, "%s ptr ", size_word(slot, operand));
    /* Without a segment, GNU as does not always see that a bare number is an address. */
    if (!segment && !printer->is_att && !operand->reg.file && !operand->index.file &&
        slot->place != X86_PLACE_DI)
        segment = SEGMENT_DS + 1;
    if (segment) {
        put_register(printer, (Register){X86_SEGMENT, (uint8_t)(segment - 1), .size = 2});
        put(printer, ":");
    }
    (printer->is_att ? put_att_address : put_intel_address)(printer, operand);
    if (operand->detail & DETAIL_BROADCAST)
        buffer_format(printer->text, "{1to%u}", slot->size / slot->element);
}

static void put_operand(const Printer *printer, size_t position)
{
    const Instruction *instruction = printer->instruction;
    const Operand *operand = &instruction->operands[position];
    if (operand->kind == OPERAND_TARGET && operand->detail & DETAIL_DISTANCE) {
        put(printer, ".");
        number_print(operand->value.constant, "+", printer->text);
    } else if (operand->kind == OPERAND_TARGET || operand->kind == OPERAND_IMMEDIATE) {
        put_number(printer, operand);
    } else {
        put(printer, printer->is_att && has_destination_address(printer->form) ? "*" : "");
        if (operand->kind == OPERAND_REGISTER)
            put_register(printer, operand->reg);
        else
            put_memory(printer, &operand_slots(printer->form)[position], operand);
    }
    if (position || !instruction->predicate.file)
        return;
    put(printer, "{");
    put_register(printer, instruction->predicate);
    put(printer, instruction->modifiers & WITH_ZEROING ? "}{z}" : "}");
}

/* A rounding stands after the last vector register, in Intel's order. */
static size_t rounding_position(const Printer *printer)
{
    const Instruction *instruction = printer->instruction;
    size_t position = instruction->operand_count;
    while (position && instruction->operands[position - 1].reg.file != X86_VECTOR)
        position--;
    return position;
}

static void put_operands(const Printer *printer)
{
    Rounding rounding = rounding_of(printer->instruction);
    size_t count = printer->instruction->operand_count + (rounding != ROUNDING_NONE);
    size_t braces = rounding ? rounding_position(printer) : count;
    bool is_reversed = printer->is_att && !x86_unreversed(printer->form);
    for (size_t i = 0; i < count; i++) {
        size_t position = is_reversed ? count - 1 - i : i;
        put(printer, i ? ", " : " ");
        if (position == braces)
            buffer_format(printer->text, "{%s}", x86_rounding_names[rounding]);
        else
            put_operand(printer, position - (position > braces));
    }
}

static const char *repeat_name(const Printer *printer)
{
    uint32_t modifiers = printer->instruction->modifiers;
    if (!(modifiers & WITH_HINT))
        return modifiers & WITH_REP ? "rep " : "repne ";
    return modifiers & WITH_REP ? "xrelease " : printer->form->flow ? "bnd " : "xacquire ";
}

static void put_rex_bits(const Printer *printer)
{
    uint32_t modifiers = printer->instruction->modifiers;
    put(printer, modifiers & REX_BITS ? "." : "");
    for (unsigned bit = 4; bit--;)
        if (modifiers >> bit & 1)
            buffer_add_char(printer->text, "bxrw"[bit]);
}

static void put_prefixes(const Printer *printer)
{
    uint32_t modifiers = printer->instruction->modifiers;
    uint32_t wishes = modifiers & ~WITH_PREFIXES;
    for (const PseudoPrefix *prefix = x86_pseudo_prefixes; prefix->name; prefix++) {
        if (wishes & prefix->modifiers)
            buffer_format(printer->text, "{%s} ",
                          prefix->modifiers == WANTS_DISP32 && printer->mode->address_size == 2
                              ? "disp16"
                              : prefix->name);
        wishes &= ~prefix->modifiers;
    }
    unsigned segment = segment_prefix_of(printer->instruction);
    if (segment)
        buffer_format(printer->text, "%cs ", "ecsdfg"[segment - 1]);
    if (modifiers & WITH_ADDRESS_SIZE)
        buffer_format(printer->text, "addr%u ", 8 * address_size_with(printer->mode, true));
    if (modifiers & WITH_DATA_SIZE)
        put(printer, printer->mode->address_size == 2 ? "data32 " : "data16 ");
    if (modifiers & (WITH_REP | WITH_REPNE))
        put(printer, repeat_name(printer));
    if (modifiers & WITH_LOCK)
        put(printer, "lock ");
    if (modifiers & WITH_REX) {
        put(printer, "rex");
        put_rex_bits(printer);
        put(printer, " ");
    }
}

/* Whether the operands, as they are printed, leave the size open. */
static bool needs_suffix(const Printer *printer)
{
    const Form *form = printer->form;
    if (!x86_suffix(form) || !form->has_rival ||
        (x86_quiet(form) && has_default_size(printer->mode, form)))
        return false;
    if (x86_quiet(form) && x86_w(form))
        return true;
    for (size_t i = 0; i < form->operand_count; i++) {
        const Operand *operand = &printer->instruction->operands[i];
        if (operand_slots(form)[i].takes_memory)
            return operand->kind == OPERAND_MEMORY && !(operand->detail & DETAIL_BROADCAST) &&
                   (printer->is_att || is_sized_by_suffix(printer));
    }
    return true;
}

/* The name under which AT&T syntax knows an x87 subtraction or division; see parse.c. */
static unsigned att_mnemonic(const Instruction *instruction)
{
    const Spelling *spelling = &x86_table.spellings[instruction->mnemonic];
    bool is_reversed =
        x86_when(spelling) == X86_WHEN_REVERSED && x86_is_reversed_in_att(instruction);
    return is_reversed ? spelling->mnemonic : instruction->mnemonic;
}

/* AT&T names both sizes of an extension, but for those that a blank's register may change. */
static void put_extension(const Printer *printer)
{
    const Operand *operands = printer->instruction->operands;
    const Form *form = printer->form;
    bool is_open = blank_at(printer->filling, operands[0].reg.at) &&
                   operands[0].reg.size > operand_slots(form)[1].size;
    put(printer, form->mnemonic == X86_MNEMONIC_MOVZX ? "movz" : "movs");
    if (operands[1].kind == OPERAND_REGISTER &&
        (is_open || blank_at(printer->filling, operands[1].reg.at))) {
        put(printer, "x");
        return;
    }
    buffer_add_char(printer->text,
                    x86_suffix_letters[X86_SUFFIX_B + bit_length(operand_slots(form)[1].size) - 1]);
    if (!is_open)
        buffer_add_char(printer->text, x86_suffix_letters[x86_suffix(form)]);
}

/* NULL, or AT&T's name for an instruction that LLVM does not know by Intel's. */
static const char *portable_name(const Printer *printer)
{
    const Form *form = printer->form;
    if (form->mnemonic == X86_MNEMONIC_MOVSXD && x86_w(form) == X86_W_1)
        return "movslq";
    return form->mnemonic == X86_MNEMONIC_RETF ? "lret" : NULL;
}

static void put_mnemonic(const Printer *printer)
{
    const Form *form = printer->form;
    char suffix = x86_suffix_letters[x86_suffix(form)];
    if (printer->is_att &&
        (form->mnemonic == X86_MNEMONIC_MOVZX || form->mnemonic == X86_MNEMONIC_MOVSX)) {
        put_extension(printer);
        return;
    }
    const char *name = printer->filling ? portable_name(printer) : NULL;
    unsigned mnemonic = printer->is_att ? att_mnemonic(printer->instruction) : form->mnemonic;
    put(printer, name ? name : table_mnemonic(&x86_table, mnemonic));
    if (form->mnemonic == X86_MNEMONIC_REX)
        put_rex_bits(printer);
    if (needs_suffix(printer))
        buffer_add_char(printer->text, suffix == 'l' && !printer->is_att ? 'd' : suffix);
}

static void print(const Mode *mode, const Instruction *instruction, Filling *filling, Buffer *text)
{
    Printer printer = {mode,   instruction, instruction->form, text, mode->syntax == X86_ATT,
                       filling};
    put_prefixes(&printer);
    put_mnemonic(&printer);
    put_operands(&printer);
}

void x86_print(const Mode *mode, const Instruction *instruction, Buffer *text)
{
    print(mode, instruction, NULL, text);
}

/* Leaves out what changes nothing, where the two assemblers treat it differently. False for what
 * LLVM silently misreads: the address of xlat, and a 16-bit one under EVEX. */
static bool make_portable(const Mode *mode, Instruction *instruction, Diagnostics *diagnostics)
{
    instruction->modifiers &= ~(uint32_t)(WANTS_LOAD | WANTS_STORE);
    for (size_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_MEMORY)
            continue;
        if ((operand->detail & DETAIL_SEGMENT) == default_segment(operand) + 1)
            operand->detail &= (uint16_t)~DETAIL_SEGMENT;
        if (instruction->mnemonic == X86_MNEMONIC_XLAT
                ? operand->detail || operand->reg.size != mode->address_size
                : x86_space(instruction->form) == X86_SPACE_EVEX && operand->reg.size == 2)
            return diagnose(diagnostics, operand->span, "Clang's assembler misreads this address");
    }
    return true;
}

bool x86_reprint(const Sources *sources, const Mode *mode, const Instruction *instruction,
                 const Blank *blanks, size_t blank_count, Buffer *text, Diagnostics *diagnostics)
{
    static const char keywords[] = "byte word dword fword qword mmword tbyte oword xmmword ymmword "
                                   "zmmword ptr bcst offset far near short";
    Filling filling = {&x86_isa, sources, blanks, blank_count, .keywords = keywords};
    Mode att = {mode->features, mode->address_size, .syntax = X86_ATT};
    Buffer printed = {.arena = text->arena};
    Instruction portable = instruction_copy(instruction);
    if (!make_portable(mode, &portable, diagnostics))
        return false;
    print(&att, &portable, &filling, &printed);
    return filling_finish(&filling, buffer_text(&printed), text, diagnostics);
}

/* LLVM does not guess an operand's size. */
Respelled x86_respell(Arena *arena, const Mode *mode, const Instruction *instruction, Text written,
                      bool is_guessed)
{
    if (!is_guessed || mode->syntax != X86_ATT)
        return (Respelled){0};
    Buffer text = {.arena = arena};
    put_mnemonic(&(Printer){mode, instruction, instruction->form, &text, true, NULL});
    Text sized = buffer_text(&text);
    return (Respelled){.mnemonic = text_equal(sized, written) ? NULL : sized.start};
}
