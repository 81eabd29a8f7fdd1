/* Where a function's caller can be found from each of its instructions. */
#ifndef INLAY_BLOCK_FRAME_H
#define INLAY_BLOCK_FRAME_H

#include "block/analysis.h"

/* Where the value that a preserved register, or the link register, had on entry is kept. */
typedef struct KeptRegister {
    Register reg;    /* the view that is preserved */
    Register holder; /* another register, or none if it is on the stack */
    int64_t offset;  /* from the frame address */
} KeptRegister;

/* Holds from `offset` in the code up to the next row. The frame address is what the caller's stack
 * pointer was before the call, as in DWARF. */
typedef struct FrameRow {
    uint64_t offset;
    Register base;    /* no register where the frame cannot be found, and unwinding must stop */
    int64_t distance; /* from `base` up to the frame address */
    ARRAY(KeptRegister) kept; /* without a return address that the call itself pushed */
    bool is_signed;           /* the return address carries a pointer authentication code */
} FrameRow;

/* The first row is at offset zero, and no two in a row are alike. */
typedef ARRAY(FrameRow) Frame;

/* Of a block that is a whole function. Code that never runs has the row of the code before it.
 * The frame outlasts the analysis. */
Frame derive_frame(Analysis *analysis);

/* The row that holds at an offset; NULL if the frame has none. */
const FrameRow *frame_row_at(const Frame *frame, uint64_t offset);

#endif
