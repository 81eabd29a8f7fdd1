#include "contract/clobber_list.h"

#include "base/words.h"
#include "isa/dialect.h"

void clobber_list_add(Arena *arena, ClobberList *list, const Target *target, Register reg,
                      bool is_certain)
{
    const char *name = target->isa->compilers->clobber_name(target, reg);
    const char *condition =
        is_certain ? NULL : target->isa->dialect->clobber_condition(target, reg);
    EACH (Clobbered, known, *list) {
        if (strcmp(known->name, name) == 0) {
            known->condition = condition ? known->condition : NULL;
            return;
        }
    }
    PUSH(arena, list, (Clobbered){name, condition});
}

AbsenceChecks clobber_list_checks(Arena *arena, const ClobberList *list, const Target *target)
{
    Words conditions = {0};
    EACH (const Clobbered, clobber, *list)
        if (clobber->condition && target->isa->dialect->absence_check)
            words_add_once(arena, &conditions, clobber->condition);
    AbsenceChecks checks = {0};
    EACH (const char *, condition, conditions) {
        const char *statement = target->isa->dialect->absence_check(*condition);
        /* It is for GCC alone, and not for a libclang that poses as GCC. */
        if (statement)
            PUSH(arena, &checks,
                 (AbsenceCheck){
                     format_text(arena, "(!%s && !defined(__is_target_arch))", *condition),
                     statement});
    }
    return checks;
}
