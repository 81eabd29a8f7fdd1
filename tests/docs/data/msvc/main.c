unsigned swap_bytes(unsigned word);

int main(void)
{
    return swap_bytes(0x11223344) != 0x44332211;
}
