/* The command line and the input that `inlay expand` and `inlay build` share. */
#ifndef INLAY_CLI_SOURCE_REQUEST_H
#define INLAY_CLI_SOURCE_REQUEST_H

#include "write/expansion/expansion.h"

typedef struct SourceRequest {
    ExpansionOptions options; /* less the target and its platform */
    const char *target;       /* these are NULL if they were not given */
    const char *output;
    const char *header;
    const char *input; /* NULL for standard input */
    const char *name;  /* of the input, for messages */
} SourceRequest;

/* Both report a failure. */
bool source_request_parse(Arena *arena, int argc, char **argv, bool takes_header,
                          SourceRequest *request);
bool source_request_read(Arena *arena, const SourceRequest *request, Text *text);

#endif
