/* Writes assembled functions as an object file, or as text for another assembler to put in one. */
#ifndef INLAY_WRITE_OBJECT_OBJECT_H
#define INLAY_WRITE_OBJECT_OBJECT_H

#include "base/words.h"
#include "contract/function.h"

typedef enum Linkage {
    LINKAGE_GLOBAL,
    LINKAGE_LOCAL,
    LINKAGE_WEAK,
} Linkage;

/* Its name, and the symbols that it uses, are as C spells them: a format adds its own prefix. */
typedef struct ObjectFunction {
    Function function;
    Frame frame;
    Linkage linkage;
    bool is_hidden;
    const char *section; /* NULL for the usual one */
    unsigned alignment;  /* in bytes; zero for the usual */
} ObjectFunction;

typedef ARRAY(ObjectFunction) ObjectFunctions;

/* One with all that another language needs in order to declare it. */
typedef struct DefinedFunction {
    ObjectFunction object;
    Signature signature;
    const Target *target;
    AbiKind abi;
    bool is_foreign; /* its convention is not the target's own */
} DefinedFunction;

typedef ARRAY(DefinedFunction) DefinedFunctions;

/* The format is the one that the target's system uses. False, with diagnostics, if it cannot
 * express something. */
bool write_object(const Target *target, const ObjectFunctions *functions, Buffer *bytes,
                  Diagnostics *diagnostics);

typedef Words DirectiveLines;

/* Lines that make GNU as, or Clang's assembler, define the function with these same bytes,
 * relocations and unwind information, and leave it as they found it. With no `lines`, only checks
 * the function against the format. */
bool write_directives(const Target *target, const ObjectFunction *function, DirectiveLines *lines,
                      Diagnostics *diagnostics);

#endif
