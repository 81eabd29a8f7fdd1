/* Runs project_read on files in a temporary directory, and keeps what it delivers. */
#ifndef INLAY_TESTS_CLANG_FIXTURE_H
#define INLAY_TESTS_CLANG_FIXTURE_H

#include "clang/project.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct Complaint {
    Failure failure;
    FilePlace place;
    const char *message;
} Complaint;

typedef struct Result {
    size_t parsed;
    ARRAY(Statement) statements;
    ARRAY(Complaint) complaints;
} Result;

/* Each test runs in an empty working directory of its own. */
int fixture_enter(void **state);
int fixture_leave(void **state);
#define TEST(name) cmocka_unit_test_setup_teardown(name, fixture_enter, fixture_leave)

Arena *fixture_arena(void);

/* Makes the directories on the way. */
void put(const char *path, const char *text);

/* `files` and `flags` are separated by spaces. */
Result run(const char *target, const char *database, const char *files, const char *flags);

/* Both read one file for x86_64, and fail the test if anything is reported. */
Result read_c(const char *source);
Result read_cxx(const char *source);

/* Writes a database of one command for a.c, and reads it. */
Result run_command(const char *command);

/* The first statement whose template starts with `start`; the test fails if there is none. */
const Statement *find(const Result *result, const char *start);
const CValue *value_in(const Result *result, const char *start, size_t operand);

/* The templates in order, each followed by a space. */
const char *templates(const Result *result);

/* The settings of that kind, each followed by a space. */
const char *settings(const Statement *statement, SettingKind kind);

/* Asserts that the file has `text` at `place`, on that line. */
void assert_spelled(FilePlace place, const char *file, unsigned line, const char *text);

void assert_no_complaint(const Result *result);
void assert_complaint(const Result *result, size_t index, Failure failure, const char *file,
                      const char *part);

#endif
