#include "magnitude.h"

int main(void)
{
    return magnitude(-7) != 7 || magnitude(7) != 7;
}
