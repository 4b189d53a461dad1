/* The test server, with the tables of schema.sql made afresh for each test. */
#ifndef DRUCRON_TESTS_SERVER_H
#define DRUCRON_TESTS_SERVER_H

#include "unit.h"

#include "src/db/mysql_db.h"

#include <stdio.h>

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, connect_to_server, disconnect_from_server)

static dc_mysql_options options;
/* The test's own connection. */
static dc_db *witness;

static inline dc_db *new_connection(const dc_mysql_options *with)
{
    return dc_mysql_new(with, 10 * DC_SECOND, 10 * DC_SECOND);
}

/* The first cell of the answer, or 0. */
static inline long long ask(dc_db *db, const char *statement)
{
    dc_result result;
    if (dc_db_select(db, &result, NULL, "%s", statement) != DC_OK) {
        fail_msg("%s", db->error);
    }
    long long number = dc_result_number(&result, 0, 0);
    dc_result_free(&result);
    return number;
}

static int connect_to_server(void **state UNUSED)
{
    options = (dc_mysql_options){.socket = getenv("DRUCRON_TEST_SOCKET"),
                                 .database = getenv("DRUCRON_TEST_DATABASE"),
                                 .username = getenv("DRUCRON_TEST_USER"),
                                 .password = getenv("DRUCRON_TEST_PASSWORD"),
                                 .prefix = ""};
    FILE *file = options.socket == NULL ? NULL : fopen("schema.sql", "r");
    if (file == NULL) {
        print_error("This test needs a database server and schema.sql: run tools/test unit\n");
        return -1;
    }
    char schema[8192] = "";
    size_t size = fread(schema, 1, sizeof schema - 1, file);
    (void)fclose(file);

    witness = new_connection(&options);
    ask(witness, "DROP TABLE IF EXISTS queue, semaphore, drucron_owner, drucron_failure");
    ask(witness, schema);
    return size < sizeof schema - 1 ? 0 : -1;
}

static int disconnect_from_server(void **state UNUSED)
{
    dc_mysql_free(witness);
    return 0;
}

#endif
