/* A function's Frame as DWARF call frame information: in a section, or as `.cfi` directives. */
#ifndef INLAY_WRITE_OBJECT_DWARF_H
#define INLAY_WRITE_OBJECT_DWARF_H

#include "write/object/layout.h"

typedef enum FrameOperation {
    FRAME_ADDRESS,  /* the frame address is `column` plus `operand` */
    FRAME_DISTANCE, /* the same, where `column` has not changed */
    FRAME_SAVED,    /* `column` is in memory, `operand` bytes from the frame address */
    FRAME_MOVED,    /* it is in the register whose number is `operand` */
    FRAME_RESTORED, /* it is where it was on entry */
    FRAME_LOST,
    FRAME_SIGNING, /* the return address gains an authentication code, or loses it */
} FrameOperation;

/* A change that holds from `offset` in the function on. */
typedef struct FrameStep {
    uint64_t offset;
    FrameOperation operation;
    unsigned column;
    int64_t operand;
} FrameStep;

typedef ARRAY(FrameStep) FrameSteps;

/* NO_DWARF_NUMBER for no register, or one that unwinders do not know. */
int dwarf_number(const Target *target, Register reg);

/* For each register that is not where it was on entry, where the row has it. If the frame cannot
 * be found, only that the return address is lost. */
FrameSteps frame_rules(const Object *object, const FrameRow *row);

/* In order, from the state on entry. */
FrameSteps frame_steps(const Object *object, const ObjectFunction *function);

const char *frame_step_directive(Arena *arena, const FrameStep *step);

typedef struct FrameTable {
    ObjectSection *section;
    bool is_for_debuggers; /* .debug_frame rather than .eh_frame */
    uint8_t address_size;  /* in .eh_frame, of a function's distance and size: 4 or 8 */
    /* Adds that distance. If NULL, it is relocated against the function's section. */
    void (*add_distance)(Object *object, ObjectSection *section, ObjectSymbol *function);
} FrameTable;

/* Fills an empty section with an entry for each function. */
void write_frame_table(Object *object, const FrameTable *table);

#endif
