/* Keeps job processes within a cgroup, which would kill them all together. Sizes are in bytes; 0 is no limit.
 */
#ifndef DRUCRON_MEMORY_PLAN_H
#define DRUCRON_MEMORY_PLAN_H

typedef struct {
    long long workers;      /* the most job processes at once */
    long long memory_limit; /* PHP's, for each */
} dc_memory_plan;

/* Fewer workers rather than less memory for each, unless PHP sets no limit. */
dc_memory_plan dc_memory_plan_fit(dc_memory_plan wish, long long cgroup_limit);
/* The lowest limit of the cgroups that a file like /proc/self/cgroup names, and of those above them. */
long long dc_cgroup_memory_limit(const char *membership, const char *mount);

#endif
