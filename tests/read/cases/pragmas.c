#pragma inlay targets(x86_64, arch64, x86_64, thumb)
#pragma inlay targets(riscv64)
#pragma inlay target(x86)
void pause(void)
{
    asm { [x86_64] }
}
