/* Joins what an arm declares to what its instructions were found to need: which way each value
 * goes, and what else the compiler must assume. */
#include "read/portable/stages.h"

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

void check_pins(const Portable *portable)
{
    EACH (Binding *, second, portable->bindings)
        for (Binding **first = portable->bindings.items; first < second; first++)
            if (have_same_pin(*first, *second) &&
                !(is_declared(*first, DIRECTION_IN) && is_declared(*second, DIRECTION_OUT)) &&
                !(is_declared(*first, DIRECTION_OUT) && is_declared(*second, DIRECTION_IN)))
                diagnose(portable->diagnostics, (*second)->declaration->detail.span,
                         "'%s' is already in that register", (*first)->name);
}

void read_sets(Portable *portable)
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
        bool is_fresh = needs->needs_old_value && has_nothing_to_keep(portable, binding);
        binding->starts_at_zero = is_fresh && is_general(portable, binding);
        needs->needs_old_value &= !is_fresh;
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

void settle_contract(Portable *portable)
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
