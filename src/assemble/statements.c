/* The assembler's main loop. It splits text into statements, tells a label from an equate, a
 * directive, a macro call and an instruction, and after a mistake goes on with the next statement.
 * This is the hot path: a plain instruction is parsed and encoded on the stack, and only its bytes
 * are kept. */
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

/* If there is a `search`, it is for this line, which the memo does not have. */
static bool read_instruction(Assembler *assembler, Text name, const MemoSearch *search)
{
    Scanner *scanner = &assembler->scanner;
    Mode mode = assembler->mode;
    size_t mentions = scanner->symbols->mentions;
    size_t diagnostics = assembler->diagnostics->list.count;
    Instruction instruction;
    Encoding encoding;
    if (!assembler->isa->parse(scanner, &assembler->mode, name, &instruction) ||
        !assembler->isa->encode(&mode, &instruction, &encoding, assembler->diagnostics))
        return false;
    align_instruction(assembler);
    if (encoding.fixup_count || assembler->options->keeps_items ||
        encoding.size > MAX_INSTRUCTION_SIZE) {
        record_instruction(assembler, &mode, &instruction, &encoding);
        return true;
    }
    emit_encoded(assembler, encoding.bytes, encoding.size);
    if (search && scanner->at == search->line_end && scanner->symbols->mentions == mentions &&
        assembler->diagnostics->list.count == diagnostics && same_mode(&mode, &assembler->mode))
        memo_store(assembler->arena, assembler->memo, search, &encoding);
    return true;
}

bool read_instruction_directive(Assembler *assembler, Text name)
{
    while (read_instruction(assembler, name, NULL))
        if (!scanner_take(&assembler->scanner, ','))
            return true;
    return false;
}

static bool recall_instruction(Assembler *assembler, const MemoSearch *search)
{
    align_instruction(assembler);
    emit_encoded(assembler, search->found->bytes, search->found->size);
    assembler->scanner.at = search->line_end;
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
static StatementOutcome read_definition(Assembler *assembler, Text name, bool is_numeric)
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

static StatementOutcome read_unnamed_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    Text name = {scanner->at, 0};
    if (*scanner->at == '"')
        return take_symbol_name(assembler, &name) ? read_definition(assembler, name, false)
                                                  : OUTCOME_FAILED;
    while (character_is(name.start[name.length], CHARACTER_DIGIT))
        name.length++;
    if (!name.length)
        return outcome_of(read_instruction(assembler, name, NULL));
    scanner_advance_to(scanner, name.start + name.length);
    return read_definition(assembler, name, true);
}

static StatementOutcome read_statement(Assembler *assembler)
{
    Scanner *scanner = &assembler->scanner;
    assembler->statement = scanner->at;
    MemoSearch search;
    Text rest =
        text_after(scanner->passage->text, (size_t)(scanner->at - scanner->passage->text.start));
    bool is_searched = assembler->memo && *scanner->at != '.' &&
                       memo_search(assembler->memo, &assembler->mode, rest, &search);
    if (is_searched && search.found)
        return outcome_of(recall_instruction(assembler, &search));

    scanner->symbols->here = current_position(assembler);
    Text name = scanner_take_name(scanner);
    if (!name.length)
        return read_unnamed_statement(assembler);
    if (*scanner->at == ':' || *scanner->at == '=')
        return read_definition(assembler, name, false);
    if (*scanner->at == '.' && text_is_any_case(name_at(scanner->at), ".req"))
        return outcome_of(define_register_alias(assembler, name));
    if (name.start[0] == '.')
        return outcome_of(read_directive(assembler, name));
    const Macro *macro = assembler->macros.count ? find_macro(assembler, name) : NULL;
    return outcome_of(macro ? call_macro(assembler, macro)
                            : read_instruction(assembler, name, is_searched ? &search : NULL));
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

static void recover(Assembler *assembler)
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

    scanner->passage = passage;
    scanner_advance_to(scanner, text.start);
    assembler->end = text.start + text.length;
    assembler->outer_conditions = assembler->conditions.count;
    while (!assembler->has_stopped && !assembler->is_leaving && go_to_next_statement(assembler)) {
        StatementOutcome outcome = read_statement(assembler);
        if (outcome == OUTCOME_READ && !scanner_at_statement_end(scanner))
            outcome = outcome_of(scanner_expected(scanner, "the end of the statement"));
        if (outcome == OUTCOME_FAILED)
            recover(assembler);
        if (has_read && scanner->at - stretch >= STRETCH_SIZE) {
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
