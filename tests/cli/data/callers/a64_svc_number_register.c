// unrepaired: wrong value
// The call's number replaces a value in x8.
#include "caller.h"
#include <a64_svc_number_register.c>

#include <errno.h>

CALLER int main(void)
{
    uint64_t kept = PATTERN;
    PLACE(kept, "x8");
    long result = close_fd(-1);
    PLACE(kept, "x8");
    return kept != PATTERN || result != -EBADF;
}
