void pause(void)
{
    asm {
        [x86_64]
#ifdef SLOW
#endif
        [else]
    }
}
