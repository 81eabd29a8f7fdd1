/* The arena, its arrays, the map and "did you mean". */
#include "base/map.h"
#include "base/spelling.h"

#include <cmocka.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum {
    MANY = 100000
};

static void arrays_and_maps_keep_their_items_as_they_grow(void **state)
{
    (void)state;
    Arena arena = {0};
    ARRAY(char *) names = {0};
    Map map = {0};
    for (int i = 0; i < MANY; i++) {
        char *name = format_text(&arena, "name%d", i);
        PUSH(&arena, &names, name);
        *map_slot(&arena, &map, text_of(name)) = name;
    }
    for (int i = 0; i < MANY; i++)
        assert_ptr_equal(map_find(&map, text_of(format_text(&arena, "name%d", i))), names.items[i]);
    assert_null(map_find(&map, text_of("name")));
    arena_free(&arena);
}

static void an_impossible_size_reaches_the_handler(void **state)
{
    (void)state;
    jmp_buf handler;
    Arena arena = {.out_of_memory = &handler};
    if (setjmp(handler))
        return;
    arena_allocate(&arena, SIZE_MAX / 2, 4);
    fail();
}

#ifdef __SANITIZE_ADDRESS__
static void the_sanitizer_sees_overruns_and_stale_items(void **state)
{
    (void)state;
    Arena arena = {0};
    for (size_t size = 1; size < MANY; size += size / 4 + 1) {
        char *bytes = NEW_ARRAY(&arena, char, size);
        NEW(&arena, int);
        assert_null(__asan_region_is_poisoned(bytes, size));
        assert_true(__asan_address_is_poisoned(bytes + size));
    }
    ARRAY(int) numbers = {0};
    PUSH(&arena, &numbers, 1);
    const int *first = numbers.items;
    RESERVE(&arena, &numbers, numbers.capacity);
    assert_true(__asan_address_is_poisoned(first));
    arena_reset(&arena);
    assert_true(__asan_address_is_poisoned(numbers.items));
    arena_free(&arena);
}
#endif

static void only_a_near_name_is_suggested(void **state)
{
    (void)state;
    Suggestion suggestion = {.written = text_of("Encdoe")};
    suggestion_offer(&suggestion, "check");
    assert_null(suggestion.nearest);
    suggestion_offer(&suggestion, "encoder");
    suggestion_offer(&suggestion, "encode");
    suggestion_offer(&suggestion, "encodes");
    assert_string_equal(suggestion.nearest, "encode");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_and_maps_keep_their_items_as_they_grow),
        cmocka_unit_test(an_impossible_size_reaches_the_handler),
#ifdef __SANITIZE_ADDRESS__
        cmocka_unit_test(the_sanitizer_sees_overruns_and_stale_items),
#endif
        cmocka_unit_test(only_a_near_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
