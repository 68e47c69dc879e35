fabric arch(sdr) width(6) height(3);
region grid;
region "an edge";
routes { // 0
  route color(0) positions("L>RC");
  route color(5) from(4) positions("C>U", ">", "D>LRUDC") unused("L>") start(2) ring pop(adv);
}
routes { // 1
}
patch x(0, 2, 2) y(0, 2) kernel(0) region(grid) routes(0);
patch x(4) y(0, 2) kernel(1) region(grid);
patch x(1) y(2) kernel(1) region("an edge");
patch x(5) y(0) kernel(1) region("an edge");
patch x(1) y(0) routes(1);

// 0
kernel cell arch(sdr) bindings("N=2");

variable sp u[n=2] address(0x0000);                                //@cell.w:1
variable xp steps address(0x0004);                                 //@cell.w:2

task main id(8) status(active) {
  exit;                                                            //@cell.w:3
}

// 1
kernel cell arch(sdr) bindings("N=3");

variable sp u[n=2] address(0x0002);
variable xp steps address(0x0000) = { 0x0009 };

blob grid steps uniform = { 0x0064 };
blob grid u = {
  0x0001, 0x0002, 0x0003, 0x0004, 0x0005, 0x0006, 0x0007, 0x0008, 0x0009, 0x000a, 0x000b, 0x0000*11,
  0x000c, 0x000c
};
blob "an edge" steps = { 0x0001, 0x0002 };

attachment "source/cell.w" = {
  "sp u[2]; // \"α\"\t\\ \xc2\xa0\xff\x0d\n",
  "xp steps;",
};
