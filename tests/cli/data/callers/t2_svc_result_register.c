// unrepaired: crash
// qemu serves the call. The first one's result becomes the second one's number.
#include "caller.h"
#include <t2_svc_result_register.c>

CALLER int main(void)
{
    host_print("");
    host_print("");
    return 0;
}
