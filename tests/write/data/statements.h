#ifndef STATEMENTS_H
#define STATEMENTS_H

#pragma inlay targets(x86_64, \
                      aarch64)

#define COUNT(x) asm { [x86_64, aarch64] c { x++; } }

static inline int header_line(void)
{
    int extra = 0;
    COUNT(extra);
    return __LINE__ * extra;
}

#endif
