/* Tells, without reading it as C, that a file has none of inlay's language. Nearly all files are
 * such, and a build asks about every header that it includes. */
#include "c/lexemes.h"
#include "write/expansion/expansion.h"

static const char *after_space(const char *at)
{
    for (size_t length; (length = strspn(at, " \t\r\n\f\v")) || (length = splice_length(at));)
        at += length;
    return at;
}

/* Comments are not followed, so that time stays linear. */
static bool may_be_at(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0 || (at[0] == '/' && (at[1] == '*' || at[1] == '/'));
}

static bool may_start_block(const char *at)
{
    Text rest = {after_space(at), TEXT_PADDING};
    if (may_be_at(rest.start, "func") || may_be_at(rest.start, "emit"))
        return true;
    if (!text_strip_prefix(&rest, "volatile"))
        text_strip_prefix(&rest, "__volatile__");
    return may_be_at(after_space(rest.start), "{");
}

static bool may_name_inlay(const char *at)
{
    return may_be_at(after_space(at), "inlay");
}

/* strstr is the fastest search that libc has, but it stops at a zero byte. */
static bool has_word(Text text, const char *word, bool (*is_followed_well)(const char *at))
{
    const char *end = text.start + text.length;
    for (const char *at = text.start; at < end;) {
        const char *found = strstr(at, word);
        at = found ? found + strlen(word) : at + strlen(at) + 1;
        if (found && !is_word_character(*at) && is_followed_well(at) &&
            (found == text.start || !is_word_character(found[-1]) || found[-1] & 0x80))
            return true;
    }
    return false;
}

bool may_need_expansion(Text text)
{
    return has_word(text, "asm", may_start_block) || has_word(text, "pragma", may_name_inlay);
}
