#include "write/report/json_values.h"

#include "base/utf8.h"

/* JSON holds only Unicode, so the bytes of a name that is not UTF-8 are taken for Latin-1. */
json_t *string_of(Arena *arena, const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    return string ? string : json_string(utf8_from_latin1(arena, text_of(text)).start);
}

json_t *place_of(Arena *arena, FilePlace place)
{
    return json_pack("{s:o, s:I, s:I}", "file", string_of(arena, place.file), "line",
                     (json_int_t)place.line, "column", (json_int_t)place.column);
}

json_t *merge(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *append(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

bool print_document(json_t *root, FILE *out)
{
    if (!root)
        return false;
    json_dumpf(root, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(root);
    return true;
}
