/* A statement's constraints and clobbers, and the placements of its operands that they allow. */
#ifndef INLAY_READ_GNU_CONSTRAINTS_H
#define INLAY_READ_GNU_CONSTRAINTS_H

#include "read/gnu/gnu.h"

enum {
    NOT_TIED = -1,
    GNU_OPERAND_LIMIT = 64, /* GCC's is 30 */
};

/* What one operand allows in one of the alternatives that commas separate. */
typedef struct Allowance {
    Choices choices;
    int tied_to;
    bool is_early;
} Allowance;

typedef struct Constraints {
    Contract contract;
    size_t alternative_count;
    Allowance **allowances; /* by operand, then by alternative */
} Constraints;

/* Takes a modifier or one constraint, other than a tie, off `letters`, and adds what it allows. */
bool gnu_take_letter(Arena *arena, const Target *target, const CValue *value, Text *letters,
                     Choices *choices);

/* False, with a finding in the reading, if something cannot be read or is impossible. */
bool gnu_read_constraints(GnuReading *reading, Constraints *constraints);

/* A list of blocks that have operands and a contract but no instructions yet. */
typedef ARRAY(Block *) Placements;

/* Empty, with a finding, if no alternative can be met. */
Placements gnu_place_operands(GnuReading *reading, const Constraints *constraints);

/* Adds a finding about an operand's constraint, or about the statement for SIZE_MAX. Returns
 * false. */
bool gnu_refuse(GnuReading *reading, Rule rule, size_t operand, const char *format, ...)
    PRINTF_LIKE(4);

const char *gnu_operand_label(const GnuReading *reading, size_t operand);

#endif
