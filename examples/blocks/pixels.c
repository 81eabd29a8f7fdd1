/* Two kernels from a video codec, for SSE2 and NEON. One takes C vectors as operands; the other
 * holds its own loop and names the registers that it works in. */
#include "example.h"

enum { ROW = 16 };

typedef uint8_t Pixels __attribute__((vector_size(ROW)));

static inline void brighten(Pixels *row, const Pixels *light)
{
    Pixels sum = *row;
    Pixels more = *light;
    asm {
        [x86_64, x86+sse2] paddusb {sum}, {more}
        [aarch64]          uqadd {sum}.16b, {sum}.16b, {more}.16b
        [thumb+neon]       vqadd.u8 {sum}, {sum}, {more}
        [else] c {
            for (int i = 0; i < ROW; i++)
                sum[i] = sum[i] + more[i] > UINT8_MAX ? UINT8_MAX : sum[i] + more[i];
        }
    }
    *row = sum;
}

/* The sum of absolute differences over 1 to 128 rows. */
static inline uint32_t difference(const Pixels *a, const Pixels *b, uint32_t rows)
{
    uint32_t total;
    asm {
        [x86_64, x86+sse2]
            pxor xmm0, xmm0
        next:
            movdqa xmm1, [{a}]
            psadbw xmm1, [{b}]
            paddd xmm0, xmm1
            add {a}, 16
            add {b}, 16
            dec {rows}
            jnz next
            pshufd xmm1, xmm0, 2
            paddd xmm0, xmm1
            movd {total}, xmm0
        [aarch64]
            movi v0.8h, #0
        next:
            ld1 {v1.16b}, [{a}], #16
            ld1 {v2.16b}, [{b}], #16
            uabd v1.16b, v1.16b, v2.16b
            uadalp v0.8h, v1.16b
            subs {rows}, {rows}, #1
            b.ne next
            uaddlv s0, v0.8h
            fmov {total}, s0
        [thumb+neon]
            vmov.i16 q0, #0
        next:
            vld1.8 {d2, d3}, [{a}]!
            vld1.8 {d4, d5}, [{b}]!
            vabd.u8 q1, q1, q2
            vpadal.u8 q0, q1
            subs {rows}, {rows}, #1
            bne next
            vpaddl.u16 q0, q0
            vadd.i32 d0, d0, d1
            vpadd.i32 d0, d0, d0
            vmov {total}, s0
        [else] c {
            total = 0;
            for (uint32_t y = 0; y < rows; y++)
                for (int x = 0; x < ROW; x++)
                    total += a[y][x] > b[y][x] ? a[y][x] - b[y][x] : b[y][x] - a[y][x];
        }
    }
    return total;
}

int main(void)
{
    Pixels before[ROW], after[ROW], light = {0};
    light += 100;
    for (int y = 0; y < ROW; y++) {
        Pixels row = {0};
        for (int x = 0; x < ROW; x++)
            row[x] = (uint8_t)(y * ROW + x);
        before[y] = after[y] = row;
        brighten(&after[y], &light);
    }
    assert(after[0][1] == 101 && after[9][10] == 254 && after[9][12] == 255);

    /* 156 pixels gain all of the light, and the last hundred gain 99, 98, ... 0. */
    assert(difference(before, after, ROW) == 156 * 100 + 99 * 100 / 2);
    assert(difference(after, after, ROW) == 0);
    return 0;
}
