/* What a finding is known by from run to run: its file, rule, subject and line of text, as the
 * members of a JSON object. It holds no line number, so it outlasts edits around the finding.
 * Baselines and code review services store it, so it must never change. */
#ifndef INLAY_WRITE_REPORT_IDENTITY_H
#define INLAY_WRITE_REPORT_IDENTITY_H

#include "write/report/lines.h"
#include "write/report/report.h"

/* The folder that holds a file, resolved and with a closing slash. */
const char *identity_folder(Arena *arena, const char *path);

/* How an identity names a file: by the way to it from such a folder. */
const char *identity_file(Arena *arena, const char *folder, const char *file);

const char *identity_of(Arena *arena, const char *file, const char *rule, const char *subject,
                        const char *text);

const char *identify(Lines *lines, const char *folder, const PlacedFinding *placed);

#endif
