/* Turns items into the entries of a listing. The values of one directive become one entry, unless
 * effects are wanted and they decode as instructions. */
#include "assemble/flat.h"

enum {
    LONGEST_DECODED = 64 /* a longer fill or string is taken to be data */
};

typedef struct Listing {
    const Sources *sources;
    const Isa *isa;
    bool has_effects;
    Effects scratch;
    ARRAY(inlay_entry) entries;
    const Section *section;
    uint64_t section_start; /* in the flat bytes */
} Listing;

static inlay_entry *add_entry(Listing *listing, inlay_entry_kind kind, const Item *item,
                              uint64_t start, uint64_t end)
{
    FilePlace place = sources_file_place(listing->sources, item->statement, NULL);
    Text source = sources_text(listing->sources, item->statement);
    PUSH(listing->sources->arena, &listing->entries,
         (inlay_entry){kind, place.line, place.column, listing->section_start + start, end - start,
                       .source = {source.start, source.length}});
    return &listing->entries.items[listing->entries.count - 1];
}

static uint64_t item_end(const Item *item)
{
    return item->offset + item->size;
}

/* Lists the item from `start` on. */
static void list_item(Listing *listing, const Item *item, uint64_t start)
{
    static const inlay_entry_kind kinds[] = {
        [ITEM_INSTRUCTION] = INLAY_INSTRUCTION,
        [ITEM_DATA] = INLAY_DATA,
        [ITEM_PADDING] = INLAY_PADDING,
    };
    if (listing->entries.count && item > listing->section->items.items &&
        item[-1].statement.begin == item->statement.begin) {
        inlay_entry *last = &listing->entries.items[listing->entries.count - 1];
        if (last->kind == INLAY_DATA) {
            last->size += item->size;
            last->source.length = item->statement.end - item->statement.begin;
            return;
        }
    }
    inlay_entry *entry = add_entry(listing, kinds[item->kind], item, start, item_end(item));
    if (listing->has_effects && item->kind == ITEM_INSTRUCTION)
        entry->effects =
            describe_effects(listing->isa, &item->mode, item->instruction, &listing->scratch);
}

/* Decodes one instruction that starts in a data item. It may go on through more data, and may end
 * with the whole of an instruction that the data is a prefix to. Returns its size, or zero. */
static size_t list_decoded(Listing *listing, const Item *item, uint64_t start)
{
    const Section *section = listing->section;
    const Item *items_end = section->items.items + section->items.count;
    const Item *last = item;
    while (last + 1 < items_end && last->kind == ITEM_DATA && last[1].kind != ITEM_PADDING &&
           item_end(last) - start < MAX_INSTRUCTION_SIZE)
        last++;
    Mode mode = item->mode;
    Instruction instruction;
    size_t size =
        listing->isa->decode(&mode, section->bytes + start, item_end(last) - start, &instruction);
    uint64_t end = start + size;
    if (!size || (last->kind == ITEM_INSTRUCTION && end > last->offset && end < item_end(last)))
        return 0;

    Buffer text = {.arena = listing->sources->arena};
    listing->isa->print(&item->mode, &instruction, &text);
    inlay_entry *entry = add_entry(listing, INLAY_INSTRUCTION, item, start, end);
    entry->decoded = buffer_text(&text).start;
    entry->effects = describe_effects(listing->isa, &item->mode, &instruction, &listing->scratch);
    return size;
}

static void list_section(Listing *listing)
{
    bool decodes = listing->has_effects && listing->section->is_code;
    uint64_t listed = 0;
    EACH (const Item, item, listing->section->items) {
        while (listed < item_end(item)) {
            bool is_decoded = decodes && item->kind == ITEM_DATA && item->size <= LONGEST_DECODED &&
                              listing->entries.count < ITEM_LIMIT;
            size_t size = is_decoded ? list_decoded(listing, item, listed) : 0;
            if (!size)
                list_item(listing, item, listed);
            listed = size ? listed + size : item_end(item);
        }
    }
}

void list_entries(const Sources *sources, const Isa *isa, const Assembly *assembly,
                  const inlay_options *options, inlay_assembly *result)
{
    Listing listing = {sources, isa, options->detail >= INLAY_EFFECTS,
                       .scratch = {.arena = sources->arena}};
    EACH (const Section, section, assembly->sections) {
        listing.section = section;
        listing.section_start = section->address - options->address;
        if (section->is_loaded)
            list_section(&listing);
    }
    result->entries = listing.entries.items;
    result->entry_count = listing.entries.count;
}
