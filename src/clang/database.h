/* Reads compile_commands.json. */
#ifndef INLAY_CLANG_DATABASE_H
#define INLAY_CLANG_DATABASE_H

#include "base/words.h"
#include "clang/paths.h"
#include "clang/project.h"

typedef struct Entry {
    const char *directory; /* absolute, as is the file */
    const char *file;
    Words arguments; /* the program first, if one is known */
} Entry;

typedef struct Database {
    const char *name;
    ARRAY(Entry) entries;
} Database;

/* `location` is the file or its directory. A broken entry is reported and left out. False, after a
 * report, if the whole is unreadable. */
bool database_read(const Paths *paths, const char *location, const ProjectVisitor *visitor,
                   Database *database);

#endif
