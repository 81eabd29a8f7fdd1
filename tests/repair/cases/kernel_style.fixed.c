// target: x86
#define clear_words(to, count)						\
do {									\
	__typeof__((void)0, (to)) to_copy_ = (to);			\
	__typeof__((void)0, (count)) count_copy_ = (count);		\
	asm volatile("rep; stosl"					\
		     : "+D" (to_copy_), "+c" (count_copy_) /* no outputs */ \
		     : "a" (0)						\
		     : "memory");					\
} while (0)

static inline int sum(const int *values, int count)
{
	int total = 0;

	__typeof__(count) count_copy = count;
	asm("1:	addl -4(%2,%1,4), %0\n"
	    "	decl %1\n"
	    "	jnz 1b\n"
	    : "+r" (total), "+&r" (count_copy)
	    : "r" (values)
	    : "%eax", "memory");
	return total + count;
}

int use(int *values, int count)
{
	clear_words(values, count);
	asm volatile("xorl %%eax, %%eax; cpuid":::"%eax","memory","%ebx",
	    "%ecx","%edx");
	return sum(values, count);
}
