unsigned long high_product(unsigned long a, unsigned long b);

int main(void)
{
    return high_product(1ul << 62, 12) != 3;
}
