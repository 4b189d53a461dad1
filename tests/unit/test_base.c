#include "unit.h"

#include "src/os/os.h"

#include <locale.h>

static const char *formatted(size_t size, const char *text)
{
    static char buffer[64];
    dc_format(buffer, size, "%s", text);
    return buffer;
}

TEST(format_keeps_well_formed_text)
{
    const char *text = "a\xC2\x80\xE0\xA0\x80\xED\x9F\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF";
    assert_string_equal(formatted(64, text), text);
}

TEST(format_replaces_malformed_bytes)
{
    assert_string_equal(formatted(64, "\x80z\xFF"), "?z?");
    assert_string_equal(formatted(64, "\xC0\xAF"), "??");
    assert_string_equal(formatted(64, "\xE0\x9F\xBF"), "???");
    assert_string_equal(formatted(64, "\xF0\x8F\xBF\xBF"), "????");
    assert_string_equal(formatted(64, "\xED\xA0\x80"), "???");
    assert_string_equal(formatted(64, "\xF4\x90\x80\x80"), "????");
}

TEST(format_leaves_no_half_character_where_it_cuts)
{
    assert_string_equal(formatted(4, "a\xE2\x82\xAC"), "a??");
    assert_string_equal(formatted(5, "a\xE2\x82\xACz"), "a\xE2\x82\xAC");
    assert_string_equal(formatted(1, "a"), "");
}

TEST(format_gives_what_the_c_library_can_decode)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char noise[9] = "";
        for (size_t i = 0; i < sizeof noise - 1; i++) {
            noise[i] = (char)(0x70 + draw(&seed, 0x90));
        }
        assert_int_not_equal(mbstowcs(NULL, formatted(1 + draw(&seed, 9), noise), 0), (size_t)-1);
    }
}

TEST(ascii_is_told_from_other_text)
{
    assert_true(dc_is_ascii(""));
    assert_true(dc_is_ascii("a\x7F"));
    assert_false(dc_is_ascii("a\x80"));
}

TEST(ids_are_hexadecimal_and_differ)
{
    char first[DC_ID_SIZE];
    char second[DC_ID_SIZE];
    dc_new_id(first);
    dc_new_id(second);
    assert_int_equal(strspn(first, "0123456789abcdef"), DC_ID_SIZE - 1);
    assert_string_not_equal(first, second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_keeps_well_formed_text),
        cmocka_unit_test(format_replaces_malformed_bytes),
        cmocka_unit_test(format_leaves_no_half_character_where_it_cuts),
        cmocka_unit_test(format_gives_what_the_c_library_can_decode),
        cmocka_unit_test(ascii_is_told_from_other_text),
        cmocka_unit_test(ids_are_hexadecimal_and_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
