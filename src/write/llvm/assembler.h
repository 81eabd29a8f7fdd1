/* Both rustc and llc hand a template to LLVM's assembler. This reads it first, as GNU as would, to
 * learn what that must be told. */
#ifndef INLAY_WRITE_LLVM_ASSEMBLER_H
#define INLAY_WRITE_LLVM_ASSEMBLER_H

#include "assemble/assembly.h"
#include "contract/lowered.h"
#include "isa/llvm.h"

typedef struct AssembledTemplate {
    Sources sources;
    const Passage *passage; /* of its plain pieces; NULL if they are too long */
    Diagnostics diagnostics;
    Assembly assembly;
} AssembledTemplate;

/* A piece as text that inlay can assemble. */
Text llvm_plain_piece(const Lowered *lowered, const LoweredPiece *piece);

/* False if only some of it could be read. The result must not move. */
bool llvm_assemble(Arena *arena, const Lowered *lowered, AssembledTemplate *template);

LlvmNeeds llvm_find_needs(Arena *arena, const Lowered *lowered);

#endif
