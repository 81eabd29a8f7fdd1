/* The lexical side of LLVM IR: strings and names. */
#include "write/llvm/writer.h"

void llvm_add_string(Buffer *text, Text string)
{
    buffer_add_char(text, '"');
    for (size_t i = 0; i < string.length; i++) {
        unsigned char c = (unsigned char)string.start[i];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            buffer_format(text, "\\%02X", c);
        else
            buffer_add_char(text, (char)c);
    }
    buffer_add_char(text, '"');
}

void llvm_add_global(Buffer *text, const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.0123456789";
    buffer_add_char(text, '@');
    if (name[strspn(name, plain)] || (name[0] >= '0' && name[0] <= '9'))
        llvm_add_string(text, text_of(name));
    else
        buffer_add(text, text_of(name));
}
