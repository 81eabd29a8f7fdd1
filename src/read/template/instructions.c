/* Makes the stencil of one instruction of a template. */
#include "read/template/reader.h"

#include "isa/dialect.h"
#include "isa/extensions.h"

static Mode mode_for(const TemplateReader *reader, LineKind kind)
{
    const Isa *isa = reader->target.isa;
    return mode_in_syntax(reader->arena, isa, reader->target.mode,
                          kind == LINE_QUOTED ? isa->dialect->quoted_syntax
                                              : isa->dialect->bare_syntax);
}

static bool parse_instruction(TemplateReader *reader, Witnessed *witnessed, Mode *mode,
                              Instruction *instruction)
{
    Scanner *scanner = &witnessed->scanner;
    if (!reader->target.isa->parse(scanner, mode, scanner_take_name(scanner), instruction))
        return false;
    if (*scanner->at)
        return scanner_expected(scanner, "the end of the instruction");
    for (Operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++)
        if (!fold_holes(reader, witnessed, &operand->value, operand->span))
            return false;
    return true;
}

/* Encodes it with a constant in the place of each run-time number, to learn its form. */
static bool find_form(TemplateReader *reader, Witnessed *witnessed, const Mode *mode,
                      Instruction *instruction)
{
    static const int64_t constants[] = {2, 16, 0, 1, 8, 90};
    Instruction parsed = *instruction;
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        Encoding encoding;
        *instruction = parsed;
        for (size_t k = 0; k < parsed.operand_count; k++) {
            const Hole *hole = hole_of(witnessed, parsed.operands[k].value);
            if (hole && hole->kind == HOLE_NUMBER)
                instruction->operands[k].value = (Expression){.constant = constants[i]};
        }
        if (reader->target.isa->encode(mode, instruction, &encoding,
                                       &(Diagnostics){.arena = reader->arena}))
            return instruction->form != NULL;
    }
    *instruction = parsed;
    return false;
}

/* Narrows the mode to the features that are listed, so that no other form is chosen. */
static bool keep_to_features(TemplateReader *reader, Witnessed *witnessed, Mode *mode,
                             Instruction instruction)
{
    Mode wide = *mode;
    mode->features = reader->features;
    if (!find_form(reader, witnessed, mode, &instruction) &&
        !find_form(reader, witnessed, &wide, &instruction))
        return true;
    const char *missing = extension_missing(reader->target.isa, &instruction, &reader->features);
    return !missing ||
           diagnose(reader->diagnostics, instruction.span,
                    "'%.*s' needs '%s', which is not among this template's features",
                    TEXT_ARGUMENTS(sources_text(reader->sources, instruction.span)), missing);
}

bool read_instruction(TemplateReader *reader, LineKind kind, LinePieces pieces, Stencil *stencil)
{
    size_t known = reader->diagnostics->list.count;
    Witnessed witnessed;
    Instruction instruction = {0};
    Mode mode = mode_for(reader, kind);
    if (!witness_pieces(reader, pieces, &witnessed) ||
        !parse_instruction(reader, &witnessed, &mode, &instruction) ||
        (reader->lists_features && !keep_to_features(reader, &witnessed, &mode, instruction)))
        return false;
    StencilRequest request = {
        .arena = reader->arena,
        .mode = &mode,
        .instruction = &instruction,
        .holes = witnessed.holes.items,
        .hole_count = witnessed.holes.count,
        .prefix = format_text(reader->arena, "inlay_i%u_", ++reader->stencil_count),
        .wants_fixed_size = is_in_switch(reader),
        .wants_short_branch = witnessed.is_short,
    };
    if (!reader->template->stencils->make(&request, stencil, reader->diagnostics))
        return false;
    EACH (const Chunk, chunk, stencil->chunks)
        if (chunk->varying_size && is_in_switch(reader))
            return diagnose(reader->diagnostics, instruction.span,
                            "the size of this instruction varies, so it cannot be in a '.switch'");
    return reader->diagnostics->list.count == known;
}
