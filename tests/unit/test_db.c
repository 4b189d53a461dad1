#include "unit.h"

#include "src/db/db.h"

TEST(sql_grows_across_every_boundary)
{
    for (int width = 1; width < 700; width++) {
        dc_sql sql = {0};
        assert_string_equal(dc_sql_text(&sql), "");
        dc_sql_add(&sql, "%0*d", width, 0);
        dc_sql_append(&sql, "ab", 1);
        dc_sql_add(&sql, "%0*d", width, 7);
        assert_int_equal(sql.length, 2 * width + 1);
        assert_int_equal(strlen(sql.text), sql.length);
        assert_int_equal(strspn(sql.text, "0"), width);
        assert_int_equal(sql.text[sql.length - 1], '7');
        dc_sql_free(&sql);
    }
}

TEST(cells_that_are_missing_read_as_null)
{
    dc_result result = {.columns = 2};
    dc_result_add(&result, "-12", 3);
    dc_result_add(&result, NULL, 0);
    dc_result_add(&result, "a\0b", 3);
    dc_result_add(&result, "", 0);
    assert_int_equal(dc_result_rows(&result), 2);
    assert_int_equal(dc_result_number(&result, 0, 0), -12);
    assert_null(dc_result_text(&result, 0, 1));
    assert_memory_equal(dc_result_text(&result, 1, 0), "a\0b", 4);
    assert_string_equal(dc_result_text(&result, 1, 1), "");
    assert_null(dc_result_text(&result, 0, 2));
    assert_int_equal(dc_result_number(&result, 2, 0), 0);
    dc_result_free(&result);
    assert_int_equal(dc_result_rows(&result), 0);
}

static dc_status answer_half_and_fail(dc_db *db, const dc_sql *sql, dc_result *result)
{
    assert_int_equal(sql->value_count, 2);
    dc_format(db->error, sizeof db->error, "%s with %s and %s", sql->text, sql->values[0], sql->values[1]);
    result->columns = 1;
    dc_result_add(result, "1", 1);
    return DC_DB_ERROR;
}

TEST(values_stay_apart_and_a_failed_statement_finds_nothing)
{
    dc_db db = {.run = answer_half_and_fail};
    bool found = true;
    assert_int_equal(dc_db_execute(&db, &found, DC_BIND("%s", "'"), "SELECT ?, ?, %d", 3), DC_DB_ERROR);
    assert_string_equal(db.error, "SELECT ?, ?, 3 with %s and '");
    assert_false(found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sql_grows_across_every_boundary),
        cmocka_unit_test(cells_that_are_missing_read_as_null),
        cmocka_unit_test(values_stay_apart_and_a_failed_statement_finds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
