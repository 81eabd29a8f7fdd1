/* What expansion has to say about a file: each message once, in order of place. An arm with two
 * targets is checked twice, and may have the same mistake for both. */
#include "write/expansion/expansion.h"
#include "write/report/excerpt.h"
#include "write/report/report.h"

#include <stdlib.h>

static int compare_messages(const void *left, const void *right)
{
    const ExpansionMessage *a = left;
    const ExpansionMessage *b = right;
    int order = (a->place.line > b->place.line) - (a->place.line < b->place.line);
    order =
        order ? order : (a->place.column > b->place.column) - (a->place.column < b->place.column);
    return order ? order : strcmp(a->text, b->text);
}

static void add_message(const Expansion *expansion, ExpansionMessages *messages, Span span,
                        const char *text, const Finding *finding)
{
    const Sources *sources = &expansion->sources;
    ExpansionMessage message = {.text = text, .finding = finding};
    message.place = sources_file_place(sources, span, &message.line);
    if (!message.place.file && sources->passages.count)
        message.place.file = sources->passages.items[0]->name;
    size_t index = finding ? (size_t)(finding - expansion->findings.items) : SIZE_MAX;
    if (index < expansion->constructs.count)
        message.construct = sources_file_place(sources, expansion->constructs.items[index], NULL);
    PUSH(sources->arena, messages, message);
}

ExpansionMessages expansion_messages(const Expansion *expansion)
{
    ExpansionMessages all = {0};
    EACH (const Diagnostic, diagnostic, expansion->diagnostics.list)
        add_message(expansion, &all, diagnostic->span, diagnostic->message, NULL);
    EACH (const Diagnostic, warning, expansion->warnings.list) {
        add_message(expansion, &all, warning->span, warning->message, NULL);
        all.items[all.count - 1].is_warning = true;
    }
    EACH (const Finding, finding, expansion->findings)
        add_message(expansion, &all, finding->span, finding->message, finding);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_messages);
    ExpansionMessages distinct = {0};
    EACH (const ExpansionMessage, message, all)
        if (message == all.items || compare_messages(message - 1, message) != 0)
            PUSH(expansion->sources.arena, &distinct, *message);
    return distinct;
}

void expansion_print_messages(const Expansion *expansion, FILE *out)
{
    ExpansionMessages messages = expansion_messages(expansion);
    EACH (const ExpansionMessage, message, messages) {
        if (message->finding)
            report_print_finding(expansion->sources.arena,
                                 &(PlacedFinding){*message->finding, .place = message->place},
                                 message->line, out);
        else
            excerpt_print(out, message->place, message->line,
                          message->is_warning ? "warning" : "error", message->text);
    }
}
