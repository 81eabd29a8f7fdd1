/* Several outputs are written together or not at all. */
#include "base/file.h"

#include <cmocka.h>
#include <stdlib.h>
#include <unistd.h>

/* An empty name is refused only when the draft is to take it. */
static void files_are_put_back_if_a_later_one_cannot_be_replaced(void **state)
{
    (void)state;
    Arena arena = {0};
    char folder[] = "inlay-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_null(file_write(&arena, "old", text_of("before")));

    Output outputs[] = {{"old", text_of("1")}, {"new", text_of("2")}, {"", text_of("3")}};
    size_t failed;
    assert_non_null(files_write(&arena, outputs, COUNT_OF(outputs), &failed));
    assert_int_equal(failed, 2);
    Text text;
    assert_null(file_read(&arena, "old", SIZE_MAX / 2, &text));
    assert_string_equal(text.start, "before");

    /* Nothing else is left in the folder. */
    assert_int_equal(unlink("old"), 0);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rmdir(folder), 0);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_put_back_if_a_later_one_cannot_be_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
