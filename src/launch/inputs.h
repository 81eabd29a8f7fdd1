/* Exactly which files a compilation reads, according to its own preprocessor. */
#ifndef INLAY_LAUNCH_INPUTS_H
#define INLAY_LAUNCH_INPUTS_H

#include "base/source.h"
#include "launch/compilation.h"

/* An #include that named an absolute path, whether outright or through a macro. */
typedef struct AbsoluteInclude {
    size_t line;
    const char *path;
} AbsoluteInclude;

typedef struct Input {
    const char *name;         /* as the compiler first spelled it */
    Words paths;              /* each way to it that the compiler takes; none for standard input */
    Text text;                /* padded */
    Text replacement;         /* for the caller to set: what is compiled instead, if anything */
    const Passage *expansion; /* likewise, if it has inlay's constructs */
    bool is_system;
    bool may_have_asm; /* false only if it has none once it is preprocessed */
    ARRAY(AbsoluteInclude) absolute_includes;
} Input;

typedef ARRAY(Input *) Inputs;

/* After an error that stops the preprocessor, these are the files that it had read by then. */
Inputs inputs_find(const Compilation *compilation);

#endif
