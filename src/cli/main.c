/* Finds the command, gives it an arena, and turns what went wrong around it (no memory, output that
 * could not be written) into an exit status. All help is here. */
#include "cli/cli.h"

#include "base/spelling.h"
#include "cli/outputs.h"

#include <signal.h>
#include <stdio.h>

typedef struct Subcommand {
    const char *name;
    int (*run)(Arena *arena, int argc, char **argv);
    const char *summary;
    const char *arguments;
    const char *options;
    const char *example;
} Subcommand;

#define POLICY_HELP                                                                           \
    "  --disable RULES  hide the findings of these rules, with commas between\n"              \
    "  --werror         fail on warnings too\n"                                               \
    "  --include GLOB   show only findings in files or folders that match; may be repeated\n" \
    "  --exclude GLOB   hide findings in files or folders that match; may be repeated\n"      \
    "  --system-headers show findings in system headers too\n"                                \
    "  --baseline FILE  hide the findings that FILE records\n"

static const Subcommand commands[] = {
    {
        "check",
        check_command,
        "find wrong contracts in the inline assembly of C and C++",
        "[--target T] [--targets LIST] [-p BUILD_DIR] [--fix | --diff]\n"
        "                   [--format text|json|sarif] [OPTIONS] [FILE...] [-- FLAGS]",
        "  --target T       a target or a triple (default: the compile command's, else the host)\n"
        "  --targets LIST   the targets that every asm { } block must answer for\n"
        "  -p BUILD_DIR     take files and flags from BUILD_DIR/compile_commands.json; may be "
        "repeated\n"
        "  --fix            repair the contracts in their files, and show the findings that are "
        "left\n"
        "  --diff           print those repairs as a patch, and change nothing\n"
        "  --format FORMAT  text (default), json or sarif\n"
        "  --refine         also note what is assumed, and what is declared but not "
        "needed\n" POLICY_HELP "  --write-baseline first record the present findings in that FILE\n"
        "  -- FLAGS         compiler flags for the files\n",
        "inlay check -p build",
    },
    {
        "explain",
        explain_command,
        "say what a rule means, with a faulty and a correct example",
        "[RULE]",
        "  RULE  the name in brackets at the end of a finding (default: list the rules)\n",
        "inlay explain early-clobber",
    },
    {
        "expand",
        expand_command,
        "rewrite a file that has asm { } blocks as plain GNU C",
        "[--target T] [--targets LIST] [-D MACRO] [-I DIR] FILE [-o OUT]",
        "  --target T       keep only the arms for this target or triple (default: keep all)\n"
        "  --targets LIST   the targets that every block must answer for, with commas between\n"
        "  -D MACRO, -I DIR as for a compiler, for the types and constants of asm funcs\n"
        "  -o OUT           the file to write (default, or '-': standard output)\n"
        "  FILE             C or C++ ('-' is standard input)\n",
        "inlay expand lock.c -o lock_plain.c",
    },
    {
        "cc",
        cc_command,
        "run a compiler on C and C++ that use asm { }",
        "[--targets LIST] [--check [OPTIONS]] COMPILER ARGS...",
        "  --targets LIST   the targets that every block must answer for, with commas between\n"
        "  --check          first check each source; an error-level finding fails the "
        "command\n" POLICY_HELP
        "  COMPILER ARGS... any command line of GCC or Clang; its exit status is inlay's\n",
        "inlay cc gcc -O2 -c lock.c",
    },
    {
        "build",
        build_command,
        "write an object file of a file's asm funcs, with no toolchain",
        "[--target T] [--targets LIST] [-D MACRO] [-I DIR]\n"
        "                   FILE -o OUT.o [--header OUT.h]",
        "  --target T       a target or a triple (default: the host)\n"
        "  --targets LIST   the targets that every function must answer for\n"
        "  -D MACRO, -I DIR as for a compiler\n"
        "  -o OUT.o         the object: ELF, or COFF for Windows, or Mach-O for Darwin\n"
        "  --header OUT.h   also write the functions' prototypes, for C and C++\n",
        "inlay build --target x86_64-windows sum.c -o sum.obj --header sum.h",
    },
    {
        "translate",
        translate_command,
        "move a file's assembly to another compiler or language",
        "--to rust|llvm|gnu|json [--as gcc|clang] [--target T] [-p BUILD_DIR]\n"
        "                       FILE [-o OUT] [--callers OUT.c] [-- FLAGS]",
        "  --to LANGUAGE    rust, llvm or json; or gnu, to rewrite MSVC's __asm blocks in place\n"
        "  --as COMPILER    whose choices to make (default: the compile command's, else gcc)\n"
        "  --target T       a target or a triple (default: the compile command's, else the host)\n"
        "  -p BUILD_DIR     take the file's flags from BUILD_DIR/compile_commands.json\n"
        "  -o OUT           the file to write (default, or '-': standard output)\n"
        "  --callers OUT.c  also write a copy of FILE that calls the translated functions\n"
        "  -- FLAGS         compiler flags for the file\n",
        "inlay translate --to rust bignum.c -o bignum.rs --callers bignum_calls.c",
    },
    {
        "encode",
        encode_command,
        "assemble instructions, and show their bytes and effects",
        "[--target T] [--syntax att|intel] [--effects] [FILE] [-o OUT.bin]",
        "  --target T       a target or a triple (default: the host)\n"
        "  --syntax SYNTAX  att (default) or intel\n"
        "  --effects        list what each instruction reads and writes\n"
        "  -o OUT.bin       write flat bytes instead of a listing ('-' is standard output)\n"
        "  FILE             the text to assemble (default, or '-': standard input)\n",
        "echo 'mul %rcx' | inlay encode --effects",
    },
};

static void print_closing_help(Arena *arena)
{
    printf("\nTargets: %s\n"
           "Exit status: 0 clean, 1 a fault in the input, 2 inlay could not do its job\n",
           target_names(arena));
}

static int print_help(Arena *arena)
{
    puts("usage: inlay COMMAND [ARGUMENTS]\n"
         "       inlay [COMMAND] --help\n"
         "       inlay --version\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-10s %s\n  %-10s   $ %s\n", commands[i].name, commands[i].summary, "",
               commands[i].example);
    print_closing_help(arena);
    return STATUS_CLEAN;
}

static int print_command_help(Arena *arena, const Subcommand *command)
{
    printf("inlay %s: %s\n\nusage: inlay %s %s\n\n%s\nExample:\n  $ %s\n", command->name,
           command->summary, command->name, command->arguments, command->options, command->example);
    print_closing_help(arena);
    return STATUS_CLEAN;
}

static bool is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int run_command(Arena *arena, const Subcommand *command, int argc, char **argv)
{
    /* What follows a compiler's name is the compiler's. */
    int own_count = command->run == cc_command && argc > 2 ? 2 : argc;
    for (int i = 1; i < own_count && strcmp(argv[i], "--") != 0; i++)
        if (is_help(argv[i]))
            return print_command_help(arena, command);
    return command->run(arena, argc, argv);
}

static int dispatch(Arena *arena, int argc, char **argv)
{
    if (argc < 2)
        return cli_usage_error(NULL, "no command was given");
    bool wants_help = is_help(argv[1]) || strcmp(argv[1], "help") == 0;
    if (wants_help && argc == 2)
        return print_help(arena);
    if (strcmp(argv[1], "--version") == 0) {
        puts("inlay " INLAY_VERSION);
        return STATUS_CLEAN;
    }
    const char *name = argv[wants_help ? 2 : 1];
    Suggestion suggestion = {.written = text_of(name)};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return wants_help ? print_command_help(arena, &commands[i])
                              : run_command(arena, &commands[i], argc - 1, argv + 1);
        suggestion_offer(&suggestion, commands[i].name);
    }
    return cli_usage_error(NULL, "unknown command '%s'%s", name,
                           suggestion_phrase(arena, &suggestion));
}

static int dispatch_within_memory(Arena *arena, int argc, char **argv)
{
    if (setjmp(*arena->out_of_memory))
        return cli_failure("out of memory");
    return dispatch(arena, argc, argv);
}

static void do_nothing(int number)
{
    (void)number;
}

/* Has a write fail that would otherwise end inlay without a word. A signal that was ignored for
 * this would be ignored by the compiler too. */
static void survive(int number)
{
    struct sigaction old;
    sigaction(number, NULL, &old);
    if (old.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

int main(int argc, char **argv)
{
    survive(SIGPIPE);
    survive(SIGXFSZ);
    /* Unbuffered, an excerpt would take a system call for each character. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    jmp_buf out_of_memory;
    Arena arena = {.out_of_memory = &out_of_memory};
    int status = dispatch_within_memory(&arena, argc, argv);
    arena_free(&arena);
    return outputs_flush() ? status : STATUS_FAILURE;
}
