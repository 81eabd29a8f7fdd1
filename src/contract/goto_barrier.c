#include "contract/goto_barrier.h"

const char *goto_barrier(Arena *arena, size_t edge)
{
    return format_text(arena, "__asm__ __volatile__(\"\" : : \"i\"(%zu) : \"memory\");", edge);
}
