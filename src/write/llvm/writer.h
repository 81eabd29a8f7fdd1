/* What the files of the LLVM writer share. call.c plans a statement's call, function.c
 * prints the function around it, and llvm.c prints the module. */
#ifndef INLAY_WRITE_LLVM_WRITER_H
#define INLAY_WRITE_LLVM_WRITER_H

#include "contract/lowered.h"
#include "isa/llvm.h"

/* Where one operand stands in the call. */
typedef struct LlvmSlot {
    const LoweredOperand *operand;
    const LlvmCarrier *carrier; /* of a register */
    const char *type;           /* the carrier's, or `ptr` */
    const char *code;           /* its constraint, without `=` or `&` */
    bool is_named;              /* the constraint names the register, and so does the template */
    bool is_result;
    bool is_argument;
    size_t position; /* among the constraints; a result's is also its place in the aggregate */
} LlvmSlot;

typedef struct LlvmCall {
    const Lowered *lowered;
    ARRAY(LlvmSlot) slots; /* one for each operand */
    size_t result_count;
    size_t first_label; /* among the constraints */
    Text template;      /* with LLVM's references and `$$`, but not yet quoted */
    Text constraints;
    const char *features;
} LlvmCall;

/* Returns why there can be no such call, or NULL. For file-scope text, only the template is made,
 * and `$` is not doubled. */
const char *llvm_plan_call(Arena *arena, const Lowered *lowered, LlvmCall *call);

void llvm_add_function(Buffer *text, const LlvmCall *call);

/* Both escape whatever needs it. A global has its `@`. */
void llvm_add_string(Buffer *text, Text string);
void llvm_add_global(Buffer *text, const char *name);

#endif
