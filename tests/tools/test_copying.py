"""The tools that check and copy images, and what every tool does about bad files and a full disk."""

import os

from sample import SampleTest
from skips import need

READERS = ["miset image=s.img out=new symbol=vxp data=v.bin", "miget image=s.img symbol=vxp data=new",
           "mielf image=s.img elf=new", "elfmi elf=s.img image=new", "milink image=s.img out=new",
           "weight image=s.img note=new"]


class Copying(SampleTest):
    def test_each_step_of_the_pipeline_keeps_the_bytes(self):
        self.tool("milink", "image=s.img", "out=a", "map=s.map", "note=note")
        self.assertEqual(self.tool("mielf", "image=a", "elf=b", "w=7", "h=4").said, "")
        self.tool("elfmi", "elf=b", "image=c")
        self.assertEqual((self.folder / "c").read_bytes(), (self.folder / "s.img").read_bytes())
        self.assertEqual(self.read("note"), self.tool("weight", "image=c").out)

    def test_a_fabric_too_small_gets_a_warning(self):
        self.assert_says(self.tool("mielf", "image=s.img", "elf=b", "w=6", "h=4").err, "warning", "7 by 4")

    def test_weight_counts_aliases_once_and_the_window_not_at_all(self):
        rows = [line.split() for line in self.tool("weight", "image=s.img").out.splitlines()]
        self.assertIn("6 23 2 24551 0.1% inner N=4".split(), rows)

    def test_readelf_has_no_complaint(self):
        self.tool("miset", "image=s.img", "out=data.img", "symbol=vxp",
                  f"data={self.write('v.bin', bytes(8))}")
        self.build(1, 1, 1)
        for image in ("s.img", "data.img"):
            done = self.tool(need("readelf"), "-a", image)
            self.assertEqual(done.err, "")
            self.assert_says(done.out, ".kernels", "Scheelite")

    def test_an_image_may_come_through_a_pipe(self):
        self.assertEqual(self.tool("sh", "-c", "cat s.img | miget image=/dev/stdin symbol=ell.gain").out,
                         "7\n7\n9\n")


class BadFiles(SampleTest):
    def test_every_tool_checks_its_image_first(self):
        whole = self.write("v.bin", bytes(8)).with_name("s.img").read_bytes()
        for content, phrase in [(b"", "not an image"), (whole[:-1], "truncated"),
                                (whole[:-1] + b"?", "corrupt")]:
            self.write("s.img", content)
            for command in READERS:
                self.assert_says(self.tool(*command.split(), status=1).err, "s.img: error:", phrase)
                self.assertFalse((self.folder / "new").exists())

    def test_a_missing_file_or_a_folder_is_named(self):
        self.assert_refused("vxp", "absent.bin", "absent.bin: error: cannot find")
        self.assert_refused("vxp", ".", ".: error: cannot read")

    def test_a_full_disk_leaves_the_old_file_and_nothing_else(self):
        self.build(10, 10, 1000)
        self.write("u.bin", bytes(400000))
        self.miset("u", "u.bin")
        before = {name: (self.folder / name).read_bytes() for name in os.listdir(self.folder)}
        for blocks in (0, 100):
            for command in ["miset image=s.img out=s.img symbol=u data=u.bin", "mielf image=s.img elf=new",
                            *(f"miget image=s.img symbol=u data={name}" for name in ("u.bin", "u.npy",
                                                                                     "u.txt"))]:
                said = self.tool("sh", "-c", f"ulimit -f {blocks}; exec {command}", status=1).err
                self.assert_says(said, "cannot write", "File too large")
        self.assertEqual({name: (self.folder / name).read_bytes() for name in os.listdir(self.folder)},
                         before)

    def test_a_full_standard_output_is_an_error(self):
        for command in ["miget image=s.img symbol=vxp", "miget image=s.img list", "weight image=s.img"]:
            self.assert_says(self.tool("sh", "-c", f"{command} > /dev/full", status=1).err, "No space left")
