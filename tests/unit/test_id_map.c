#include "unit.h"

#include "src/id_map.h"

#define IDS 100

TEST(the_map_agrees_with_an_array)
{
    dc_id_map map = {0};
    long long model[IDS] = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        long long value = (long long)draw(&seed, 5) - 2;
        bool erase = draw(&seed, 100) == 0;
        if (erase) {
            dc_id_map_erase_value(&map, value);
        } else {
            long long index = draw(&seed, IDS);
            dc_id_map_set(&map, index - IDS / 2, value);
            model[index] = value;
        }
        size_t present = 0;
        for (long long index = 0; index < IDS; index++) {
            model[index] = erase && model[index] == value ? 0 : model[index];
            present += model[index] != 0;
            assert_int_equal(dc_id_map_get(&map, index - IDS / 2), model[index]);
        }
        assert_int_equal(map.count, present);
    }
    dc_id_map_free(&map);
    assert_int_equal(dc_id_map_get(&map, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
