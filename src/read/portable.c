/* Runs the stages, and holds what the arm declares against what they found. */
#include "read/portable_stages.h"

#include "isa/extensions.h"

bool allow_unreadable(Portable *portable, Span span, const char *reason)
{
    if (portable->machine)
        return diagnose(portable->diagnostics, span, "%s", reason);
    bool is_first = !portable->is_opaque;
    portable->is_opaque = portable->is_uncertain = true;
    if (portable->arm->has_clobbers || !is_first)
        return portable->arm->has_clobbers;
    return diagnose(portable->diagnostics, span,
                    "%s; for what inlay cannot read, an arm must declare its operands and its "
                    "'clobbers'",
                    reason);
}

bool portable_has_goto(const Portable *portable)
{
    EACH (Binding *, binding, portable->bindings)
        if ((*binding)->kind == BINDING_LABEL)
            return true;
    return false;
}

static bool have_same_pin(const Binding *a, const Binding *b)
{
    if (a == b || !a->declaration || !b->declaration ||
        !(a->declaration->places & b->declaration->places & PLACE_MACHINE))
        return false;
    return a->pin.file
               ? same_register(a->pin, b->pin) && register_lanes(a->pin) & register_lanes(b->pin)
               : text_equal(a->declaration->detail.text, b->declaration->detail.text);
}

const Binding *shares_pin(const Portable *portable, const Binding *binding)
{
    EACH (Binding *, other, portable->bindings)
        if (have_same_pin(*other, binding))
            return *other;
    return NULL;
}

/* One register can bring one value in, and take one out. */
static void check_pins(const Portable *portable)
{
    EACH (Binding *, second, portable->bindings)
        for (Binding **first = portable->bindings.items; first < second; first++)
            if (have_same_pin(*first, *second) &&
                !(is_declared(*first, DIRECTION_IN) && is_declared(*second, DIRECTION_OUT)) &&
                !(is_declared(*first, DIRECTION_OUT) && is_declared(*second, DIRECTION_IN)))
                diagnose(portable->diagnostics, (*second)->declaration->detail.span,
                         "'%s' is already in that register", (*first)->name);
}

static void read_sets(Portable *portable)
{
    const Target *target = portable->target;
    EACH (const Spelled, name, portable->arm->sets) {
        Register reg;
        if (!find_named_register(portable, name, &reg))
            continue;
        if (has_register(&target->allocatable, reg) && !is_reserved(portable, reg))
            diagnose(portable->diagnostics, name->span,
                     "the compiler keeps its own values in %.*s, so it cannot be set for good",
                     TEXT_ARGUMENTS(name->text));
        portable->sets.numbers[reg.file] |= BIT(reg.number);
    }
}

static void read_clobber(Portable *portable, const Spelled *name)
{
    const Target *target = portable->target;
    Needs *needs = &portable->needs;
    Choice named;
    if (text_is(name->text, "memory")) {
        needs->is_barrier = true;
    } else if (text_is(name->text, "cc")) {
        needs->writes_flags = true;
    } else if (!target) {
        PUSH(portable->arena, &portable->clobbers,
             (Clobbered){text_copy(portable->arena, name->text), NULL});
    } else if (!target->isa->compilers->named_register(target, name->text, (CType){0}, &named)) {
        diagnose(portable->diagnostics, name->span, "%s has no register '%.*s'", target->name,
                 TEXT_ARGUMENTS(name->text));
    } else {
        Register reg = {named.file, .number = (uint8_t)first_bit(named.numbers)};
        needs->writes_flags |= target->isa->files[reg.file].role == ROLE_FLAGS;
        if (same_register(reg, target->stack_pointer))
            diagnose(
                portable->diagnostics, name->span,
                "the stack pointer cannot be clobbered; an arm that moves it for good 'sets' it");
        EACH (Binding *, binding, portable->bindings)
            if (same_register((*binding)->pin, reg) &&
                register_lanes((*binding)->pin) & bit_run(named.offset, named.width))
                diagnose(portable->diagnostics, name->span,
                         "'%s' is in that register, so it is no clobber", (*binding)->name);
        PUSH(portable->arena, &needs->registers,
             (WrittenRegister){reg, bit_run(named.offset, named.width), true, true});
    }
}

/* An arm that asks for no feature is taken to be guarded at run time. One that lists its features
 * has to list them all. */
static void note_extension(Portable *portable, const Item *item, Diagnostics *mistakes)
{
    const ArmTarget *heading = portable->heading;
    FeatureSet features = portable->features;
    const char *name;
    const char *previous = "";
    while ((name = extension_missing(portable->target->isa, item->instruction, &features)) &&
           strcmp(name, previous) != 0) {
        Extension extension;
        const char *nearest;
        if (heading->extensions.count) {
            diagnose(mistakes, item->instruction->span,
                     "'%.*s' needs '%s', which is not among the features that this arm asks for",
                     TEXT_ARGUMENTS(sources_text(portable->sources, item->instruction->span)),
                     name);
            return;
        }
        words_add_once(portable->arena, &portable->extensions, name);
        if (platform_extension(portable->arena, heading->platform, text_of(name), &extension,
                               &nearest))
            feature_set_add(&features, &extension.features);
        previous = name;
    }
}

void note_extensions(Portable *portable, const Assembly *assembly, Diagnostics *mistakes)
{
    EACH (const Section, section, assembly->sections)
        EACH (const Item, item, section->items)
            if (item->kind == ITEM_INSTRUCTION && item->instruction->form)
                note_extension(portable, item, mistakes);
}

/* The instruction set's views, as they are for one target. */
static const Dialect *fit_dialect(Arena *arena, const Target *target)
{
    Dialect *dialect = arena_copy(arena, target->isa->dialect, 1, sizeof *dialect);
    View *views = NEW_ARRAY(arena, View, dialect->view_count);
    size_t count = 0;
    for (size_t i = 0; i < dialect->view_count; i++) {
        View view = dialect->views[i];
        bool is_too_wide = view.size > target->used_lanes[view.file];
        view.size = is_too_wide ? target->used_lanes[view.file] : view.size;
        if (view.size && !(is_too_wide && count && views[count - 1].file == view.file))
            views[count++] = view;
    }
    dialect->views = views;
    dialect->view_count = count;
    return dialect;
}

void find_portable_target(Portable *portable)
{
    const ArmTarget *heading = portable->heading;
    if (!heading || heading->platform->lines != LINES_ALL)
        return;
    Target *target = NEW(portable->arena, Target);
    uint64_t may_pin = 0;
    target_find(portable->arena, heading->platform->name, target);
    portable->target = target;
    portable->usual_registers = target->allocatable;
    target->isa->dialect->generalise(target, &portable->features);
    if (portable->machine)
        target->mode.features = portable->machine->mode.features;
    portable->dialect = fit_dialect(portable->arena, target);
    EACH (const Extension, extension, heading->extensions) {
        feature_set_add(&portable->features, &extension->features);
        feature_set_add(&target->mode.features, &extension->features);
    }
    portable->view_numbers = NEW_ARRAY(portable->arena, uint64_t, portable->dialect->view_count);
    for (size_t i = 0; i < portable->dialect->view_count; i++) {
        const View *view = &portable->dialect->views[i];
        Text letters = text_of(view->registers);
        portable->view_numbers[i] = letter_numbers(portable, text_split(&letters, ' '), view->size);
    }
    portable->reserved = portable->dialect->reserved(target, &may_pin);
    portable->unpinnable = portable->reserved & ~may_pin;
    target->fixed.numbers[target->stack_pointer.file] |= portable->unpinnable;
}

static void leave_unread(Portable *portable)
{
    EACH (Row, row, portable->rows) {
        PUSH(portable->arena, &row->readings, (Reading){0});
        if (row->kind == ROW_LABEL)
            continue;
        row->kind = ROW_UNREADABLE;
        allow_unreadable(portable, row->line->span,
                         format_text(portable->arena, "%s has no table of instructions",
                                     portable->heading->platform->name));
    }
    EACH (Binding *, binding, portable->bindings)
        (*binding)->letters = "r";
    portable->needs.falls_through = true;
}

/* What is not known to be overwritten keeps its value, and nothing shares a register. */
static void assume_the_worst(Portable *portable, Binding *binding)
{
    OperandNeeds *needs = &binding->needs;
    if (portable->is_opaque && !binding->declaration && binding->kind == BINDING_VALUE)
        diagnose(portable->diagnostics, binding->span,
                 "inlay cannot read all of this arm, so '%s' must be declared", binding->name);
    binding->is_early = true;
    needs->written_size = 0;
    needs->is_written_before_goto = needs->is_written |= binding->is_written;
    needs->needs_old_value = !is_declared(binding, DIRECTION_OUT);
    memset(needs->entry_size, binding->widest, sizeof needs->entry_size);
}

/* Whether part of an output may be left as it was, and C cannot put the rest beside it. */
static bool may_keep_part(const Portable *portable, const Binding *binding)
{
    unsigned size = binding->needs.written_size;
    bool is_whole_type = count_bits(size) == 1 && size <= sizeof(uint64_t) &&
                         (is_general(portable, binding) || size >= sizeof(float));
    if (is_in_memory(binding))
        return binding->access_size > sizeof(uint64_t);
    return size && (!is_whole_type || binding->has_partial_view);
}

/* `bsf` keeps an old value if there is one, but is mostly given a fresh variable. */
static bool has_nothing_to_keep(const Portable *portable, const Binding *binding)
{
    EACH (const Text, name, portable->arm->unset_names)
        if (text_is(*name, binding->name))
            return binding->needs.may_be_unset && !portable->is_uncertain;
    return false;
}

static void settle_direction(Portable *portable, Binding *binding)
{
    OperandNeeds *needs = &binding->needs;
    if (portable->is_uncertain)
        assume_the_worst(portable, binding);
    if (!binding->declaration) {
        needs->needs_old_value &= !has_nothing_to_keep(portable, binding);
        binding->is_output = needs->is_written;
        binding->is_input =
            !needs->is_written || needs->needs_old_value || may_keep_part(portable, binding);
    } else {
        binding->is_output =
            is_declared(binding, DIRECTION_OUT) || is_declared(binding, DIRECTION_INOUT);
        /* An output that a goto edge may take unwritten keeps its value there. */
        binding->is_input =
            binding->expression &&
            (!is_declared(binding, DIRECTION_OUT) ||
             (needs->needs_old_value && is_in_memory(binding) && needs->is_written) ||
             (needs->needs_old_value && is_in_register(binding) && needs->is_written_before_goto &&
              !shares_pin(portable, binding)));
    }
    binding->is_written = binding->is_output || is_declared(binding, DIRECTION_TMP) ||
                          (needs->is_written && !shares_pin(portable, binding));
    needs->is_written_before_goto |= portable->is_opaque || binding->kind == BINDING_FLAG;
    if (binding->is_input)
        needs->written_size = 0;
}

/* An instruction that needs only part of its view means to cut the value, as a shift's count is. */
static bool could_be_cut(const Portable *portable, const Binding *binding)
{
    return is_general(portable, binding) && binding->is_input &&
           binding->widest < portable->target->used_lanes[binding->file] &&
           binding->needs.entry_size[OUTPUT_RANKS - 1] >= binding->widest &&
           !binding->has_chosen_view && !binding->pin.file && !binding->special &&
           !is_in_a_width(portable, binding);
}

static void settle_contract(Portable *portable)
{
    Needs *needs = &portable->needs;
    bool has_output = false;
    EACH (Binding *, binding, portable->bindings) {
        settle_direction(portable, *binding);
        (*binding)->uncut_size = could_be_cut(portable, *binding) ? (*binding)->widest : 0;
        has_output |= (*binding)->is_output;
        /* The register that it names may be the flags, or control anything. */
        needs->writes_flags |= (*binding)->kind == BINDING_PARAMETER;
        needs->is_volatile |= (*binding)->kind == BINDING_PARAMETER;
    }
    /* The analysis has one output for a register, though its parts may hold several. */
    EACH (Binding *, binding, portable->bindings)
        EACH (Binding *, other, portable->bindings)
            if ((*binding)->pin.file && same_register((*binding)->pin, (*other)->pin))
                (*binding)->is_early |= (*other)->is_early;
    EACH (const Spelled, name, portable->arm->clobbers)
        read_clobber(portable, name);
    needs->falls_through |= portable->is_opaque;
    needs->writes_flags |= portable->is_opaque;
    needs->is_barrier |= portable->is_opaque || !has_output || portable->arm->sets.count;
    needs->is_volatile |= needs->is_barrier || portable->is_uncertain || portable->extensions.count;
}

static bool read_lines(Portable *portable, Findings *findings)
{
    size_t first = portable->diagnostics->list.count;
    read_sets(portable);
    if (!find_views(portable) || !find_widths(portable) ||
        has_mistake_since(portable->diagnostics, first) || !infer_contract(portable, findings))
        return false;
    choose_constant_letters(portable);
    return true;
}

static bool read_as_written(Sources *sources, const Arm *arm, const ArmTarget *heading,
                            Portable *portable, Diagnostics *diagnostics, Findings *findings)
{
    size_t first = diagnostics->list.count;
    *portable = (Portable){sources->arena, sources, diagnostics, arm, .heading = heading};
    find_portable_target(portable);
    if (!gather_bindings(portable))
        return false;
    check_pins(portable);
    if (!portable->target)
        leave_unread(portable);
    if (has_mistake_since(diagnostics, first) ||
        (portable->target && !read_lines(portable, findings)))
        return false;
    settle_contract(portable);
    return !has_mistake_since(diagnostics, first) && (!portable->target || plan_guard(portable));
}

/* Mistakes are reported as the arm is written. If it is wrong only when folded, it stays unfolded.
 */
bool portable_read(Sources *sources, const Arm *arm, const ArmTarget *heading, Portable *portable,
                   Diagnostics *diagnostics, Findings *findings)
{
    if (!read_as_written(sources, arm, heading, portable, diagnostics, findings))
        return false;
    const Arm *shorter = portable->target ? fold_moves(portable) : NULL;
    Portable folded;
    if (!shorter || !read_as_written(sources, shorter, heading, &folded,
                                     &(Diagnostics){.arena = sources->arena}, &(Findings){0}))
        return true;
    EACH (Binding *, binding, folded.bindings)
        EACH (Binding *, unfolded, portable->bindings)
            if (strcmp((*binding)->name, (*unfolded)->name) == 0)
                (*binding)->uncut_size = (*unfolded)->uncut_size;
    *portable = folded;
    portable->diagnostics = diagnostics;
    return true;
}
