#include "write/report/listing.h"

#include "write/report/excerpt.h"

enum {
    OFFSET_WIDTH = 8,
    BYTES_PER_ROW = 10,
    SOURCE_COLUMN = OFFSET_WIDTH + 1 + 3 * BYTES_PER_ROW + 2,
    EFFECTS_COLUMN = SOURCE_COLUMN + 4,
};

static const char *const flow_names[] = {
    [INLAY_FLOW_JUMP] = "jump", [INLAY_FLOW_BRANCH] = "branch",
    [INLAY_FLOW_CALL] = "call", [INLAY_FLOW_RETURN] = "return",
    [INLAY_FLOW_STOP] = "stop", [INLAY_FLOW_SYSTEM_CALL] = "system call",
};

/* Returns how many columns it took. */
static int print_row(FILE *out, const uint8_t *bytes, size_t offset, size_t end)
{
    static const char digits[] = "0123456789abcdef";
    char row[3 * BYTES_PER_ROW];
    int length = 0;
    for (size_t i = offset; i < end && i < offset + BYTES_PER_ROW; i++) {
        row[length++] = ' ';
        row[length++] = digits[bytes[i] >> 4];
        row[length++] = digits[bytes[i] & 0xf];
    }
    return fprintf(out, "%0*zx %.*s", OFFSET_WIDTH, offset, length, row);
}

static void print_heading(FILE *out, const char *heading)
{
    fprintf(out, "%*s%-8s", EFFECTS_COLUMN, "", heading);
}

/* Registers come before flags, and a question mark follows what is optional. */
static void print_uses(FILE *out, const char *heading, const inlay_register_use *uses, size_t count)
{
    if (!count)
        return;
    print_heading(out, heading);
    const char *separator = "";
    for (int flags = 0; flags < 2; flags++) {
        for (size_t i = 0; i < count; i++) {
            if (uses[i].is_flag != flags)
                continue;
            fprintf(out, "%s%s%s", separator, uses[i].name, uses[i].is_optional ? "?" : "");
            separator = ", ";
        }
    }
    fputc('\n', out);
}

static void print_memory(FILE *out, const inlay_memory_use *use)
{
    print_heading(out, "memory:");
    fprintf(out, "%s%s ",
            !use->writes ? "reads"
            : use->reads ? "reads and writes"
                         : "writes",
            use->is_optional ? "?" : "");
    if (use->size)
        fprintf(out, "%u byte%s ", use->size, use->size == 1 ? "" : "s");
    fputs(use->address ? "at " : "anywhere", out);
    excerpt_print_text(out, text_of(use->address ? use->address : ""));
    if (use->repeats)
        fprintf(out, ", %s times", use->repeats);
    fputc('\n', out);
}

static void print_effects(FILE *out, const inlay_effects *effects)
{
    print_uses(out, "reads:", effects->reads, effects->read_count);
    print_uses(out, "writes:", effects->writes, effects->write_count);
    for (size_t i = 0; i < effects->memory_count; i++)
        print_memory(out, &effects->memory[i]);
    if (effects->pushes || effects->pops) {
        print_heading(out, "stack:");
        fprintf(out, "pushes %u, pops %u\n", effects->pushes, effects->pops);
    }
    if (effects->flow != INLAY_FLOW_NEXT) {
        print_heading(out, "flow:");
        fprintf(out, "%s\n", flow_names[effects->flow]);
    }
    if (effects->trait_count)
        print_heading(out, "traits:");
    for (size_t i = 0; i < effects->trait_count; i++)
        fprintf(out, "%s%s", effects->traits[i], i + 1 < effects->trait_count ? ", " : "\n");
}

/* As in a hex dump, one star stands for rows that repeat the row above them. */
static void print_further_rows(FILE *out, const uint8_t *bytes, size_t start, size_t end)
{
    bool is_starred = false;
    for (size_t at = start + BYTES_PER_ROW; at < end; at += BYTES_PER_ROW) {
        bool repeats = at + BYTES_PER_ROW < end &&
                       memcmp(bytes + at, bytes + at - BYTES_PER_ROW, BYTES_PER_ROW) == 0;
        if (!repeats)
            print_row(out, bytes, at, end);
        fputs(!repeats ? "\n" : is_starred ? "" : "*\n", out);
        is_starred = repeats;
    }
}

static void print_entry(FILE *out, const uint8_t *bytes, const inlay_entry *entry)
{
    size_t end = entry->offset + entry->size;
    fprintf(out, "%*s", SOURCE_COLUMN - print_row(out, bytes, entry->offset, end), "");
    if (entry->decoded)
        fprintf(out, "%s  (decoded from line %u)", entry->decoded, entry->line);
    else
        excerpt_print_text(out, (Text){entry->source.start, entry->source.length});
    fputc('\n', out);
    print_further_rows(out, bytes, entry->offset, end);
    if (entry->effects)
        print_effects(out, entry->effects);
}

static void print_label(FILE *out, const inlay_symbol *label)
{
    fprintf(out, "%0*zx%*s", OFFSET_WIDTH, label->offset, SOURCE_COLUMN - OFFSET_WIDTH - 2, "");
    excerpt_print_text(out, text_of(label->name));
    fputs(":\n", out);
}

void listing_print(FILE *out, const inlay_assembly *assembly)
{
    size_t label = 0;
    for (size_t i = 0; i < assembly->entry_count && !ferror(out); i++) {
        const inlay_entry *entry = &assembly->entries[i];
        while (label < assembly->label_count && assembly->labels[label].offset <= entry->offset)
            print_label(out, &assembly->labels[label++]);
        print_entry(out, assembly->bytes, entry);
    }
    while (label < assembly->label_count)
        print_label(out, &assembly->labels[label++]);
}
