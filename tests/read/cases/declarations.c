void add(int x, int y)
{
    asm {
        [x86_64]
            in x : reg
            out x : reg
            in y : reg
            in y : mem
            in a : rg
            in b : rax
            in c :
            inout d
            in e = : reg
            tmp f = 1 : reg
            tmp g : mem
            out h : const
            in i : flag(z)
            out j : reg|flag(z)
            out k : flag
            in l : reg, in m : reg
            clobbers rcx
            clobbers "rcx" "rdx", 3
        [else]
    }
}
