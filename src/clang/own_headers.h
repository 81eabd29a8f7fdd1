/* Where the headers of inlay's library are, for code whose flags do not say. */
#ifndef INLAY_CLANG_OWN_HEADERS_H
#define INLAY_CLANG_OWN_HEADERS_H

#include "base/text.h"

#define JIT_HEADER "inlay/jit.h"

/* The directory, built or installed with this program, that holds JIT_HEADER; or NULL. */
const char *own_headers_directory(Arena *arena);

#endif
