/* Varied functions, whose compiled code keeps its convention. Their parameters and results
 * have only the types that compiled_functions_test.py knows. */
typedef signed char i1;
typedef unsigned short i2;
typedef int i4;
typedef long long i8;
typedef float f4;
typedef double f8;
typedef int *ptr;
typedef int v16 __attribute__((vector_size(16)));

i4 get(i4);
i8 get_wide(i8, i8);
f8 get_real(f8);
void use(void *);
void many(i4, i4, i4, i4, i4, i4, i4, i4, i4, i4, i4);
void report(const char *, ...);
_Noreturn void abort(void);
extern int counter;

void empty(void)
{
}
i4 constant(void)
{
    return 0x12345678;
}
i4 add(i4 a, i4 b)
{
    return a + b;
}
i1 add_narrow(i1 a, i1 b)
{
    return (i1)(a + b);
}
i2 multiply_narrow(i2 a, i2 b)
{
    return (i2)(a * b);
}
i4 test_narrow(i1 a, i2 b)
{
    return a ? b : 7;
}
i4 compare_narrow(i1 a, i1 b)
{
    return a < b;
}
i8 widen(i4 a, i1 b)
{
    return (i8)a * b;
}
i8 shift(i8 a, i4 count)
{
    return a << count | a >> 3;
}
i8 divide(i8 a, i8 b)
{
    return a / b + a % b;
}
i4 modulo(i4 a, i4 b)
{
    return a % b;
}
i4 smallest(i4 a, i4 b, i4 c)
{
    return a < b ? (a < c ? a : c) : b < c ? b : c;
}
i4 borrow(i8 a, i8 b)
{
    return -((unsigned long long)a < (unsigned long long)b);
}
i4 count_bits(i4 a)
{
    return __builtin_ctz(a) + __builtin_clz(a) + __builtin_popcount(a);
}
i4 swap_bytes(i4 a, i2 b)
{
    return __builtin_bswap32(a) + __builtin_bswap16(b);
}
i4 insert(i4 a, i1 b)
{
    return (a & ~0xf0) | (b & 15) << 4;
}
f8 scale(f8 a, f4 b, i4 c)
{
    return a * b + c * 1.7;
}
f4 magnitude(f4 a, f4 b)
{
    return a < b ? -a : __builtin_fabsf(b);
}
f8 sign(f8 a, f8 b)
{
    return __builtin_copysign(a, b);
}
i4 truncate(f8 a, f4 b)
{
    return (i4)a + (b > 2);
}
f4 narrow(f8 a)
{
    return (f4)a;
}
i4 global(void)
{
    return ++counter;
}
i4 tail(i4 a)
{
    return get(a + 1);
}
i4 tail_if(i4 a)
{
    return a > 3 ? get(a) : 0;
}
i4 tail_through(ptr p, i4 a)
{
    return ((i4 (*)(i4))p)(a);
}
i4 tail_later(ptr p, i4 a)
{
    return ((i4 (*)(i4))p)(get(a) + a);
}
i4 across(i4 a, i4 b, i4 c)
{
    return get(a) * b + get(b) * c + get(c) * a;
}
i8 across_wide(i4 a, i8 b, i8 c)
{
    return get_wide(b, c) + get_wide(c, a) * b;
}
f8 across_real(f8 a, f8 b)
{
    return get_real(a) * b + get_real(b) * a;
}
i4 wrapped(ptr p)
{
    if (!p)
        return -1;
    use(p);
    return *p + get(*p);
}
i4 recursive(i4 n)
{
    return n < 2 ? n : get(recursive(n - 1)) + recursive(n - 2);
}
i4 stacked(i4 a, i8 b, i1 c, i4 d, i8 e, i2 f, i4 g, i4 h, i1 i, i8 j, i4 k)
{
    return get(k) + a + b + c + d + e + f + g + h + i + j;
}
void passes_many(i4 a)
{
    many(a, 1, 2, 3, 4, 5, 6, 7, 8, 9, a);
    use(0);
}
void variadic(i4 a, f8 b)
{
    report("%d %f", a, b);
    report(".");
}
i4 local(i4 a)
{
    int array[9] = {a};
    use(array);
    return array[a & 7];
}
i4 leaf_local(i4 a)
{
    volatile int array[40];
    array[a & 31] = a;
    array[2] = 1;
    return array[2];
}
i4 large(i4 a)
{
    int array[900];
    use(array);
    return array[a];
}
i4 dynamic(i4 n)
{
    int array[n];
    use(array);
    return array[0] + n;
}
i4 dynamic_loop(i4 n)
{
    while (get(n))
        use(__builtin_alloca(n));
    return n;
}
i4 realigned(i4 a)
{
    _Alignas(64) int array[16];
    use(array);
    return array[0] + a;
}
i4 checked(i4 a)
{
    if (get(a) < 0)
        abort();
    return get(a) + a;
}
i4 trapped(i4 a)
{
    if (get(a) < 0)
        __builtin_trap();
    return a;
}
i8 sum(ptr p, i4 n)
{
    i8 total = 0;
    for (int i = 0; i < n; i++)
        total += p[i];
    return total;
}
void copy(ptr to, ptr from)
{
    __builtin_memcpy(to, from, 100);
}
void clear(ptr to)
{
    __builtin_memset(to, 0, 200);
}
i4 search(ptr p, i4 n)
{
    for (int i = 0; i < n; i++)
        if (get(p[i]) == n)
            return i;
    return -1;
}
i4 atomic(ptr p, i4 a)
{
    return __atomic_fetch_add(p, a, __ATOMIC_SEQ_CST) + a;
}
void vectors(ptr p, ptr q)
{
    v16 a = *(v16 *)p;
    use(p);
    *(v16 *)q = a * *(v16 *)q + a;
}

i4 table(i4 a, i4 b)
{
    switch (a) {
    case 0:
        return b + 3;
    case 1:
        return get(b) + b;
    case 2:
        return b * b;
    case 3:
        return get(b);
    case 4:
        return b ^ 77;
    case 5:
        return counter;
    case 6:
        return b >> 2;
    case 7:
        return get(get(b));
    }
    return 0;
}

i4 table_and_tail(ptr p, i4 a)
{
    for (;; a++) {
        switch (get(a)) {
        case 0:
            a += 5;
            break;
        case 1:
            use(p);
            break;
        case 2:
            a *= a;
            break;
        case 3:
            return ((i4 (*)(i4))p)(a);
        case 4:
            counter = a;
            break;
        case 5:
            a = get(7);
            break;
        case 6:
            a ^= *p;
            break;
        }
    }
}

i4 pressure(ptr p)
{
    int a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
    int i = p[8], j = p[9], k = p[10], l = p[11], m = p[12];
    use(p);
    return ((((((a * b + c) * d + e) * f + g) * h + i) * j + k) * l + m) * *p + get(a) * b +
           c * d * e * f * g * h * i * j * k * l * m;
}
