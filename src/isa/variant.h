/* What C is like on each target, for those who must read it without a compiler; and the variants
 * of a platform, for which one function is different bytes or directives. */
#ifndef INLAY_ISA_VARIANT_H
#define INLAY_ISA_VARIANT_H

#include "isa/compilers.h"
#include "isa/platform.h"

typedef struct DataModel {
    uint8_t long_size;
    uint8_t widest_alignment; /* of a number in a structure */
    bool has_signed_char;
    const char *least_enum_size; /* a macro that gives it, in a build that may have short ones */
} DataModel;

DataModel data_model(const Target *target);

/* A type that the standard headers or the vendor's define. */
bool find_usual_type(const Target *target, Text name, CType *type);

/* What every compiler for the target predefines, each as -D takes it, with blanks between. */
const char *usual_macros(Arena *arena, const Target *target);

/* A build matches at most one variant. One that matches none is what the bare name means. */
typedef struct Variant {
    const char *platform;
    const char *description; /* "on Windows" */
    const char *condition;   /* for #if */
    const char *triple;      /* NULL if inlay cannot assemble for it */
    bool is_peer;            /* code for it alone is no mistake where the build is not known */
} Variant;

/* Ends with one that has no platform. */
extern const Variant variants[];

/* NULL for no name, or for a bare one, which leaves the variant open. */
const Target *target_of_triple(Arena *arena, const char *name);

/* Fits a target to the macros that a compiler predefines, each as -D takes it. */
void target_follow_macros(Arena *arena, Target *target, const char *const *macros, size_t count);

#endif
