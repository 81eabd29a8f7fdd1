/* Finds MSVC's `__asm` blocks in text that has not been preprocessed. Clang refuses much that MSVC
 * takes, so libclang gets each file with its blocks masked: every offset stays what it was, and a
 * block becomes one empty statement. */
#ifndef INLAY_CLANG_MSVC_SCAN_H
#define INLAY_CLANG_MSVC_SCAN_H

#include "base/source.h"

/* Gives a meaning to what `__declspec(naked)` is masked with. */
#define MSVC_NAKED_MASK "_Naked_"
#define MSVC_NAKED_FLAG ("-D" MSVC_NAKED_MASK "=__attribute__((__naked__))")

typedef struct MsvcExtent {
    uint32_t begin;
    uint32_t end;
} MsvcExtent;

typedef struct MsvcScan {
    Text masked;              /* no text if there is nothing to mask */
    ARRAY(MsvcExtent) blocks; /* outside the definitions of macros */
    ARRAY(MsvcExtent) naked;  /* each `__declspec(naked)` */
    bool has_block;           /* anywhere */
} MsvcScan;

/* The text ends with a zero byte. Most files are dismissed by a search. */
MsvcScan msvc_scan(Arena *arena, Text text);

#endif
