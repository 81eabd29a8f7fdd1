unsigned rotate(unsigned word);

int main(void)
{
    return rotate(0x80000001) != 0x30;
}
