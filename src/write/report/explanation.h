/* What the manual says of each rule. The build embeds docs/rules.md, where a rule's section is a
 * heading, a sentence, a paragraph and the examples. */
#ifndef INLAY_WRITE_REPORT_EXPLANATION_H
#define INLAY_WRITE_REPORT_EXPLANATION_H

#include "contract/finding.h"

/* The parts are Markdown, and do not end in a newline. */
typedef struct Explanation {
    Text summary;
    Text detail;
    Text examples;
} Explanation;

Explanation explanation_of(Arena *arena, Rule rule);

#endif
