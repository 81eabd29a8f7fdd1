#include "clang/command.h"

#include "isa/target.h"
#include "clang/cl.h"
#include "clang/command_line.h"

static const char compiler_names[] = "gcc g++ cc c++ clang clang++";

/* These change the predefined macros or the system's headers, and none names a file. So does any -m
 * that is a bare switch, of which the compilers have thousands. */
static const char dialect_flags[] =
    "-march=* -mcpu=* -mtune=* -mfpu=* -mfpmath=* -mfloat-abi=* -mabi=* -mcmodel=* -masm=* "
    "-mregparm=* -mbranch-protection=* -msign-return-address=* -mcf-branch-label-scheme=* "
    "-msve-vector-bits=* -mrvv-vector-bits=* -mfp16-format=* -mhwdiv=* -misa-spec=* "
    "-mapx-features=* -mno-apx-features=* -mmacos-version-min=* -mmacosx-version-min=* "
    "-mios-version-min=* -miphoneos-version-min=* -O -O0 -O1 -O2 -O3 -O4 -O5 -O6 -O7 -O8 -O9 -Os "
    "-Oz -Og -Ofast -std=* --std=* -ansi -pthread -undef -trigraphs -nostdinc -nostdinc++ "
    "-nostdlibinc "
    "-stdlib=* -ffreestanding -fhosted -fno-builtin -fpic -fPIC -fpie -fPIE "
    "-fno-pic -fno-PIC -fno-pie -fno-PIE -fshort-* -fno-short-* -fsigned-char -funsigned-char "
    "-fno-signed-char -fno-unsigned-char -fpack-struct* -fms-extensions -fgnu89-inline -fasm "
    "-fno-asm -fgnu-keywords -fno-gnu-keywords -fno-operator-names -fexceptions -fno-exceptions "
    "-frtti -fno-rtti -fchar8_t -fno-char8_t -fcoroutines -fsized-deallocation -faligned-new "
    "-fno-access-control -ftemplate-depth* -fconstexpr-depth=* -fblocks -fdeclspec -ffast-math "
    "-fno-fast-math -ffinite-math-only -fno-math-errno -fno-inline -fstack-protector* "
    "-fno-stack-protector -fcf-protection* -fsanitize=* -fno-sanitize=* -flax-vector-conversions "
    "-fasynchronous-unwind-tables -fno-asynchronous-unwind-tables -fgnuc-version=*";

/* These take a value, joined or as the next word. */
static const char *const preprocessor_flags[] = {
    "-D",       "-U",       "-I",       "-isystem",           "-iquote",      "-idirafter",
    "-include", "-imacros", "-iprefix", "-iwithprefixbefore", "-iwithprefix",
};

/* These are dropped with the next word, which may look like a flag. */
static const char dropped_with_value[] =
    "-o -MF -MT -MQ -MJ -mllvm -mmlir -Xassembler -Xlinker -Xanalyzer -Xarch_* -include-pch "
    "-wrapper --param -module-dependency-dir -module-dir -module-suffix -main-file-name -meabi "
    "-mthread-model -mdebug-pass -mfloat-abi -mfpmath -mlimit-float-precision -mlink-* -mregparm "
    "-mrelocation-model -msmall-data-limit -mtp -multiply_defined*";

/* These start as the flags for a machine do, but are for Clang's insides. */
static const char dropped_flags[] = "-mllvm* -mmlir* -module* -multi* -ObjC*";

static const struct {
    const char *extensions;
    const char *names; /* for -x */
    Language language;
} languages[] = {
    {"*.c *.h *.i", "c c-header cpp-output", LANGUAGE_C},
    {"*.cc *.cpp *.cxx *.c++ *.cp *.C *.CPP *.ii *.hh *.hpp *.hxx *.h++ *.H *.tcc *.ipp",
     "c++ c++-header c++-cpp-output", LANGUAGE_CXX},
    {"*.s *.S *.sx *.asm *.m *.mm *.cu *.o *.a *.so", "none", LANGUAGE_OTHER},
};

typedef struct Sorter {
    Arena *arena;
    const char *directory;
    Command *command;
    Words words;
    size_t next;
    bool is_cxx_driver;
} Sorter;

/* Adds words to the sorter's, opening response files and what is wrapped for the preprocessor. */
static const char *gather(Sorter *sorter, const Words *words)
{
    Arena *arena = sorter->arena;
    Words opened = {0};
    const char *problem = words_add_opened(arena, sorter->directory, &opened, words);
    for (size_t i = 0; i < opened.count; i++) {
        Text word = text_of(opened.items[i]);
        if (text_strip_prefix(&word, "-Wp,")) {
            while (word.length)
                PUSH(arena, &sorter->words, text_copy(arena, text_split(&word, ',')));
        } else if (!word_matches(word, "-Xclang -Xpreprocessor")) {
            PUSH(arena, &sorter->words, word.start);
        }
    }
    return problem;
}

static bool is_version(Text part)
{
    return word_matches(part, "posix win32") ||
           (part.length && strspn(part.start, "0123456789.") >= part.length);
}

/* Recognises [TARGET-]NAME[-VERSION]. */
static bool read_compiler(Sorter *sorter, const char *program)
{
    const char *name = path_last_part(program);
    for (Text rest = text_of(name); rest.length;) {
        Text part = text_split(&rest, '-');
        if (!word_matches(part, compiler_names))
            continue;
        while (rest.length)
            if (!is_version(text_split(&rest, '-')))
                return false;
        Text prefix = text_between(name, part.start > name ? part.start - 1 : name);
        /* A prefix of one part is more often a wrapper's, as in musl-gcc, than a target. */
        if (memchr(prefix.start, '-', prefix.length) || word_matches(prefix, "avr msp430"))
            sorter->command->target = text_copy(sorter->arena, prefix);
        Target target;
        const char *triple = sorter->command->target;
        if (!prefix.length || (triple && target_find(sorter->arena, triple, &target)))
            sorter->command->compiler = name;
        sorter->is_cxx_driver = word_matches(part, "*++");
        return true;
    }
    return false;
}

/* Takes the next flag and its value, if the flag is `name`. A long one may be joined by `=`. */
static const char *take_value(Sorter *sorter, const char *name)
{
    Text word = text_of(sorter->words.items[sorter->next]);
    if (!text_strip_prefix(&word, name))
        return NULL;
    sorter->next++;
    if (!word.length)
        return sorter->next < sorter->words.count ? sorter->words.items[sorter->next++] : "";
    if (name[1] == '-')
        text_strip_prefix(&word, "=");
    return word.start;
}

Language language_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (word_matches(text_of(name), languages[i].names))
            return languages[i].language == LANGUAGE_OTHER ? LANGUAGE_UNKNOWN
                                                           : languages[i].language;
    return LANGUAGE_OTHER;
}

/* The two become one word, so that nothing before them can make a flag of the value. */
static void add_preprocessor_flag(Sorter *sorter, const char *flag, const char *value)
{
    if (!*value || strcmp(value, "-") == 0)
        return;
    /* Clang's driver would replace an -include with any precompiled header that lies beside it. */
    const char *wrapper = strcmp(flag, "-include") == 0 ? "-Xclang=" : "";
    /* A path could otherwise spell a longer flag, such as -include-pch. */
    const char *start = *value == '-' ? "./" : "";
    PUSH(sorter->arena, &sorter->command->preprocessor,
         format_text(sorter->arena, "%s%s%s%s", wrapper, flag, start, value));
}

static void add_folder_flag(Sorter *sorter, const char *flag, const char *folder)
{
    Arena *arena = sorter->arena;
    PUSH(arena, &sorter->command->dialect,
         format_text(arena, "%s=%s", flag, path_join(arena, sorter->directory, folder)));
}

static bool take_flag_with_value(Sorter *sorter)
{
    Command *command = sorter->command;
    const char *value;
    for (size_t i = 0; i < COUNT_OF(preprocessor_flags); i++) {
        if ((value = take_value(sorter, preprocessor_flags[i]))) {
            add_preprocessor_flag(sorter, preprocessor_flags[i], value);
            return true;
        }
    }
    if ((value = take_value(sorter, "--target")) || (value = take_value(sorter, "-target")))
        command->target = value;
    else if ((value = take_value(sorter, "-x")))
        command->language = language_named(value);
    else if ((value = take_value(sorter, "--sysroot")) || (value = take_value(sorter, "-isysroot")))
        add_folder_flag(sorter, "--sysroot", value);
    else if ((value = take_value(sorter, "--gcc-toolchain")))
        add_folder_flag(sorter, "--gcc-toolchain", value);
    return value != NULL;
}

/* GCC's driver puts some values through its spec language, where a space starts another flag. */
static bool is_dialect_flag(Text flag)
{
    bool is_switch = word_matches(flag, "-m*") && text_is_plain(flag, "-_.");
    return is_switch || (word_matches(flag, dialect_flags) && text_is_plain(flag, "-_.+,="));
}

static void take_flag(Sorter *sorter)
{
    Command *command = sorter->command;
    Text flag = text_of(sorter->words.items[sorter->next]);
    /* Most words of a long command are these, so they are not held against the long lists. */
    bool is_warning = word_matches(flag, "-W*");
    if (!is_warning && !word_matches(flag, "-D* -I*") && word_matches(flag, dropped_with_value)) {
        sorter->next += 2;
        return;
    }
    if (!is_warning && take_flag_with_value(sorter))
        return;
    sorter->next++;
    if (is_warning || word_matches(flag, dropped_flags))
        return;
    if (word_matches(flag, "-m* -f* -O*"))
        PUSH(sorter->arena, &command->settings, flag.start);
    if (word_matches(flag, "-m16 -m32 -m64 -mx32"))
        command->width = flag.start;
    else if (is_dialect_flag(flag))
        PUSH(sorter->arena, &command->dialect, flag.start);
}

Language language_of_file(const char *file, bool is_cxx_driver)
{
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (word_matches(text_of(file), languages[i].extensions)) {
            Language language = languages[i].language;
            return language == LANGUAGE_C && is_cxx_driver ? LANGUAGE_CXX : language;
        }
    }
    return LANGUAGE_UNKNOWN;
}

const char *command_read(Arena *arena, const Entry *entry, const Words *extra, Command *command)
{
    *command = (Command){0};
    Sorter sorter = {.arena = arena, .directory = entry->directory, .command = command};
    command->is_cl = is_cl_command(&entry->arguments);
    const char *problem =
        command->is_cl ? cl_translate(arena, entry->directory, &entry->arguments, &sorter.words)
                       : gather(&sorter, &entry->arguments);
    if (problem || (problem = gather(&sorter, extra)))
        return problem;
    /* Launchers such as ccache come before the compiler, and no flag does. */
    for (size_t i = 0; i < entry->arguments.count && *entry->arguments.items[i] != '-'; i++)
        if (command->is_cl || read_compiler(&sorter, entry->arguments.items[i]))
            break;
    while (sorter.next < sorter.words.count)
        take_flag(&sorter);
    if (command->language == LANGUAGE_UNKNOWN)
        command->language = language_of_file(entry->file, sorter.is_cxx_driver);
    return NULL;
}
