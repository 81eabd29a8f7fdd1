struct pair { int a, b; };
asm func void lonely(void) { [x86_64] ret }
asm func void by_value(struct pair p) { [x86_64] ret [else] c { } }
asm func void stranger(handle_t h) { [x86_64] ret [else] c { } }
asm func void extended(long double x) { [x86_64] ret [else] c { } }
asm func int not_a_function { [x86_64] ret [else] c { } }
asm func __attribute__((ms_abi)) void attribute(void) { [x86_64] ret [else] c { } }
asm func void convention(void) { [x86_64] abi(win46) ret [else] c { } }
asm func void misplaced(void) { [aarch64] abi(win64) ret [else] c { } }
asm func void variadic(int n, ...) { [x86_64] abi(win64) ret [else] c { } }
asm func void empty(void) { [x86_64] ret [else] }
asm func void prototype(void);
API asm func void prefixed(void) { [x86_64] ret [else] c { } }
#define DEFINE(name) asm func void name(void) { [x86_64] ret [else] c { } }
void block(void) { asm { [x86_64] abi(none) nop [else] } }
__attribute__ asm func void bare_attribute(void) { [x86_64] ret [else] c { } }
