/* An option may reach the preprocessor directly, inside -Wp, or behind -Xclang or -Xpreprocessor.
 * One table gives its role in all of those spellings. */
#include "launch/invocation.h"

#include "clang/command_line.h"
#include "clang/paths.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef enum OptionShape {
    ALONE,    /* the names are patterns for word_matches */
    SEPARATE, /* the value is the next word */
    EITHER,   /* or else the rest of this one */
} OptionShape;

/* The first row that fits is taken. */
static const struct {
    Role role;
    OptionShape shape;
    const char *names;
} options[] = {
    {ROLE_PRECOMPILED, SEPARATE, "-include-pch"},
    {ROLE_OTHER, ALONE, "-I- -object* -objc* -isystem-after*"},
    {ROLE_DIRECTORY, EITHER, "-I -iquote --include-directory= --include-directory-after="},
    {ROLE_DIRECTORY, SEPARATE, "--include-directory --include-directory-after"},
    {ROLE_SYSTEM_DIRECTORY, EITHER, "-isystem -idirafter"},
    {ROLE_FORCED_INCLUDE, EITHER, "-include -imacros --include= --imacros="},
    {ROLE_FORCED_INCLUDE, SEPARATE, "--include --imacros"},
    {ROLE_LANGUAGE, EITHER, "-x --language= --language"},
    {ROLE_OUTPUT, EITHER, "-o --output="},
    {ROLE_OUTPUT, SEPARATE, "--output"},
    {ROLE_DEPFILE, EITHER, "-MF -dependency-file"},
    {ROLE_PREFIX_MAP, EITHER, "-ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map="},
    {ROLE_DEPENDENCIES, ALONE, "-MD -MMD --write-dependencies --write-user-dependencies"},
    {ROLE_PRINTING, ALONE, "-E -M -MM --preprocess --dependencies --user-dependencies"},
    {ROLE_DRY_RUN, ALONE, "-### --version -dumpversion -dumpmachine"},
    {ROLE_MANNER, EITHER, "-MT -MQ -MJ"},
    {ROLE_MANNER, SEPARATE,
     "-aux-info -dumpbase -dumpbase-ext -dumpdir -serialize-diagnostics --serialize-diagnostics "
     "-gen-cdb-fragment-path"},
    {ROLE_MANNER, ALONE,
     "-c -S -v -H -P -C -CC -MP -MG -MV -dM -dD -dN -dI -dU --compile --assemble --verbose "
     "--analyze --precompile -fsyntax-only -emit-* -save-temps* --save-temps* -ftime-* "
     "-fdirectives-only -fpch-preprocess -fdebug-cpp -frewrite-* -fuse-line-directives "
     "-fminimize-whitespace -fdiagnostics-format=* -fmax-errors=* -Wfatal-errors"},
    {ROLE_OTHER, SEPARATE,
     "-A -B -D -F -L -T -U -e -l -u -z -arch -target -mllvm -wrapper -specs --specs --param "
     "--sysroot --config -isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib "
     "-ivfsoverlay -main-file-name -Xassembler -Xlinker -Xanalyzer"},
};

static const char wrappers[] = "ccache sccache distcc icecc buildcache";
static const char passers[] = "-Xclang -Xpreprocessor";
static const char headers[] = "*-header *.h *.hh *.hpp *.hxx *.h++ *.H *.tcc";
static const char preprocessed[] = "*.i *.ii *cpp-output";

typedef struct Reader {
    Arena *arena;
    Invocation *invocation;
    Words words;
    size_t next;
    const char *language; /* the last -x */
    bool is_cxx_driver;
    bool lacks_value;
} Reader;

/* The role of `word`, and its value: NULL if it has none, and empty if that is the next word. */
static Role classify(const char *word, const char **value)
{
    *value = NULL;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i].shape == ALONE && word_matches(text_of(word), options[i].names))
            return options[i].role;
        for (Text names = text_of(options[i].names); options[i].shape != ALONE && names.length;) {
            Text name = text_split(&names, ' ');
            if (strncmp(word, name.start, name.length) == 0 &&
                (options[i].shape == EITHER || !word[name.length])) {
                *value = word + name.length;
                return options[i].role;
            }
        }
    }
    return ROLE_OTHER;
}

/* Makes each option in the list an argument, with a -Wp, of its own. */
static void read_preprocessor_list(Reader *reader, Text list)
{
    Arena *arena = reader->arena;
    while (list.length) {
        const char *word = text_copy(arena, text_split(&list, ','));
        const char *value;
        Role role = classify(word, &value);
        const char *separator = "";
        if (role == ROLE_DEPENDENCIES) {
            role = ROLE_DEPFILE;
            value = "";
        }
        Text flag = text_of(word);
        if (value && !*value && list.length) {
            separator = ",";
            value = text_copy(arena, text_split(&list, ','));
        } else {
            value = value && *value ? value : word;
            flag = text_between(word, value);
        }
        const char *joined = format_text(arena, "-Wp,%.*s%s", TEXT_ARGUMENTS(flag), separator);
        PUSH(arena, &reader->invocation->arguments,
             (Argument){.role = role, .joined = joined, .value = value});
    }
}

/* Takes the next word, and moves any -Xclang before it to the argument's lead. */
static const char *take_word(Reader *reader, Argument *argument)
{
    const char *word = reader->words.items[reader->next++];
    if (reader->next == reader->words.count || !word_matches(text_of(word), passers))
        return word;
    PUSH(reader->arena, &argument->lead, word);
    return reader->words.items[reader->next++];
}

static Argument read_option(Reader *reader)
{
    Argument argument = {.joined = ""};
    const char *word = take_word(reader, &argument);
    const char *value;
    argument.role = classify(word, &value);
    argument.value = word;
    if (value && *value) {
        argument.joined = text_copy(reader->arena, text_between(word, value));
        argument.value = value;
    } else if (value && reader->next == reader->words.count) {
        reader->lacks_value = true;
    } else if (value) {
        PUSH(reader->arena, &argument.lead, word);
        argument.value = take_word(reader, &argument);
    }
    if (argument.role == ROLE_LANGUAGE)
        reader->language = argument.value;
    return argument;
}

/* A word with no known extension may be the value of an option that the table lacks, or part of
 * the compiler's name, so it is left in every command. */
static Argument read_input(Reader *reader)
{
    const char *word = reader->words.items[reader->next++];
    Argument argument = {.joined = "", .value = word, .language = language_named(reader->language)};
    const char *kind = reader->language;
    if (argument.language == LANGUAGE_UNKNOWN) {
        kind = is_standard_input(word) ? "-.c" : word;
        argument.language = language_of_file(kind, reader->is_cxx_driver);
    }
    if (argument.language == LANGUAGE_UNKNOWN)
        reader->is_cxx_driver |= strstr(path_last_part(word), "++") != NULL;
    else if (argument.language == LANGUAGE_OTHER || word_matches(text_of(kind), preprocessed))
        argument.role = ROLE_OTHER_INPUT;
    else
        argument.role = ROLE_SOURCE;
    argument.is_header = argument.role == ROLE_SOURCE && word_matches(text_of(kind), headers);
    return argument;
}

/* A pipe can be read only once, so the compiler must be given what was in it. */
static void note_response_files(Invocation *invocation, const Words *opened)
{
    Words given = invocation->words;
    EACH (const char *, word, given) {
        struct stat status;
        invocation->has_response_file |= **word == '@';
        if (**word == '@' && stat(*word + 1, &status) == 0 && !S_ISREG(status.st_mode))
            invocation->words = *opened;
    }
}

bool invocation_read(Arena *arena, const Words *words, Invocation *invocation)
{
    *invocation = (Invocation){.words = *words};
    Reader reader = {.arena = arena, .invocation = invocation, .language = "none"};
    if (words_add_opened(arena, ".", &reader.words, words))
        return false;
    note_response_files(invocation, &reader.words);
    while (reader.next + 1 < reader.words.count && *reader.words.items[reader.next + 1] != '-' &&
           word_matches(text_of(path_last_part(reader.words.items[reader.next])), wrappers))
        invocation->wrappers = ++reader.next;
    while (reader.next < reader.words.count) {
        Text word = text_of(reader.words.items[reader.next]);
        if (text_strip_prefix(&word, "-Wp,")) {
            reader.next++;
            read_preprocessor_list(&reader, word);
        } else {
            bool is_option = word.length > 1 && *word.start == '-';
            Argument argument = is_option ? read_option(&reader) : read_input(&reader);
            PUSH(arena, &invocation->arguments, argument);
        }
    }
    return !reader.lacks_value;
}

const Argument *invocation_find(const Invocation *invocation, Role role)
{
    const Argument *found = NULL;
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == role)
            found = argument;
    return found;
}

void argument_add(Arena *arena, Words *words, const Argument *argument, const char *value)
{
    words_add(arena, words, &argument->lead);
    PUSH(arena, words, format_text(arena, "%s%s", argument->joined, value));
}

const char *language_flag(Language language)
{
    return language == LANGUAGE_CXX ? "-xc++" : "-xc";
}

Words invocation_question(Arena *arena, const Invocation *invocation)
{
    Words words = {0};
    EACH (const Argument, argument, invocation->arguments) {
        Role role = argument->role;
        if ((role == ROLE_OTHER && strcmp(argument->value, "--") != 0) || role == ROLE_DIRECTORY ||
            role == ROLE_SYSTEM_DIRECTORY)
            argument_add(arena, &words, argument, argument->value);
    }
    /* With -Werror, a flag that preprocessing does not use would end it. */
    PUSH(arena, &words, "-w");
    return words;
}

Words invocation_reading(Arena *arena, const Invocation *invocation, const Argument *source)
{
    Words words = invocation_question(arena, invocation);
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_FORCED_INCLUDE || argument->role == ROLE_PRECOMPILED)
            argument_add(arena, &words, argument, argument->value);
    PUSH(arena, &words, language_flag(source->language));
    return words;
}

void invocation_add(Arena *arena, Invocation *invocation, Argument argument)
{
    argument_add(arena, &invocation->words, &argument, argument.value);
    PUSH(arena, &invocation->arguments, argument);
}

static Text without_extension(const char *path)
{
    const char *dot = strrchr(path_last_part(path), '.');
    return dot ? text_between(path, dot) : text_of(path);
}

static void add_default_depfiles(Arena *arena, const Invocation *invocation, Words *paths)
{
    const Argument *output = invocation_find(invocation, ROLE_OUTPUT);
    if (output)
        PUSH(arena, paths,
             format_text(arena, "%.*s.d", TEXT_ARGUMENTS(without_extension(output->value))));
    const char *prefix = "";
    EACH (const Argument, argument, invocation->arguments)
        if (argument->lead.count && strcmp(argument->lead.items[0], "-dumpdir") == 0)
            prefix = argument->value;
    EACH (const Argument, argument, invocation->arguments) {
        if (argument->role != ROLE_SOURCE)
            continue;
        Text stem = without_extension(path_last_part(argument->value));
        PUSH(arena, paths, format_text(arena, "%s%.*s.d", prefix, TEXT_ARGUMENTS(stem)));
        /* When it links too, GCC 11 and later name them after a.out. */
        PUSH(arena, paths, format_text(arena, "a-%.*s.d", TEXT_ARGUMENTS(stem)));
    }
}

Words invocation_depfiles(Arena *arena, const Invocation *invocation)
{
    static const char *const variables[] = {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"};
    Words paths = {0};
    EACH (const Argument, argument, invocation->arguments)
        if (argument->role == ROLE_DEPFILE)
            PUSH(arena, &paths, argument->value);
    if (invocation_find(invocation, ROLE_DEPENDENCIES))
        add_default_depfiles(arena, invocation, &paths);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value)
            PUSH(arena, &paths, text_copy(arena, (Text){value, strcspn(value, " ")}));
    }
    return paths;
}
