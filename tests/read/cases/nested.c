#pragma inlay targets(x86_64, thumb)
void pause(void)
{
    asm {
        [x86_64]
        [thumb] c { asm { [thumb] } }
    }
}
