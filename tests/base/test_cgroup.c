// The limits of control groups, read from trees of files like those that hosts have.
#include "base/cgroup.h"
#include "base/file.h"
#include "unit.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_2 "29 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define VERSION_1                                                                                            \
  "36 27 0:32 / /sys/fs/cgroup rw - tmpfs tmpfs rw,mode=755\n"                                               \
  "37 36 0:33 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"                              \
  "39 36 0:35 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"                                        \
  "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"                                        \
  "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"

typedef struct File {
  const char *path, *text;
} File;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

// `files` lie under /sys/fs/cgroup, and end with an empty one.
static void expect(int64_t memory_bytes, int64_t cores, const char *mounts, const char *groups,
                   const File *files) {
  Arena arena = {0};
  Diagnostics quiet = {0};
  char *root = mkdtemp(arena_strdup(&arena, "/tmp/scheelite-XXXXXX"));
  VEC(File) all = {0};
  if (mounts) VEC_PUSH(&arena, all, (File){"proc/self/mountinfo", mounts});
  if (groups) VEC_PUSH(&arena, all, (File){"proc/self/cgroup", groups});
  for (; files->path; files++)
    VEC_PUSH(&arena, all, (File){path_join(&arena, "sys/fs/cgroup", files->path), files->text});
  VEC_EACH (file, all) {
    const char *path = path_join(&arena, root, file->path);
    assert_true(folder_create(&quiet, path_folder(&arena, path)));
    assert_true(file_write(&quiet, path, file->text, strlen(file->text)));
  }
  CgroupLimits limits = cgroup_limits(root);
  nftw(root, remove_entry, 8, FTW_DEPTH);
  arena_free(&arena);
  assert_int_equal(limits.memory_bytes, memory_bytes);
  assert_int_equal(limits.cores, cores);
}

TEST(a_host_without_groups_has_no_limit) {
  expect(INT64_MAX, INT64_MAX, NULL, NULL, (File[]){{0}});
  expect(INT64_MAX, INT64_MAX, "1 - cgroup2\n\n", "0\n0:\n0::/\n", (File[]){{"memory.max", "5\n"}, {0}});
  expect(INT64_MAX, INT64_MAX, VERSION_2, "0::/a\n",
         (File[]){{"a/memory.max", "max\n"}, {"a/cpu.max", "max 100000\n"}, {"cpu.max", "7"}, {0}});
}

TEST(the_least_limit_of_any_ancestor_holds) {
  expect(2000, 3, VERSION_2, "0::/slurm/job:7/step\n",
         (File[]){{"slurm/job:7/step/memory.max", "max\n"},
                  {"slurm/job:7/step/cpu.max", "250000 100000\n"},
                  {"slurm/job:7/memory.max", "2000\n"},
                  {"slurm/memory.max", "9000\n"},
                  {"slurm/cpu.max", "800000 100000\n"},
                  {"slurm/job:8/memory.max", "1\n"},
                  {0}});
}

TEST(version_1_has_a_tree_for_each_controller) {
  expect(4096, 1, VERSION_1, "4:memory:/m/n\n3:cpuset:/other\n1:cpu,cpuacct:/c\n0::/\n",
         (File[]){{"memory/memory.limit_in_bytes", "9223372036854771712\n"},
                  {"memory/m/memory.limit_in_bytes", "4096\n"},
                  {"memory/other/memory.limit_in_bytes", "1\n"},
                  {"cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                  {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                  {"cpu,cpuacct/c/cpu.cfs_quota_us", "50000\n"},
                  {"cpu,cpuacct/c/cpu.cfs_period_us", "100000\n"},
                  {0}});
}

TEST(a_container_sees_only_its_own_part) {
  const char *mounts = "40 36 0:36 /docker/ab /sys/fs/cgroup/my\\040memory ro - cgroup cgroup rw,memory\n";
  const File files[] = {{"my memory/memory.limit_in_bytes", "700\n"}, {"memory.limit_in_bytes", "1\n"}, {0}};
  expect(700, INT64_MAX, mounts, "4:memory:/docker/ab\n", files);
  expect(INT64_MAX, INT64_MAX, mounts, "4:memory:/docker/abc\n", files);
  expect(512, 2, VERSION_2, "0::/\n", (File[]){{"memory.max", "512\n"}, {"cpu.max", "200000 100000\n"}, {0}});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_host_without_groups_has_no_limit),
      cmocka_unit_test(the_least_limit_of_any_ancestor_holds),
      cmocka_unit_test(version_1_has_a_tree_for_each_controller),
      cmocka_unit_test(a_container_sees_only_its_own_part),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
