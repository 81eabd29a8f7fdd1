/* Loading libclang takes longer than most of inlay's commands run, so it is not linked. It is
 * looked for where it was at build time, then by name; INLAY_LIBCLANG overrides both. */
#include "clang/libclang.h"

#include <dlfcn.h>
#include <stdlib.h>

Libclang libclang;

static const char *const library_names[] = {
    INLAY_LLVM_PREFIX "/lib/libclang.so",
    "libclang-22.so.22",
    "libclang.so.22.1",
};

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define DESCRIBE_FUNCTION(name) {"clang_" #name, offsetof(Libclang, name)},
    LIBCLANG_FUNCTIONS(DESCRIBE_FUNCTION)
#undef DESCRIBE_FUNCTION
};

static void *open_library(void)
{
    const char *chosen = getenv("INLAY_LIBCLANG");
    if (chosen)
        /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user's own choice */
        return dlopen(chosen, RTLD_LAZY);
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(library_names); i++)
        library = dlopen(library_names[i], RTLD_LAZY);
    return library;
}

const char *libclang_load(Arena *arena)
{
    const char *advice = "install libclang 22, or set INLAY_LIBCLANG to its path";
    void *library = open_library();
    if (!library)
        return format_text(arena, "cannot load libclang (%s); %s", dlerror(), advice);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return format_text(arena, "this libclang has no %s; %s", functions[i].name, advice);
        memcpy((char *)&libclang + functions[i].offset, (const void *)&function, sizeof function);
    }
    return NULL;
}

const char *libclang_resources(void)
{
    const char *chosen = getenv("INLAY_CLANG_RESOURCES");
    return chosen ? chosen : INLAY_LLVM_PREFIX "/lib/clang/22";
}

char *take_string(Arena *arena, CXString string)
{
    const char *text = libclang.getCString(string);
    char *copy = text_copy(arena, text_of(text ? text : ""));
    libclang.disposeString(string);
    return copy;
}

Text cursor_key(const CXCursor *cursor)
{
    const void *const *node = &cursor->data[libclang.isDeclaration(cursor->kind) ? 0 : 1];
    return (Text){(const char *)node, sizeof *node};
}

CXSourceLocation cursor_start(CXCursor cursor)
{
    return libclang.getRangeStart(libclang.getCursorExtent(cursor));
}

typedef struct InclusionList {
    Arena *arena;
    IncludedFiles files;
} InclusionList;

static void add_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack;
    InclusionList *list = data;
    PUSH(list->arena, &list->files, (IncludedFile){handle, depth > 0});
}

IncludedFiles included_files(Arena *arena, CXTranslationUnit translation)
{
    InclusionList list = {.arena = arena};
    libclang.getInclusions(translation, add_inclusion, &list);
    return list.files;
}

typedef struct ChildSearch {
    enum CXCursorKind kind;
    CXCursor found;
} ChildSearch;

static enum CXChildVisitResult match_child(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    ChildSearch *search = data;
    if (child.kind != search->kind)
        return CXChildVisit_Continue;
    search->found = child;
    return CXChildVisit_Break;
}

CXCursor cursor_child(CXCursor cursor, enum CXCursorKind kind)
{
    ChildSearch search = {.kind = kind};
    libclang.visitChildren(cursor, match_child, &search);
    return search.found;
}
