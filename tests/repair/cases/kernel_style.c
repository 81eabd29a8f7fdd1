// target: x86
#define clear_words(to, count)						\
do {									\
	asm volatile("rep; stosl"					\
		     : /* no outputs */					\
		     : "D" (to), "c" (count), "a" (0));			\
} while (0)

static inline int sum(const int *values, int count)
{
	int total = 0;

	asm("1:	addl -4(%1,%2,4), %0\n"
	    "	decl %2\n"
	    "	jnz 1b\n"
	    : "+r" (total)
	    : "r" (values), "r" (count)
	    : "%eax");
	return total + count;
}

int use(int *values, int count)
{
	clear_words(values, count);
	asm volatile("xorl %%eax, %%eax; cpuid":::"%eax","memory");
	return sum(values, count);
}
