#define PAUSE() asm { \
    [x86_64] pause;
void pause(void)
{
    asm volatile {
        [else] c { if (1) {
    }
}
