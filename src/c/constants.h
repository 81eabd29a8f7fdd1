/* C's integer constant expressions, with its conversions. They serve an #if and the C around a
 * function alike: a parser's environment gives the sizes, and says what names mean. */
#ifndef INLAY_C_CONSTANTS_H
#define INLAY_C_CONSTANTS_H

#include "c/parser.h"

typedef struct CInteger {
    uint64_t bits; /* extended from its size */
    uint8_t size;
    bool is_unsigned;
} CInteger;

/* Its owner keeps it as its first member. */
typedef struct CEnvironment {
    unsigned int_size;
    unsigned long_size;
    /* Takes a name, a character or a cast. False if the next operand is none of those. */
    bool (*parse_operand)(CParser *parser, CInteger *value);
} CEnvironment;

CInteger c_integer(uint64_t bits, unsigned size, bool is_unsigned);
CInteger c_int(const CParser *parser, uint64_t bits);

/* The one byte between the quotes. */
uint8_t c_read_character(CParser *parser, const CToken *token);

CInteger c_parse_unary(CParser *parser);
CInteger c_parse_constant(CParser *parser);

#endif
