#include "clang/fixture.h"

#include "base/file.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static Arena arena;
static const char *directory;
static const char *search_path;

Arena *fixture_arena(void)
{
    return &arena;
}

static const char *keep(const char *string)
{
    return string ? text_copy(&arena, text_of(string)) : NULL;
}

int fixture_enter(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    search_path = keep(getenv("PATH"));
    directory = mkdtemp(format_text(&arena, "%s/inlay-XXXXXX", parent ? parent : "/tmp"));
    return directory ? chdir(directory) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int fixture_leave(void **state)
{
    (void)state;
    setenv("PATH", search_path, true);
    int failed = chdir("/") || nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
    return failed;
}

void put(const char *path, const char *text)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        mkdir(text_copy(&arena, text_between(path, slash)), S_IRWXU);
    assert_null(file_write(&arena, path, text_of(text)));
}

#define KEEP_ITEMS(array) \
    ((array).items = arena_copy(&arena, (array).items, (array).count, sizeof *(array).items))

static void keep_statement(void *context, const Statement *original)
{
    Statement copy = *original;
    copy.place.file = keep(copy.place.file);
    copy.use.file = keep(copy.use.file);
    copy.obstacle = keep(copy.obstacle);
    copy.triple = keep(copy.triple);
    copy.prelude = keep(copy.prelude);
    copy.template.text.start = text_copy(&arena, copy.template.text);
    KEEP_ITEMS(copy.template.runs);
    KEEP_ITEMS(copy.operands);
    KEEP_ITEMS(copy.clobbers);
    KEEP_ITEMS(copy.labels);
    KEEP_ITEMS(copy.settings);
    EACH (LiteralRun, piece, copy.template.runs)
        piece->place.file = keep(piece->place.file);
    EACH (StatementOperand, operand, copy.operands) {
        operand->name = keep(operand->name);
        operand->constraint = keep(operand->constraint);
        operand->place.file = keep(operand->place.file);
        operand->register_name = keep(operand->register_name);
        operand->value.symbol = keep(operand->value.symbol);
    }
    EACH (Clobber, clobber, copy.clobbers) {
        clobber->name = keep(clobber->name);
        clobber->place.file = keep(clobber->place.file);
    }
    EACH (const char *, label, copy.labels)
        *label = keep(*label);
    EACH (Setting, setting, copy.settings)
        setting->text = keep(setting->text);
    PUSH(&arena, &((Result *)context)->statements, copy);
}

static void keep_complaint(void *context, Failure failure, FilePlace place, const char *message)
{
    place.file = keep(place.file);
    PUSH(&arena, &((Result *)context)->complaints, (Complaint){failure, place, keep(message)});
}

static char *const *split(const char *words, size_t *count)
{
    ARRAY(char *) list = {0};
    for (Text rest = text_of(words); rest.length;)
        PUSH(&arena, &list, text_copy(&arena, text_split(&rest, ' ')));
    *count = list.count;
    return list.items;
}

Result run(const char *target, const char *database, const char *files, const char *flags)
{
    Project project = {.target = target, .build_dirs = {&database, .count = database != NULL}};
    project.files = split(files, &project.file_count);
    project.flags = split(flags, &project.flag_count);
    Result result = {0};
    ProjectVisitor visitor = {&result, keep_statement, .failure = keep_complaint};
    result.parsed = project_read(&arena, &project, &visitor);
    return result;
}

void assert_no_complaint(const Result *result)
{
    EACH (const Complaint, complaint, result->complaints)
        fail_msg("line %u: %s", complaint->place.line, complaint->message);
}

void assert_complaint(const Result *result, size_t index, Failure failure, const char *file,
                      const char *part)
{
    assert_true(index < result->complaints.count);
    const Complaint *complaint = &result->complaints.items[index];
    if (!strstr(complaint->message, part))
        fail_msg("'%s' does not say '%s'", complaint->message, part);
    assert_int_equal(complaint->failure, failure);
    assert_string_equal(complaint->place.file ? complaint->place.file : "", file);
}

static Result read_file(const char *name, const char *source)
{
    put(name, source);
    Result result = run("x86_64", NULL, name, "-O2");
    assert_no_complaint(&result);
    return result;
}

Result read_c(const char *source)
{
    return read_file("a.c", source);
}

Result read_cxx(const char *source)
{
    return read_file("a.cc", source);
}

Result run_command(const char *command)
{
    put("compile_commands.json",
        format_text(&arena, "[{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"%s\"}]",
                    command));
    return run(NULL, ".", "", "");
}

const Statement *find(const Result *result, const char *start)
{
    EACH (const Statement, statement, result->statements)
        if (strncmp(statement->template.text.start, start, strlen(start)) == 0)
            return statement;
    fail_msg("no template starts with '%s' among: %s", start, templates(result));
    abort();
}

const CValue *value_in(const Result *result, const char *start, size_t operand)
{
    const Statement *statement = find(result, start);
    assert_true(operand < statement->operands.count);
    return &statement->operands.items[operand].value;
}

const char *templates(const Result *result)
{
    Buffer text = {.arena = &arena};
    EACH (const Statement, statement, result->statements)
        buffer_format(&text, "%s ", statement->template.text.start);
    return buffer_text(&text).start;
}

const char *settings(const Statement *statement, SettingKind kind)
{
    Buffer text = {.arena = &arena};
    EACH (const Setting, setting, statement->settings)
        if (setting->kind == kind)
            buffer_format(&text, "%s ", setting->text);
    return buffer_text(&text).start;
}

void assert_spelled(FilePlace place, const char *file, unsigned line, const char *text)
{
    assert_non_null(place.file);
    assert_string_equal(place.file, file);
    assert_int_equal(place.line, line);
    Text rest;
    assert_null(file_read(&arena, file, SOURCES_SIZE_LIMIT, &rest));
    while (--line)
        text_split(&rest, '\n');
    assert_in_range(place.column - 1 + place.length, 1, rest.length);
    assert_string_equal(text_copy(&arena, (Text){rest.start + place.column - 1, place.length}),
                        text);
}
