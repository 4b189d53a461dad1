#include "src/process/memory_plan.h"

#include "src/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For the supervisor and the fork server. */
#define RESERVE (128LL << 20)
/* What a job process takes beside what memory_limit counts. */
#define OVERHEAD (16LL << 20)
/* The least that is given to a job process whose PHP has no limit. */
#define USUAL (256LL << 20)
/* The first version of cgroups writes "no limit" as a number above this. */
#define UNLIMITED (1LL << 60)
#define LINE_SIZE 4096

dc_memory_plan dc_memory_plan_fit(dc_memory_plan wish, long long cgroup_limit)
{
    if (cgroup_limit == 0) {
        return wish;
    }
    long long room = DC_MAX(cgroup_limit - RESERVE, cgroup_limit / 2);
    long long each =
        wish.memory_limit > 0 ? wish.memory_limit : DC_MAX(room / wish.workers - OVERHEAD, USUAL);
    each = DC_MAX(DC_MIN(each, room - OVERHEAD), OVERHEAD);
    return (dc_memory_plan){DC_MAX(DC_MIN(wish.workers, room / (each + OVERHEAD)), 1), each};
}

static long long read_limit(const char *mount, const char *group, bool is_first_version)
{
    char text[2 * LINE_SIZE];
    dc_format(text, sizeof text, is_first_version ? "%s/memory%s/memory.limit_in_bytes" : "%s%s/memory.max",
              mount, group);
    FILE *file = fopen(text, "r");
    long long limit = file != NULL && fgets(text, sizeof text, file) != NULL ? strtoll(text, NULL, 10) : 0;
    if (file != NULL) {
        (void)fclose(file);
    }
    return limit > 0 ? limit : UNLIMITED;
}

/* A line is NUMBER:CONTROLLERS:GROUP, without controllers in the second version. */
static long long lowest_on_the_way_up(char *line, const char *mount)
{
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers == NULL ? NULL : strchr(++controllers, ':');
    long long lowest = UNLIMITED;
    if (group == NULL) {
        return lowest;
    }
    *group++ = '\0';
    bool is_first_version = controllers[0] != '\0';
    bool limits_memory = !is_first_version || strstr(controllers, "memory") != NULL;
    for (char *end = group + strlen(group); limits_memory && end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        long long limit = read_limit(mount, group, is_first_version);
        lowest = DC_MIN(lowest, limit);
    }
    return lowest;
}

long long dc_cgroup_memory_limit(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "r");
    if (file == NULL) {
        return 0;
    }
    long long lowest = UNLIMITED;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file) != NULL;) {
        long long limit = lowest_on_the_way_up(line, mount);
        lowest = DC_MIN(lowest, limit);
    }
    (void)fclose(file);
    return lowest < UNLIMITED ? lowest : 0;
}
