"""A tool that runs out of memory says so. A sanitizer needs more address space than this test allows."""

from sample import SampleTest


class HostMemory(SampleTest):
    def test_data_that_the_host_cannot_hold_is_named(self):
        self.build(256, 256, 12000)
        said = self.tool("sh", "-c", "ulimit -v 1000000; miget image=s.img symbol=u data=u.bin", status=1).err
        self.assert_says(said, "out of host memory", "3145728000")
        self.assertFalse((self.folder / "u.bin").exists())
