// Runs translated row functions beside their plain C twins, on the same random rows.
#include <cstdio>
#include <cstring>
#include <random>
#include <tuple>

#include "libyuv/convert_argb.h"
#include "libyuv/row.h"
#include "libyuv/scale_row.h"

using namespace libyuv;

namespace {

constexpr int width = 192;
constexpr int rounds = 20;

struct Rows {
    alignas(32) unsigned char bytes[8][width * 16];
};

// Every integer, be it a stride or a count, is the width.
template <class Type> Type argument(Rows &rows, int &used)
{
    if constexpr (std::is_same_v<Type, const YuvConstants *>)
        return &kYuvI601Constants;
    else if constexpr (std::is_pointer_v<Type>)
        return reinterpret_cast<Type>(rows.bytes[used++]);
    else
        return width;
}

template <class... Types> Rows after(void (*function)(Types...), Rows rows)
{
    int used = 0;
    std::apply(function, std::tuple<Types...>{argument<Types>(rows, used)...});
    return rows;
}

template <class Function> void compare(const char *name, Function translated, Function plain)
{
    std::mt19937 random(1);
    bool agrees = true;
    for (int round = 0; round < rounds; round++) {
        Rows rows;
        for (auto &row : rows.bytes)
            for (auto &byte : row)
                byte = random();
        Rows ours = after(translated, rows);
        Rows theirs = after(plain, rows);
        agrees &= !memcmp(&ours, &theirs, sizeof rows) && memcmp(&ours, &rows, sizeof rows);
    }
    printf("%s %s\n", agrees ? "same" : "DIFFERENT", name);
}

} // namespace

#define COMPARE(name, variant) compare(#name "_" #variant, name##_##variant, name##_C)

int main()
{
    COMPARE(J400ToARGBRow, SSE2);
    COMPARE(J400ToARGBRow, AVX2);
    COMPARE(RGB24ToARGBRow, SSSE3);
    COMPARE(RAWToARGBRow, SSSE3);
    COMPARE(RAWToRGB24Row, SSSE3);
    COMPARE(RGB565ToARGBRow, SSE2);
    COMPARE(RGB565ToARGBRow, AVX2);
    COMPARE(ARGB1555ToARGBRow, SSE2);
    COMPARE(ARGB1555ToARGBRow, AVX2);
    COMPARE(ARGB4444ToARGBRow, SSE2);
    COMPARE(ARGB4444ToARGBRow, AVX2);
    COMPARE(ARGBToRGB24Row, SSSE3);
    COMPARE(ARGBToRAWRow, SSSE3);
    COMPARE(ARGBToRGB565Row, SSE2);
    COMPARE(ARGBToRGB565Row, AVX2);
    COMPARE(ARGBToARGB1555Row, SSE2);
    COMPARE(ARGBToARGB1555Row, AVX2);
    COMPARE(ARGBToARGB4444Row, SSE2);
    COMPARE(ARGBToARGB4444Row, AVX2);
    COMPARE(I422ToARGBRow, SSSE3);
    COMPARE(I422ToARGBRow, AVX2);
    COMPARE(I444ToARGBRow, SSSE3);
    COMPARE(I444ToARGBRow, AVX2);
    COMPARE(NV12ToARGBRow, SSSE3);
    COMPARE(NV12ToARGBRow, AVX2);
    COMPARE(NV21ToARGBRow, SSSE3);
    COMPARE(NV21ToARGBRow, AVX2);
    COMPARE(YUY2ToARGBRow, SSSE3);
    COMPARE(YUY2ToARGBRow, AVX2);
    COMPARE(UYVYToARGBRow, SSSE3);
    COMPARE(UYVYToARGBRow, AVX2);
    COMPARE(MirrorRow, SSSE3);
    COMPARE(MirrorRow, AVX2);
    COMPARE(ARGBMirrorRow, SSE2);
    COMPARE(ARGBMirrorRow, AVX2);
    COMPARE(SplitUVRow, SSE2);
    COMPARE(SplitUVRow, AVX2);
    COMPARE(MergeUVRow, SSE2);
    COMPARE(MergeUVRow, AVX2);
    COMPARE(CopyRow, SSE2);
    COMPARE(CopyRow, AVX);
    COMPARE(CopyRow, ERMS);
    COMPARE(ARGBCopyAlphaRow, SSE2);
    COMPARE(ARGBCopyAlphaRow, AVX2);
    COMPARE(ARGBExtractAlphaRow, SSE2);
    COMPARE(ARGBExtractAlphaRow, AVX2);
    COMPARE(YUY2ToYRow, SSE2);
    COMPARE(YUY2ToYRow, AVX2);
    COMPARE(YUY2ToUVRow, SSE2);
    COMPARE(YUY2ToUVRow, AVX2);
    COMPARE(UYVYToYRow, SSE2);
    COMPARE(UYVYToYRow, AVX2);
    COMPARE(UYVYToUVRow, SSE2);
    COMPARE(UYVYToUVRow, AVX2);
    COMPARE(BlendPlaneRow, SSSE3);
    COMPARE(BlendPlaneRow, AVX2);
    COMPARE(ARGBAddRow, SSE2);
    COMPARE(ARGBAddRow, AVX2);
    COMPARE(ARGBSubtractRow, SSE2);
    COMPARE(ARGBSubtractRow, AVX2);
    COMPARE(SobelXRow, SSE2);
    COMPARE(SobelYRow, SSE2);
    COMPARE(SobelRow, SSE2);
    COMPARE(I422ToYUY2Row, SSE2);
    COMPARE(ScaleRowDown2, SSSE3);
    COMPARE(ScaleRowDown2, AVX2);
    COMPARE(ScaleRowDown2Box, SSSE3);
    COMPARE(ScaleRowDown2Box, AVX2);
    COMPARE(ScaleRowDown4, SSSE3);
    COMPARE(ScaleRowDown4, AVX2);
    COMPARE(ScaleRowDown34, SSSE3);
    COMPARE(ScaleARGBRowDown2, SSE2);
}
