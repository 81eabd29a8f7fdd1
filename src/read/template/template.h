/* One arm of an `asm emit`, read for one target: the steps that its C will take. */
#ifndef INLAY_READ_TEMPLATE_TEMPLATE_H
#define INLAY_READ_TEMPLATE_TEMPLATE_H

#include "isa/stencil.h"
#include "read/inlay/body.h"

/* `const int64_t name = expression;` */
typedef struct TemplateValue {
    const char *name;
    const char *expression;
    Location origin;
} TemplateValue;

typedef enum LabelKind {
    LABEL_LOCAL, /* a definition; a use is one of the next two */
    LABEL_NEXT,
    LABEL_LAST,
    LABEL_GLOBAL,
    LABEL_DYNAMIC,
    LABEL_EXTERN,
} LabelKind;

typedef enum TemplateStepKind {
    STEP_STENCIL, /* an instruction, or data */
    STEP_LABEL,
    STEP_ALIGN,
    STEP_BYTES,
    STEP_SWITCH,
    STEP_C,
} TemplateStepKind;

typedef struct TemplateCase {
    Spelled constant;
    ARRAY(Stencil) stencils;
    const char *text; /* of its lines */
} TemplateCase;

typedef struct TemplateStep {
    TemplateStepKind kind;
    Span span;
    const char *text;
    ARRAY(TemplateValue) values; /* to evaluate first, in order */
    Stencil stencil;
    LabelKind label;
    Text name; /* of a local or a global label */
    /* C for a dynamic label, an alignment, a pointer and a length, or the number of a case. */
    const char *arguments[2];
    ARRAY(TemplateCase) cases;
} TemplateStep;

typedef struct Template {
    const Stencils *stencils;
    ARRAY(TemplateStep) steps;
} Template;

/* The most that some stencils can take of the code, and how many labels they use. */
typedef struct Extent {
    size_t bytes;
    size_t links;
} Extent;

static inline void extent_add(Extent *extent, const Stencil *stencil)
{
    EACH (const Chunk, chunk, stencil->chunks) {
        extent->bytes += chunk->size;
        extent->links += chunk->link != NULL;
    }
}

/* The platform that an `.arch` in the arm, or in the file's settings, asks for; NULL if none does,
 * or after a diagnostic. */
const Platform *template_arch(Sources *sources, const Construct *construct, const Arm *arm,
                              Diagnostics *diagnostics);

/* False, with diagnostics, if it does not assemble for the target. Settings give no steps. */
bool template_read(Sources *sources, const Construct *construct, const Arm *arm,
                   const ArmTarget *target, Template *template, Diagnostics *diagnostics);

/* C for what <inlay/jit.h> knows a name by. */
const char *label_key(Arena *arena, LabelKind kind, Text name);

#endif
