/* Reads one MSVC `__asm` block, or a run of them, and gives the GNU statement that does the same,
 * with the tightest contract that is right. The caller finds the block and knows the C around it.
 */
#ifndef INLAY_READ_MSVC_MSVC_H
#define INLAY_READ_MSVC_MSVC_H

#include "base/words.h"
#include "contract/clobber_list.h"
#include "contract/finding.h"
#include "clang/msvc_name.h"
#include "clang/statement.h"

typedef struct MsvcScope {
    void *context;
    /* An ordinary name, a tag or a label. Labels match in any letter case. */
    bool (*find)(void *context, Text name, MsvcName *found);
    /* A field of `owner`, which is a variable, a field or a type, or an array of those. With no
     * owner, of any structure: false unless all that have the field agree on it. */
    bool (*find_field)(void *context, const MsvcName *owner, Text name, MsvcName *found);
} MsvcScope;

typedef struct MsvcBlock {
    /* Macros are expanded and C's comments gone. A newline or `__asm` ends an instruction, and `;`
     * starts a comment. The block's own braces are left out. */
    Literal text;
    /* Its place, use, triple, settings and in_system_header are kept. The kind is STATEMENT_NAKED
     * in a naked function. */
    Statement origin;
    MsvcScope scope;
    /* If the function may return what the block leaves in eax, edx:eax or st(0): a C lvalue to
     * receive that, and its type. Otherwise NULL. */
    const char *result;
    CType result_type;
    Words entries;          /* the block's labels that other code jumps to, as C is to spell them */
    bool may_be_retargeted; /* as in MsvcFunction */
} MsvcBlock;

typedef struct MsvcFinding {
    FilePlace place;
    Finding finding; /* with no span */
} MsvcFinding;

/* What keeps a block from being assembled at all. It breaks no rule, and cannot be allowed. */
typedef struct MsvcMistake {
    FilePlace place;
    const char *message;
} MsvcMistake;

typedef struct MsvcTranslation {
    /* In AT&T syntax. A naked function's has no operands, and `%` is an ordinary character. */
    Statement statement;
    Words expressions; /* in C, for each operand */
    /* Lines of C, valid as C++ too, that go before the statement, inside one pair of braces with
     * it. They declare its temporaries and define the `entries` as C labels. */
    Words preparation;
    /* The C names that a naked function's template reaches by symbol, which must be kept alive. */
    Words kept;
    ClobberList clobbers;         /* in place of the statement's; "cc" is taken for granted */
    AbsenceChecks absence_checks; /* to follow the statement in its braces */
    bool sets_result;
    ARRAY(MsvcFinding) findings;
    ARRAY(MsvcMistake) mistakes;
} MsvcTranslation;

/* False, with a finding or a mistake for each reason, if there is no statement. */
bool msvc_translate(Arena *arena, const MsvcBlock *block, MsvcTranslation *translation);

/* The labels that a block's text defines, as it spells them. */
Words msvc_labels(Arena *arena, Text text);

#endif
