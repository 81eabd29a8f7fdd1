/* The clobbers of a statement that inlay writes. It is to be compiled with any flags, and GCC
 * refuses a clobber of a register that the build does not have. */
#ifndef INLAY_CONTRACT_CLOBBER_LIST_H
#define INLAY_CONTRACT_CLOBBER_LIST_H

#include "isa/target.h"

typedef struct Clobbered {
    const char *name;
    const char *condition; /* for #if; NULL if the compiler always takes it */
} Clobbered;

typedef ARRAY(Clobbered) ClobberList;

/* `is_certain` says that only builds which have the register need be served. */
void clobber_list_add(Arena *arena, ClobberList *list, const Target *target, Register reg,
                      bool is_certain);

/* A function's `target` attribute can give it registers that no macro tells of. This is a statement
 * that fails to build there, for the builds that leave out the clobbers of those registers. */
typedef struct AbsenceCheck {
    const char *condition; /* for #if */
    const char *statement;
} AbsenceCheck;

typedef ARRAY(AbsenceCheck) AbsenceChecks;

AbsenceChecks clobber_list_checks(Arena *arena, const ClobberList *list, const Target *target);

#endif
