/* `inlay encode`: assembles one file into flat bytes or a listing. */
#include "cli/cli.h"

#include "assemble/flat.h"
#include "base/file.h"
#include "cli/outputs.h"
#include "write/report/excerpt.h"
#include "write/report/listing.h"

enum {
    MOST_ERRORS_SHOWN = 1000
};

typedef struct Request {
    inlay_options options;
    const char *input; /* NULL for standard input */
    const char *output;
} Request;

static int read_request(Arena *arena, int argc, char **argv, Request *request)
{
    enum {
        OPTION_TARGET = 256,
        OPTION_SYNTAX,
        OPTION_EFFECTS,
    };
    static const struct option options[] = {
        {"target", required_argument, NULL, OPTION_TARGET},
        {"syntax", required_argument, NULL, OPTION_SYNTAX},
        {"effects", no_argument, NULL, OPTION_EFFECTS},
        {0},
    };
    for (int option; (option = cli_next_option(arena, argc, argv, "o:", options)) != OPTIONS_END;) {
        if (option == OPTION_TARGET)
            request->options.target = optarg;
        else if (option == OPTION_SYNTAX)
            request->options.syntax = optarg;
        else if (option == OPTION_EFFECTS)
            request->options.detail = INLAY_EFFECTS;
        else if (option == 'o')
            request->output = optarg;
        else
            return STATUS_FAILURE;
    }
    if (optind < argc && !cli_has_one_file(argc, argv))
        return STATUS_FAILURE;
    if (optind < argc && !is_stream(argv[optind]))
        request->input = argv[optind];
    if (!request->output && !request->options.detail)
        request->options.detail = INLAY_LISTING;
    if (request->output && request->options.detail && is_stream(request->output))
        return cli_usage_error(argv[0], "'--effects' and '-o -' both need standard output");
    return outputs_spare(arena, argv[0], request->input, request->output, NULL) ? STATUS_CLEAN
                                                                                : STATUS_FAILURE;
}

static void print_message(const char *file, const inlay_message *message, const char *severity)
{
    FilePlace place = {file, message->line, message->column, message->length};
    excerpt_print(stderr, place, (Text){message->source_line.start, message->source_line.length},
                  severity, message->text);
    if (message->call)
        print_message(file, message->call, "note");
}

static void print_messages(const char *file, const inlay_assembly *assembly)
{
    for (size_t i = 0; i < assembly->remark_count; i++)
        print_message(file, &assembly->remarks[i],
                      assembly->remarks[i].is_warning ? "warning" : "note");
    for (size_t i = 0; i < assembly->error_count && i < MOST_ERRORS_SHOWN; i++)
        print_message(file, &assembly->errors[i], "error");
    if (assembly->error_count > MOST_ERRORS_SHOWN)
        excerpt_print(stderr, (FilePlace){.file = file}, text_of(""), "note",
                      "there are more errors, which are not shown");
}

static int deliver(Arena *arena, const Request *request, const char *name,
                   const inlay_assembly *assembly)
{
    print_messages(name, assembly);
    if (assembly->status != INLAY_OK)
        return STATUS_MISTAKE;
    if (request->options.detail >= INLAY_LISTING)
        listing_print(stdout, assembly);
    Output output = {request->output, {(const char *)assembly->bytes, assembly->size}};
    return outputs_write(arena, &output, 1) ? STATUS_CLEAN : STATUS_FAILURE;
}

int encode_command(Arena *arena, int argc, char **argv)
{
    Request request = {0};
    int status = read_request(arena, argc, argv, &request);
    if (status != STATUS_CLEAN)
        return status;
    /* A bad option should not have to wait for the end of the input. */
    Target target;
    const char *complaint = flat_target(arena, &request.options, &target);
    if (complaint)
        return cli_failure("%s", complaint);

    const char *name = request.input ? request.input : "<stdin>";
    FileView view;
    const char *reason = file_view_open(arena, request.input, FLAT_TEXT_LIMIT, &view);
    if (reason)
        return cli_failure("cannot read '%s': %s", name, reason);
    inlay_assembly assembly = assemble_flat(arena, view, &target, &request.options);
    status = deliver(arena, &request, name, &assembly);
    file_view_close(view);
    return status;
}
