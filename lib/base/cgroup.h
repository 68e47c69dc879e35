// The limits that a container or a batch scheduler has put on this process.
#pragma once

#include <stdint.h>

// Each is INT64_MAX if there is no limit.
typedef struct CgroupLimits {
  int64_t memory_bytes;
  int64_t cores; // the share of CPU time, rounded up
} CgroupLimits;

// `root` is put before the paths in /proc and /sys. It is "" but in tests.
CgroupLimits cgroup_limits(const char *root);
