/* The macros that generated statements use. They move a value of any type into an integer of a
 * size that is computed, and back, in C and in C++, and cost nothing once optimised. */
#include "write/portable/writer.h"

#include "syntax/scanner.h"

/* The classes of __builtin_classify_type from 1 to 4 are the integers, enumerations and bool. */
static const char *const macros[] = {
    "#ifndef INLAY_CHOOSE",
    "#ifdef __cplusplus",
    "extern \"C++\" {",
    "template <bool> struct inlay_choice {",
    "    template <class A, class B> static A pick(A a, B) { return a; }",
    "};",
    "template <> struct inlay_choice<false> {",
    "    template <class A, class B> static B pick(A, B b) { return b; }",
    "};",
    "}",
    "#if !defined(_Static_assert) && !defined(__clang__)",
    "#define _Static_assert static_assert",
    "#endif",
    "#define INLAY_AUTO auto",
    "#define INLAY_BOOL bool",
    "#define INLAY_CONSTANT(name, value) const int name __attribute__((__unused__)) = value",
    "#define INLAY_CHOOSE(test, a, b) inlay_choice<((test) != 0)>::pick(a, b)",
    "#define INLAY_TYPE(value) __typeof__(inlay_choice<true>::pick(value, 0))",
    "#define INLAY_CLASS(member) __builtin_classify_type(decltype(member)())",
    "#else",
    "#define INLAY_CLASS __builtin_classify_type",
    "#define INLAY_AUTO __auto_type",
    "#define INLAY_BOOL _Bool",
    "#define INLAY_CONSTANT(name, value) enum { name = value }",
    "#define INLAY_CHOOSE __builtin_choose_expr",
    "#define INLAY_TYPE(value) __typeof__(((void)0, (value)))",
    "#endif",
    "#if __GNUC__ >= 9 || __clang_major__ >= 11",
    "#define INLAY_INLINE __inline__",
    "#else",
    "#define INLAY_INLINE",
    "#endif",
    "/* These GCCs mix up the copies on an asm goto's edges if paths join there (PR 113921). */",
    "#if !defined(__clang__) && __GNUC__ < 14 && __GNUC__ + __GNUC_MINOR__ < 16",
    "#define INLAY_AFTER_GOTO __asm__ __volatile__(\"\" :)",
    "#else",
    "#define INLAY_AFTER_GOTO (void)0",
    "#endif",
    "#ifdef __clang__",
    "#define INLAY_ON_EDGE(edge, output) (void)0",
    "#else",
    "#define INLAY_ON_EDGE(edge, output) __asm__(\"\" : output : \"i\"(edge))",
    "#endif",
    "#define INLAY_SIZE(value) ((int)sizeof(INLAY_TYPE(value)))",
    "#define INLAY_WIDEST(sizes) (1 << (31 - __builtin_clz(sizes)))",
    "#define INLAY_INTEGER(sizes) __typeof__(INLAY_CHOOSE((sizes) >= 4, \\",
    "    INLAY_CHOOSE((sizes) >= 8, (__UINT64_TYPE__)0, (__UINT32_TYPE__)0), \\",
    "    INLAY_CHOOSE((sizes) >= 2, (__UINT16_TYPE__)0, (__UINT8_TYPE__)0)))",
    "#define INLAY_LANES(size) (float __attribute__((__vector_size__(size)))){0}",
    "#define INLAY_FLOATING(sizes) __typeof__(INLAY_CHOOSE((sizes) >= 16, \\",
    "    INLAY_CHOOSE((sizes) >= 32, \\",
    "                 INLAY_CHOOSE((sizes) >= 64, INLAY_LANES(64), INLAY_LANES(32)), \\",
    "                 INLAY_LANES(16)), \\",
    "    INLAY_CHOOSE((sizes) >= 8, 0.0, 0.0f)))",
    "#define INLAY_IS_INTEGER(value) ((unsigned)INLAY_CLASS(value) - 1u < 4u)",
    "/* An integer is extended as its type says. Any other value keeps its bits. */",
    "#define INLAY_PUN(type, size) union { type inlay_typed; INLAY_INTEGER(size) inlay_bits; }",
    "#define INLAY_LOAD(holder, size, value) (__typeof__(holder))__extension__({ \\",
    "    INLAY_PUN(INLAY_TYPE(value), size) inlay_in = {(value)}; \\",
    "    INLAY_CHOOSE(INLAY_IS_INTEGER(inlay_in.inlay_typed), inlay_in.inlay_typed, \\",
    "                 inlay_in.inlay_bits); })",
    "#define INLAY_STORE(lvalue, size, holder) do { \\",
    "    INLAY_PUN(INLAY_TYPE(lvalue), size) inlay_out; \\",
    "    inlay_out.inlay_bits = (INLAY_INTEGER(size))(holder); \\",
    "    (lvalue) = (INLAY_TYPE(lvalue))INLAY_CHOOSE(INLAY_IS_INTEGER(inlay_out.inlay_typed), \\",
    "        inlay_out.inlay_bits, inlay_out.inlay_typed); \\",
    "} while (0)",
    "/* The bytes beyond the holder's keep their values. */",
    "#define INLAY_MERGE(lvalue, holder) do { \\",
    "    INLAY_TYPE(lvalue) inlay_out; \\",
    "    if (sizeof inlay_out > sizeof(holder)) \\",
    "        inlay_out = (lvalue); \\",
    "    __builtin_memcpy((void *)&inlay_out, &(holder), \\",
    "        sizeof inlay_out > sizeof(holder) ? sizeof(holder) : sizeof inlay_out + 0u); \\",
    "    (lvalue) = inlay_out; \\",
    "} while (0)",
    "#endif",
};

/* The first macro that the condition tests, and a hash, as each file must give it the same name. */
static const char *name_of(Arena *arena, const char *condition)
{
    const char *macro = strchr(condition, '_');
    Text name = name_at(macro ? macro + strspn(macro, "_") : condition);
    while (name.length && name.start[name.length - 1] == '_')
        name.length--;
    return format_text(arena, "%.*s_%04x", TEXT_ARGUMENTS(name),
                       (unsigned)(text_hash(text_of(condition)) & UINT16_MAX));
}

const char *prelude_condition(Prelude *prelude, const char *condition)
{
    if (!words_have(&prelude->conditions, condition))
        PUSH(prelude->arena, &prelude->conditions, text_copy(prelude->arena, text_of(condition)));
    return name_of(prelude->arena, condition);
}

void gnu_write_prelude(const Prelude *prelude, Buffer *text)
{
    for (size_t i = 0; prelude->has_operands && i < COUNT_OF(macros); i++)
        buffer_format(text, "%s\n", macros[i]);
    EACH (const char *, condition, prelude->conditions) {
        const char *name = name_of(prelude->arena, *condition);
        buffer_format(text, "#undef INLAY_IF_%s\n#undef INLAY_EITHER_%s\n#if %s\n", name, name,
                      *condition);
        buffer_format(text, "#define INLAY_IF_%s(...) __VA_ARGS__\n", name);
        buffer_format(text, "#define INLAY_EITHER_%s(then, otherwise) then\n#else\n", name);
        buffer_format(text, "#define INLAY_IF_%s(...)\n", name);
        buffer_format(text, "#define INLAY_EITHER_%s(then, otherwise) otherwise\n#endif\n", name);
    }
}
