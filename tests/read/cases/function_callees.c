#pragma inlay targets(x86_64)
void tick(void);
asm func void pinned(void) { [x86_64] abi(win64) ret }
asm func void calls_its_like(void) { [x86_64] abi(win64) sub rsp, 40; call pinned; add rsp, 40; ret }
asm func void calls_c(void) { [x86_64] abi(win64) sub rsp, 40; call tick; add rsp, 40; ret }
asm func void jumps_to_c(void) { [x86_64] abi(win64) jmp tick }
static asm func void hidden(void) { [x86_64] abi(win64) ret }
asm func void forgets_shadow_space(void) { [x86_64] push rax; call hidden; pop rax; ret }
asm func void calls_adapter(void) { [x86_64] push rax; call pinned; pop rax; ret }
