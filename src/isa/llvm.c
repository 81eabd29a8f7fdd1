/* What LLVM's back ends have in common. */
#include "isa/llvm.h"

const LlvmCarrier *llvm_carrier(const Target *target, unsigned file, uint64_t size)
{
    for (const LlvmCarrier *carrier = target->isa->llvm->carriers; carrier->type; carrier++)
        if (carrier->file == file && size <= carrier->size &&
            (!carrier->address_size || carrier->address_size == target->mode.address_size))
            return carrier;
    return NULL;
}

const char *llvm_triple(Arena *arena, const Target *target)
{
    Text rest = text_of(target->triple);
    Text architecture = text_split(&rest, '-');
    Text after_vendor = rest;
    Text vendor = text_split(&after_vendor, '-');
    bool is_none_vendor = text_is(vendor, "none") && target->system != SYSTEM_NONE;
    if (is_none_vendor || text_is_among(vendor, "unknown pc apple w64"))
        rest = after_vendor;
    else if (after_vendor.length && target->system == SYSTEM_LINUX && strstr(rest.start, "linux"))
        rest = text_of(strstr(rest.start, "linux"));
    if (target->system == SYSTEM_WINDOWS) {
        bool is_gnu = strstr(rest.start, "gnu") || strstr(rest.start, "mingw");
        rest = text_of(strstr(rest.start, "cyg") ? "windows-cygnus"
                       : is_gnu                  ? "windows-gnu"
                                                 : "windows-msvc");
    }
    if (text_is_among(rest, "elf eabi eabihf"))
        rest = text_of(format_text(arena, "none-%s", rest.start));
    if (target->isa->llvm->refine_triple)
        target->isa->llvm->refine_triple(arena, target, &architecture, &rest);
    return format_text(arena, "%.*s-%s-%.*s", TEXT_ARGUMENTS(architecture),
                       target->system == SYSTEM_DARWIN ? "apple" : "unknown", TEXT_ARGUMENTS(rest));
}

void llvm_add_reserved(const Target *target, const char *prefix, uint64_t numbers, Buffer *text)
{
    numbers &= target->fixed.numbers[target->stack_pointer.file];
    for (; numbers; numbers &= numbers - 1)
        buffer_format(text, ",+reserve-%s%u", prefix, first_bit(numbers));
}
