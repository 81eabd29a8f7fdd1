/* Runs the stages that reader.h describes, and collects what they report. */
#include "read/msvc/reader.h"

FilePlace msvc_place(const MsvcReader *reader, Text token)
{
    const Literal *text = &reader->block->text;
    return literal_place(text, (uint32_t)(token.start - text->text.start), (uint32_t)token.length);
}

void msvc_report(MsvcReader *reader, Text token, Finding finding)
{
    PUSH(reader->arena, &reader->translation->findings,
         (MsvcFinding){msvc_place(reader, token), finding});
}

bool msvc_refuse(MsvcReader *reader, Text token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text_list(reader->arena, format, arguments);
    va_end(arguments);
    PUSH(reader->arena, &reader->translation->mistakes,
         (MsvcMistake){msvc_place(reader, token), message});
    reader->has_failed = true;
    return false;
}

static bool find_target(MsvcReader *reader)
{
    Target *target = &reader->target;
    if (target_find(reader->arena, reader->block->origin.triple, target) &&
        target->pointer_size == MSVC_WORD && target_set_syntax(target, "intel"))
        return true;
    PUSH(reader->arena, &reader->translation->mistakes,
         (MsvcMistake){reader->block->origin.place,
                       "an __asm block is for 32-bit x86 only; "
                       "build this file with -m32, or give --target x86"});
    return false;
}

static void keep_symbols(const MsvcReader *reader)
{
    EACH (MsvcSymbol *const, symbol, reader->addresses)
        PUSH(reader->arena, &reader->translation->kept, (*symbol)->name.spelling);
}

static void write_and_read_back(MsvcReader *reader)
{
    msvc_write_template(reader, false);
    if (reader->has_failed || reader->has_unknown_instruction)
        return;
    const GnuReading *reading = msvc_read_back(reader);
    /* What was added to the lines may have put a label out of reach. */
    if (reading->findings.count && !msvc_is_naked(reader)) {
        msvc_write_template(reader, true);
        reading = msvc_read_back(reader);
    }
    msvc_accept_reading(reader, reading);
}

bool msvc_translate(Arena *arena, const MsvcBlock *block, MsvcTranslation *translation)
{
    const Statement *origin = &block->origin;
    MsvcReader reader = {arena, block, translation, .sources = {.arena = arena}};
    *translation = (MsvcTranslation){
        .statement = {.kind = msvc_is_naked(&reader) ? STATEMENT_NAKED : STATEMENT_EXTENDED,
                      .place = origin->place,
                      .use = origin->use,
                      .in_system_header = origin->in_system_header,
                      .triple = origin->triple,
                      .settings = origin->settings},
    };
    if (!find_target(&reader) || !msvc_read_lines(&reader))
        return false;
    if (msvc_is_naked(&reader))
        keep_symbols(&reader);
    else if (msvc_analyse(&reader))
        msvc_declare(&reader);
    else
        return false;
    write_and_read_back(&reader);
    return !reader.has_failed;
}
