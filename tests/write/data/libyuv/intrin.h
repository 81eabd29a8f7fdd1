/* What libyuv uses of Microsoft's compiler, other than its assembly. */
#define __declspec(word) __attribute__((word))
#define align(bytes) aligned(bytes)
#define __popcnt __builtin_popcount
