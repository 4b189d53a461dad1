#include "unit.h"

#include "src/tally.h"

#define IDS 100

TEST(tally_agrees_with_an_array)
{
    dc_tally tally = {0};
    long long model[IDS] = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        long long value = (long long)draw(&seed, 5) - 2;
        bool erase = draw(&seed, 100) == 0;
        if (erase) {
            dc_tally_erase_value(&tally, value);
        } else {
            long long index = draw(&seed, IDS);
            dc_tally_set(&tally, index - IDS / 2, value);
            model[index] = value;
        }
        size_t present = 0;
        for (long long index = 0; index < IDS; index++) {
            model[index] = erase && model[index] == value ? 0 : model[index];
            present += model[index] != 0;
            assert_int_equal(dc_tally_get(&tally, index - IDS / 2), model[index]);
        }
        assert_int_equal(tally.count, present);
    }
    dc_tally_free(&tally);
    assert_int_equal(dc_tally_get(&tally, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tally_agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
