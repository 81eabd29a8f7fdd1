#include "clang/bulk.h"

static const char *const bulky_headers[] = {"immintrin.h", "arm_neon.h", "arm_sve.h", "arm_mve.h"};

/* Of all errors, only brackets that nest too deeply make Clang drop the rest of its input. */
static const char *stand_in(Arena *arena)
{
    Buffer text = {.arena = arena};
    buffer_add(&text, text_of("int stop = "));
    for (size_t i = 0; i <= BRACKET_DEPTH; i++)
        buffer_add_char(&text, '(');
    return buffer_text(&text).start;
}

Overlays bulk_overlays(Arena *arena)
{
    Overlays overlays = {0};
    const char *text = stand_in(arena);
    for (size_t i = 0; i < COUNT_OF(bulky_headers); i++)
        PUSH(arena, &overlays,
             (Overlay){format_text(arena, "%s/include/%s", libclang_resources(), bulky_headers[i]),
                       text});
    return overlays;
}

bool bulk_was_met(Arena *arena, CXTranslationUnit translation)
{
    IncludedFiles files = included_files(arena, translation);
    Overlays overlays = bulk_overlays(arena);
    EACH (const Overlay, overlay, overlays) {
        CXFile bulky = libclang.getFile(translation, overlay->path);
        EACH (const IncludedFile, file, files)
            if (libclang.File_isEqual(file->handle, bulky))
                return true;
    }
    return false;
}
