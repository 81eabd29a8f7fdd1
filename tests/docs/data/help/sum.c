asm func int sum(int a, int b) {
    [x86_64] mov eax, {a}; add eax, {b}; ret
    [else]   unavailable "x86-64 only"
}
