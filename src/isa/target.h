/* A target is a value: an instruction set, the state in which its assembler starts, and what the
 * compiler does with registers and the stack. Flags and attributes change a copy per function. */
#ifndef INLAY_ISA_TARGET_H
#define INLAY_ISA_TARGET_H

#include "isa/isa.h"

typedef enum System {
    SYSTEM_LINUX,
    SYSTEM_WINDOWS,
    SYSTEM_DARWIN,
    SYSTEM_BSD,
    SYSTEM_NONE,
} System;

/* For each file, a set of register numbers. */
typedef struct RegisterSet {
    uint64_t numbers[MAX_REGISTER_FILES];
} RegisterSet;

static inline bool has_register(const RegisterSet *set, Register reg)
{
    return set->numbers[reg.file] >> reg.number & 1;
}

struct Target {
    const char *name;   /* the bare name, such as "x86_64" */
    const char *triple; /* as Clang takes it */
    /* For a name with no compile command: the GCC that builds for it, and flags, with blanks
     * between, that make that compiler and Clang do so. Either may be NULL. */
    const char *compiler;
    const char *flags;
    const Isa *isa;
    System system;
    Mode mode;
    uint8_t pointer_size;
    uint16_t red_zone;
    Register stack_pointer;
    Register frame_pointer;
    Register link;           /* holds the return address; none if that is on the stack */
    RegisterSet allocatable; /* where the compiler may keep a value */
    RegisterSet fixed;       /* kept from the compiler by a flag or a platform */
    RegisterSet preserved;   /* by a callee */
    uint8_t used_lanes[MAX_REGISTER_FILES]; /* how much of a register the compiler can use */
    uint32_t options;                       /* the instruction set's own */
};

static inline bool is_stack_file(const Target *target, unsigned file)
{
    return target->isa->files[file].role == ROLE_STACK;
}

enum {
    INSTRUCTION_SET_COUNT = 4
};

extern const Isa *const instruction_sets[INSTRUCTION_SET_COUNT];

/* `name` is a bare name or a triple; NULL means the host. False if inlay has no table for it. */
bool target_find(Arena *arena, const char *name, Target *target);

/* The bare names that target_find knows, for messages. */
const char *target_names(Arena *arena);

/* What to tell someone for whose `name` target_find failed. */
const char *target_complaint(Arena *arena, const char *name);

/* Selects one of Isa.syntaxes. False if there is none of that name. */
bool target_set_syntax(Target *target, const char *name);

/* What the flags, the predefined macros and the attributes of a function say about its target. */
typedef enum SettingKind {
    SETTING_FLAG,      /* one argument of the compile command */
    SETTING_MACRO,     /* a predefined macro that is among Compilers.macros */
    SETTING_ATTRIBUTE, /* one item of a `target` attribute */
} SettingKind;

typedef struct Setting {
    SettingKind kind;
    const char *text;
} Setting;

/* Features come from the macros alone, as only the compiler knows what each -march implies. */
void target_configure(Target *target, const Setting *settings, size_t count);

#endif
