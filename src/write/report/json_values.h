/* What the JSON writers share. Each returns NULL if memory has run out. */
#ifndef INLAY_WRITE_REPORT_JSON_VALUES_H
#define INLAY_WRITE_REPORT_JSON_VALUES_H

#include "base/source.h"

#include <jansson.h>

/* JSON's null for NULL. */
json_t *string_of(Arena *arena, const char *text);

json_t *place_of(Arena *arena, FilePlace place);

/* These take over both arguments, and give NULL if either is. */
json_t *append(json_t *list, json_t *item);
json_t *merge(json_t *object, json_t *more);

/* Prints and frees `root`. False if it is NULL. */
bool print_document(json_t *root, FILE *out);

#endif
