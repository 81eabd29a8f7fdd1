#include "isa/conditions.h"

static const char names[CONDITION_COUNT][3] = {"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                               "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};

const char *condition_name(Condition condition)
{
    return names[condition];
}

bool find_condition(Text name, Condition *condition)
{
    if (name.length != 2)
        return false;
    /* The names again, a letter at a time. */
    static const char firsts[WINDOW_SIZE + 1] = "enccmpvvhlglglan";
    static const char seconds[WINDOW_SIZE + 1] = "qescilscisettelv";
    char first = lower_case(name.start[0]);
    char second = lower_case(name.start[1]);
    unsigned found = positions_of(firsts, first) & positions_of(seconds, second);
    *condition = found ? (Condition)first_bit(found) : first == 'h' ? CONDITION_CS : CONDITION_CC;
    return found || (first == 'h' && second == 's') || (first == 'l' && second == 'o');
}

Lanes condition_flags(Condition condition)
{
    static const uint8_t by_pair[CONDITION_COUNT / 2] = {
        [CONDITION_EQ / 2] = BIT(FLAG_ZERO),
        [CONDITION_CS / 2] = BIT(FLAG_CARRY),
        [CONDITION_MI / 2] = BIT(FLAG_NEGATIVE),
        [CONDITION_VS / 2] = BIT(FLAG_OVERFLOW),
        [CONDITION_HI / 2] = BIT(FLAG_CARRY) | BIT(FLAG_ZERO),
        [CONDITION_GE / 2] = BIT(FLAG_NEGATIVE) | BIT(FLAG_OVERFLOW),
        [CONDITION_GT / 2] = BIT(FLAG_NEGATIVE) | BIT(FLAG_OVERFLOW) | BIT(FLAG_ZERO),
    };
    return by_pair[condition / 2];
}

bool take_flag_output(Text *letters, uint8_t file, Choice *choice)
{
    Text name = *letters;
    Condition condition;
    if (!text_strip_prefix(&name, "@cc") || !find_condition(name, &condition) ||
        condition >= CONDITION_AL)
        return false;
    *choice = (Choice){CHOICE_FLAGS, file, BIT(0), .flags = condition_flags(condition)};
    *letters = text_after(*letters, letters->length);
    return true;
}
