#include "server.h"

TEST(bound_values_come_back_as_they_went)
{
    static const char alphabet[] = "'\"\\`?{}%_;- \n\r\x1Az";
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        char value[13] = "";
        for (size_t i = draw(&seed, sizeof value); i > 0; i--) {
            value[i - 1] = alphabet[draw(&seed, sizeof alphabet - 1)];
        }
        dc_result row;
        assert_int_equal(dc_db_select(witness, &row, DC_BIND(value, "last"), "SELECT ?, ?"), DC_OK);
        assert_string_equal(dc_result_text(&row, 0, 0), value);
        assert_string_equal(dc_result_text(&row, 0, 1), "last");
        dc_result_free(&row);
    }
}

TEST(now_is_unix_time_in_any_time_zone)
{
    ask(witness, "SET time_zone = '+05:30'");
    long long before = dc_wall_clock() / DC_MS;
    long long now = ask(witness, "SELECT {now}");
    assert_in_range(now, before, dc_wall_clock() / DC_MS);
}

TEST(a_script_gives_its_last_rows_and_all_its_matches)
{
    dc_result result;
    dc_status status =
        dc_db_select(witness, &result, NULL,
                     "SELECT 1; INSERT INTO {queue} (name) VALUES ('a'), ('b'); "
                     "SELECT name, data FROM {queue} ORDER BY name; UPDATE {queue} SET expire = 0");
    assert_int_equal(status, DC_OK);
    assert_int_equal(result.matched, 4);
    assert_int_equal(dc_result_rows(&result), 2);
    assert_string_equal(dc_result_text(&result, 1, 0), "b");
    assert_null(dc_result_text(&result, 1, 1));
    dc_result_free(&result);
}

TEST(errors_have_their_status_and_roll_the_script_back)
{
    static const struct {
        const char *statement;
        dc_status status;
    } cases[] = {
        {"INSERT INTO {queue} (item_id) VALUES (1)", DC_DUPLICATE},
        {"SELECT 1 FROM {absent}", DC_NO_TABLE},
        {"SELECT 1 FROM {queue} FORCE INDEX (absent)", DC_NO_INDEX},
        {"NONSENSE", DC_DB_ERROR},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        dc_status status = dc_db_execute(
            witness, NULL, NULL, "START TRANSACTION; INSERT INTO {queue} (item_id) VALUES (1); %s; COMMIT",
            cases[i].statement);
        assert_int_equal(status, cases[i].status);
        assert_non_null(strstr(witness->error, "MySQL error"));
        assert_int_equal(ask(witness, "SELECT COUNT(*) FROM {queue}"), 0);
    }
}

TEST(a_killed_connection_is_opened_again_with_its_init_commands)
{
    dc_mysql_options with_commands = options;
    with_commands.init_commands = (char *[]){"SET @mark = 7"};
    with_commands.init_command_count = 1;
    dc_db *db = dc_mysql_new(&with_commands, 0, 10 * DC_SECOND);
    long long id = ask(db, "SELECT CONNECTION_ID()");
    assert_int_equal(dc_db_execute(witness, NULL, NULL, "KILL %lld", id), DC_OK);
    AWAIT(ask(db, "SELECT CONNECTION_ID()") != id);
    assert_int_equal(ask(db, "SELECT @mark"), 7);
    dc_mysql_free(db);
}

TEST(a_conflict_is_retried_without_a_time_for_retries_but_not_for_ever)
{
    const char *conflict = "SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213";
    dc_db *db = dc_mysql_new(&options, 0, 10 * DC_SECOND);
    assert_int_equal(dc_db_execute(db, NULL, NULL, "INSERT INTO {queue} () VALUES (); %s", conflict),
                     DC_DB_ERROR);
    assert_in_range(ask(witness, "SELECT COUNT(*) FROM {queue}"), 3, 100);
    dc_mysql_free(db);
}

TEST(a_server_without_tls_is_refused_when_it_is_asked_for)
{
    dc_mysql_options encrypted = options;
    encrypted.tls = true;
    dc_db *db = new_connection(&encrypted);
    dc_result row;
    dc_status status = dc_db_select(db, &row, NULL, "SHOW STATUS LIKE 'Ssl_cipher'");
    /* Newer servers make themselves a certificate. */
    assert_true(status == DC_OK ? dc_result_cell(&row, 0, 1).size > 0
                                : strstr(db->error, "SSL") != NULL || strstr(db->error, "TLS") != NULL);
    dc_result_free(&row);
    dc_mysql_free(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVER_TEST(bound_values_come_back_as_they_went),
        SERVER_TEST(now_is_unix_time_in_any_time_zone),
        SERVER_TEST(a_script_gives_its_last_rows_and_all_its_matches),
        SERVER_TEST(errors_have_their_status_and_roll_the_script_back),
        SERVER_TEST(a_killed_connection_is_opened_again_with_its_init_commands),
        SERVER_TEST(a_conflict_is_retried_without_a_time_for_retries_but_not_for_ever),
        SERVER_TEST(a_server_without_tls_is_refused_when_it_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
