/* The assembler's main loop. It splits text into statements, tells a label from an equate, a
 * directive, a macro call and an instruction, and after a mistake goes on with the next statement.
 * This is the hot path: an instruction is found in the memo, or parsed and encoded on the stack,
 * and of most only the bytes are kept. */
#include "assemble/directives.h"

enum {
    STRETCH_SIZE = 256 * 1024 /* for AssemblyOptions.has_read */
};

Span statement_span(const Assembler *assembler)
{
    return scanner_span_from(&assembler->scanner, assembler->statement);
}

bool refuse(Assembler *assembler, Span span, const char *what, long limit)
{
    if (!assembler->has_stopped)
        diagnose_as(assembler->diagnostics, DIAGNOSTIC_UNSUPPORTED, span, "%s (the limit is %ld)",
                    what, limit);
    assembler->has_stopped = true;
    return false;
}

DiagnosticKind unmatched_kind(const Assembler *assembler)
{
    return assembler->options->is_fragment ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_INVALID;
}

/* For a fault after which the rest of the text means nothing. */
static bool stop_at(Assembler *assembler, Text token, const char *message)
{
    assembler->has_stopped = true;
    return diagnose(assembler->diagnostics, scanner_span_of(&assembler->scanner, token), "%s",
                    message);
}

/* On every target, a statement that starts with `#` or `/` is a comment. */
static bool starts_no_statement(const Scanner *scanner)
{
    return scanner_at_statement_end(scanner) || *scanner->at == '#' || *scanner->at == '/';
}

bool next_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    while (scanner->at < assembler->end) {
        const char *at = scanner->at;
        if (*at == '\n' || *at == ';')
            scanner_advance_to(scanner, at + 1);
        else if (character_is(*at, CHARACTER_NAME) || !starts_no_statement(scanner))
            return true;
        else if (!*at)
            return stop_at(assembler, (Text){at, 1},
                           "this is not assembler text: it has a NUL byte");
        else if (at[0] == '/' && at[1] == '*')
            return stop_at(assembler, (Text){at, 2}, "this comment is never closed");
        else
            scanner->at += strcspn(at, "\n");
    }
    return false;
}

/* As in GNU as, an instruction that follows an alignment is left where that put it. */
static inline void align_instruction(Assembler *assembler)
{
    const Isa *isa = assembler->isa;
    if (isa->aligns_instructions && current_position(assembler).offset & (isa->word_size - 1U) &&
        assembler->section.current->section.is_code)
        align_to_word(assembler);
}

static ALWAYS_INLINE bool read_and_emit(Assembler *assembler, Text name, Encoding *encoding)
{
    Mode mode = assembler->mode;
    Instruction instruction;
    if (!assembler->isa->parse(&assembler->scanner, &assembler->mode, name, &instruction) ||
        !assembler->isa->encode(&mode, &instruction, encoding, assembler->diagnostics))
        return false;
    align_instruction(assembler);
    if (encoding->fixup_count || assembler->options->keeps_items ||
        encoding->size > MAX_INSTRUCTION_SIZE)
        record_instruction(assembler, &mode, &instruction, encoding);
    else
        emit_encoded(assembler, encoding->bytes, encoding->size);
    return true;
}

static OUT_OF_LINE bool read_instruction(Assembler *assembler, Text name)
{
    Encoding encoding;
    return read_and_emit(assembler, name, &encoding);
}

/* The same, and stores the line if the memo was searched for it. */
static ALWAYS_INLINE bool read_and_remember(Assembler *assembler, Text name,
                                            const MemoSearch *search)
{
    const Scanner *scanner = &assembler->scanner;
    /* Both only rise, and a line that raises either may not mean the same again. */
    size_t events = assembler->assembly->symbols.mentions + assembler->diagnostics->list.count;
    Encoding encoding;
    if (!read_and_emit(assembler, name, &encoding))
        return false;
    if (memo_wants(search, scanner->at) && !encoding.fixup_count &&
        assembler->assembly->symbols.mentions + assembler->diagnostics->list.count == events &&
        memo_stamp(&assembler->memo, &assembler->mode) == search->stamp)
        memo_store(search, &encoding);
    return true;
}

bool read_instruction_directive(Assembler *assembler, Text name)
{
    while (read_instruction(assembler, name))
        if (!scanner_take(&assembler->scanner, ','))
            return true;
    return false;
}

static ALWAYS_INLINE bool recall_instruction(Assembler *assembler, MemoSearch *search)
{
    Scanner *scanner = &assembler->scanner;
    if (!memo_is_awake(&assembler->memo) ||
        !memo_search(&assembler->memo, &assembler->mode, text_between(scanner->at, assembler->end),
                     search))
        return false;
    align_instruction(assembler);
    emit_encoded(assembler, search->entry, search->entry->size);
    scanner->at += search->line.length - 1;
    return true;
}

/* A label ends its statement, as another may follow it directly. */
typedef enum StatementOutcome {
    OUTCOME_FAILED,
    OUTCOME_READ,
    OUTCOME_LABEL,
} StatementOutcome;

static StatementOutcome outcome_of(bool is_read)
{
    return is_read ? OUTCOME_READ : OUTCOME_FAILED;
}

/* The name has been taken. */
static OUT_OF_LINE StatementOutcome read_definition(Assembler *assembler, Text name,
                                                    bool is_numeric)
{
    Scanner *scanner = &assembler->scanner;
    Span span = statement_span(assembler);
    if (!is_numeric && scanner_take(scanner, '=')) {
        Equate equate = scanner_take(scanner, '=') ? EQUATE_FORMULA : EQUATE_VARIABLE;
        return outcome_of(define_equate(assembler, name, span, equate));
    }
    if (!scanner_take(scanner, ':'))
        return outcome_of(scanner_expected(scanner, "':' after a label"));
    define_label(assembler, name, is_numeric, span);
    return OUTCOME_LABEL;
}

static OUT_OF_LINE StatementOutcome read_unnamed_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text name = {scanner->at, 0};
    if (*scanner->at == '"')
        return take_symbol_name(assembler, &name) ? read_definition(assembler, name, false)
                                                  : OUTCOME_FAILED;
    while (character_is(name.start[name.length], CHARACTER_DIGIT))
        name.length++;
    if (!name.length)
        return outcome_of(read_instruction(assembler, name));
    scanner_advance_to(scanner, name.start + name.length);
    return read_definition(assembler, name, true);
}

static ALWAYS_INLINE StatementOutcome read_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    assembler->statement = scanner->at;
    MemoSearch search = {0};
    if (*scanner->at != '.' && recall_instruction(assembler, &search))
        return OUTCOME_READ;
    scanner->symbols->here = current_position(assembler);
    Text name = scanner_take_first_name(scanner);
    if (!name.length)
        return read_unnamed_statement(assembler);
    if (*scanner->at == ':' || *scanner->at == '=')
        return read_definition(assembler, name, false);
    if (*scanner->at == '.' && text_is_any_case(word_at(scanner->at), ".req"))
        return outcome_of(define_register_alias(assembler, name));
    if (name.start[0] == '.')
        return outcome_of(read_directive(assembler, name));
    const Macro *macro = assembler->macros.count ? find_macro(assembler, name) : NULL;
    return outcome_of(macro ? call_macro(assembler, macro)
                            : read_and_remember(assembler, name, &search));
}

/* As next_statement, but quicker where a name starts the next line, as one usually does. */
static inline bool go_to_next_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    if (scanner->at < assembler->end && *scanner->at == '\n')
        scanner_advance_to(scanner, scanner->at + 1);
    return (scanner->at < assembler->end && character_is(*scanner->at, CHARACTER_NAME)) ||
           next_statement(assembler);
}

static SELDOM_RUN void recover(Assembler *assembler)
{
    scanner_skip_statement(&assembler->scanner);
    if (assembler->diagnostics->list.count - assembler->first_diagnostic >= DIAGNOSTIC_LIMIT)
        refuse(assembler, statement_span(assembler), "too many mistakes to read on",
               DIAGNOSTIC_LIMIT);
}

void read_statements(Assembler *assembler, const Passage *passage, Text text)
{
    Scanner *scanner = &assembler->scanner;
    const Scanner outer_scanner = *scanner;
    const char *outer_end = assembler->end;
    const char *outer_statement = assembler->statement;
    size_t outer_conditions = assembler->outer_conditions;
    void (*has_read)(Text) = assembler->depth ? NULL : assembler->options->has_read;
    const char *stretch = text.start;

    scanner_enter(scanner, passage, text.start);
    assembler->end = text.start + text.length;
    assembler->outer_conditions = assembler->conditions.count;
    while (!assembler->has_stopped && !assembler->is_leaving && go_to_next_statement(assembler)) {
        StatementOutcome outcome = read_statement(assembler);
        if (outcome == OUTCOME_READ && *scanner->at != '\n' && !scanner_at_statement_end(scanner))
            outcome = outcome_of(scanner_expected(scanner, "the end of the statement"));
        if (outcome == OUTCOME_FAILED)
            recover(assembler);
        if (SELDOM(scanner->at - stretch >= STRETCH_SIZE) && has_read) {
            has_read(text_between(text.start, scanner->at));
            stretch = scanner->at;
        }
    }
    close_conditions(assembler);

    *scanner = outer_scanner;
    assembler->end = outer_end;
    assembler->statement = outer_statement;
    assembler->outer_conditions = outer_conditions;
}
