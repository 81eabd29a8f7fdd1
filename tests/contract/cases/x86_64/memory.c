// Memory that operands cover, and memory that they do not.
typedef unsigned long u64;
typedef unsigned u32;
struct pair { u32 low, high; };
extern u32 counter;
void use(u64);

void through_pointers(u32 *p, u32 *q, u64 i, struct pair *s)
{
    u32 r;
    u64 n = 4, m = 5;
    u32 *a = p, *b = p;
    asm volatile("movl (%1), %0" : "=r"(r) : "r"(p)); // memory-read
    asm volatile("movl (%1), %0" : "=r"(r) : "r"(p), "m"(*p));
    asm volatile("movl (%1), %0" : "=r"(r) : "r"(p), "m"(*q)); // memory-read
    asm volatile("movl 4(%1), %0" : "=r"(r) : "r"(p), "m"(*p)); // memory-read
    asm volatile("movl -4(%1), %0" : "=r"(r) : "r"(p), "m"(*p)); // memory-read
    asm volatile("movl 4(%1), %0" : "=r"(r) : "r"(p), "m"(p[1]));
    asm volatile("movl (%1), %0" : "=r"(r) : "r"(p + 1), "m"(p[1]));
    asm volatile("movq (%1), %q0" : "=r"(r) : "r"(p), "m"(p[0]), "m"(p[1]));
    asm volatile("movl (%1,%2,4), %0" : "=r"(r) : "r"(p), "r"(i), "m"(*(u32(*)[])p));
    asm volatile("movl 4(%1), %0" : "=r"(r) : "r"(s), "m"(s->high));
    asm volatile("movl 4(%1), %0" : "=r"(r) : "r"(s), "m"(s->low)); // memory-read
    asm volatile("leaq 4(%1), %%rax; movl (%%rax), %0" : "=r"(r) : "r"(s), "m"(*s) : "rax");
    asm volatile("leaq 8(%1), %%rax; movl (%%rax), %0" : "=r"(r) : "r"(s), "m"(*s) : "rax"); // memory-read
    asm volatile("movl $0, (%0)" : : "r"(p), "m"(*p)); // memory-write
    asm volatile("incl (%0)" : : "r"(p)); // memory-read memory-write
    asm volatile("rep stosl" : "+D"(a), "=c"(n), "=m"(*(u32(*)[4])p) : "1"(4L), "a"(0));
    asm volatile("rep stosl" : "+D"(b), "=c"(m), "=m"(*(u32(*)[4])p) : "1"(5L), "a"(0)); // memory-write
}

u32 sum(const u32 *values, u64 count)
{
    u32 total = 0;
    const u32 *next = values;
    asm("1: addl (%1), %0; addq $4, %1; decq %2; jnz 1b" : "+&r"(total), "+&r"(next), "+&r"(count) : "m"(*(const u32(*)[])values));
    return total;
}

void through_operands(u32 w, u64 *p, u64 bit)
{
    u64 r;
    asm volatile("movq %1, %0" : "=r"(r) : "m"(w)); // memory-read
    asm volatile("movq $0, %0" : "=m"(w)); // memory-write
    asm volatile("movq %H1, %0" : "=r"(r) : "m"(*p)); // memory-read
    asm volatile("movq %H1, %0" : "=r"(r) : "m"(*(u64(*)[2])p));
    asm volatile("btsq %1, %0" : "+m"(*p) : "r"(bit)); // memory-read:note memory-write:note
    asm volatile("leaq %1, %0" : "=r"(r) : "m"(w));
}

void elsewhere(void)
{
    u64 r;
    asm volatile("movl counter(%%rip), %k0" : "=r"(r)); // memory-read
    asm volatile("incl %a0" : : "i"(&counter)); // memory-read memory-write
    asm volatile("incl %a1" : "+m"(counter) : "i"(&counter));
    asm("movq %%fs:0, %0" : "=r"(r)); use(r);
    asm("movq counter@GOTPCREL(%%rip), %0" : "=r"(r)); use(r);
    asm("movq _GLOBAL_OFFSET_TABLE_(%%rip), %0" : "=r"(r)); use(r);
    asm("movq 1f(%%rip), %0; .pushsection .rodata; 1: .quad 7; .popsection" : "=r"(r)); use(r);
    asm("movq 1f(%%rip), %0; jmp 2f; 1: .quad -1; 2:" : "=r"(r)); use(r);
    asm volatile("movq 8(%%rsp), %0" : "=r"(r)); // memory-read
    asm volatile("incl counter(%rip)");
}

void system_calls(char *buffer, long number, long argument)
{
    long r;
    asm volatile("syscall" : "=a"(r) : "0"(1L), "D"(1L), "S"(buffer), "d"(8L) : "rcx", "r11"); // memory-read
    asm volatile("syscall" : "=a"(r) : "0"(1L), "D"(1L), "S"(buffer), "d"(8L), "m"(*(char(*)[8])buffer) : "rcx", "r11");
    asm volatile("syscall" : "=a"(r) : "0"(0L), "D"(0L), "S"(buffer), "d"(8L) : "rcx", "r11"); // memory-write
    asm volatile("syscall" : "=a"(r), "=m"(*(char(*)[8])buffer) : "0"(0L), "D"(0L), "S"(buffer), "d"(8L) : "rcx", "r11");
    asm volatile("syscall" : "=a"(r) : "0"(3L), "D"(argument) : "rcx", "r11");
    asm volatile("syscall" : "=a"(r) : "0"(number), "D"(argument) : "rcx", "r11"); // memory-read memory-write
}

void parts_of_an_object(u64 *p, u64 v)
{
    asm("incq %0" : "=m"(p[0]) : "m"(p[0]));
    asm("incq %0" : "=m"(p[0]) : "m"(p[1])); // unset-output
    asm("incq %0" : "=m"(p[1]) : "m"(*(u64(*)[2])p));
    asm("incq %0" : "=m"(p[v]) : "m"(p[v]));
    asm("incq %1" : "=m"(p[0]), "+m"(p[1])); // unset-output
    asm(".irp n,0,1,2,3,4,5,6,7,8,9; movq %2, 8*\\n(%1); .endr" : "=m"(*(u64(*)[10])p) : "r"(p), "r"(v));
    asm(".irp n,0,1,2,3,4,5,6,7,8; movq %2, 8*\\n(%1); .endr" : "=m"(*(u64(*)[10])p) : "r"(p), "r"(v)); // unset-output
    asm("movq %2, (%1)" : "=m"(*(u64(*)[])p) : "r"(p), "r"(v));
    asm("movq %1, %%rdi; stosq; stosq" : "=m"(*(u64(*)[2])p) : "r"(p), "a"(v) : "rdi");
    asm("movq %1, %%rdi; stosq; stosq" : "=m"(*(u64(*)[3])p) : "r"(p), "a"(v) : "rdi"); // unset-output
    asm("movq %1, %%rdi; stosq; stosq" : "=m"(*p) : "r"(p), "a"(v) : "rdi"); // memory-write
    asm("leaq 8(%1), %%rdi; std; stosq; stosq; cld" : "=m"(*(u64(*)[2])p) : "r"(p), "a"(v) : "rdi");
}
