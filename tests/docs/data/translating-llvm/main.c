#include <limits.h>

int add(int sum, int step);

int main(void)
{
    return add(40, 2) != 42 || add(INT_MAX, 1) != INT_MAX;
}
