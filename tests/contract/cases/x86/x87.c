// The x87 stack must end as the operands and clobbers say.
void use(long double);

void depth(long double x, long double y, int n, double *p)
{
    long double r, s;
    asm("fsqrt" : "+t"(x));
    asm("fldpi" : "=t"(r)); use(r);
    asm("fpatan" : "=t"(r) : "0"(x), "u"(y) : "st(1)"); use(r);
    asm("fpatan" : "=t"(r) : "0"(x), "u"(y)); use(r); // machine-state clobbered-input
    asm("fptan" : "=t"(r) : "0"(x)); use(r); // machine-state
    asm("fptan" : "=t"(r), "=u"(s) : "0"(x)); use(r + s);
    asm("fmul %1, %0" : "+t"(x) : "f"(y)); use(x);
    asm volatile("fldl %0" : : "m"(*p) : "st"); // machine-state
    asm volatile("fldl %0; fsqrt; fstpl %0" : "+m"(*p) : : "st");
    asm volatile("fldl %0; fsqrt; fstpl %0" : "+m"(*p)); // clobbered-register
    asm volatile("testl %0, %0; jz 1f; fld1; 1:" : : "r"(n) : "st"); // machine-state
    asm volatile("fchs" : : "t"(x)); // clobbered-input
    asm volatile("fxch; fxch" : : "t"(x), "u"(y));
    asm volatile("fstl %0" : "=m"(*p)); // unset-register
    asm volatile("fstpt %0" : "=m"(r) : "t"(x) : "st"); use(r);
    asm volatile("fninit" : :); // machine-state:note
    asm volatile("emms; fildl %0" : : "m"(n) : "st"); // machine-state
    asm volatile("fildl %0; fninit" : : "m"(n) : "st"); // machine-state:note
    asm volatile("fninit; fld1" : "=t"(r)); use(r); // machine-state:note
}
