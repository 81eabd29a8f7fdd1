/* Look-ups in an instruction set's list of extensions. */
#include "isa/extensions.h"

const ExtensionRow *extension_named(const Isa *isa, Text name)
{
    for (const ExtensionRow *row = isa->extensions; row->name; row++)
        if (text_is_any_case(name, row->name))
            return row;
    return NULL;
}

void extensions_add(const Isa *isa, const char *names, FeatureSet *features)
{
    for (Text rest = text_of(names); rest.length;) {
        Text name = text_split(&rest, ' ');
        set_feature(features, table_find_feature(isa->table, name), true);
        const ExtensionRow *row = extension_named(isa, name);
        if (row)
            extensions_add(isa, row->implies, features);
    }
}

const char *extension_with_feature(const Isa *isa, unsigned feature)
{
    const char *name = isa->table->text + isa->table->features[feature];
    if (extension_named(isa, text_of(name)))
        return name;
    for (const ExtensionRow *row = isa->extensions; row->name; row++) {
        FeatureSet features = {0};
        extensions_add(isa, row->name, &features);
        if (has_feature(&features, feature))
            return row->name;
    }
    return name;
}

const char *extension_missing(const Isa *isa, const Instruction *instruction,
                              const FeatureSet *features)
{
    unsigned feature = instruction->form ? missing_feature(instruction->form, features) : 0;
    return feature ? extension_with_feature(isa, feature) : NULL;
}
