// The registers of a list must be consecutive, which no constraint can ask for.
typedef float v4 __attribute__((vector_size(16)));

void lists(float *p, v4 indices)
{
    v4 a, b, r;
    asm volatile("ld2 {%0.4s, %1.4s}, [%2]" : "=w"(a), "=w"(b) : "r"(p) : "memory"); // bad-constraint
    asm volatile("ld1 {%0.4s-%1.4s}, [%2]" : "=w"(a), "=w"(b) : "r"(p) : "memory"); // bad-constraint
    asm volatile("tbl %0.16b, {%1.16b, %2.16b}, %3.16b" : "=w"(r) : "w"(a), "w"(b), "w"(indices)); // bad-constraint
    asm volatile("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(r) : "w"(a), "w"(indices));
    asm volatile("ld2 {v0.4s, v1.4s}, [%1]; tbl %0.16b, {v0.16b, v1.16b}, %2.16b" : "=w"(r) : "r"(p), "w"(indices) : "v0", "v1", "memory");
    register v4 even asm("v2"), odd asm("v3");
    asm volatile("ld2 {%0.4s, %1.4s}, [%2]" : "=w"(even), "=w"(odd) : "r"(p) : "memory");
}
