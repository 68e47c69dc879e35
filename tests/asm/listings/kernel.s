kernel "every form" arch(sdr) bindings("N=4 W=4");

variable hp Y[m=4] address(0x0000);                                //@k.w:1
variable sp α[n=2][m=2] address(0x0004) = { 0x0000, 0x3f80 };      //@k.w:2
local u16 "R2" address(0x000c) = { 0x0007 };
local words(3) acc.2[task=2] address(0x000e) = { 0x0001*5 };       //@lib/a b:c.w:3
local u16 turn[w=17] address(0x0014) walks(α);
local u16 alias[w=4] address(0x0004);
variable u16 route[c=2] address(0x7c00) = { 0x0090 };              //@"two\nlines.w":4
variable xp end address(0x7c45);
queue rx in id(0) color(23) filter(7, 1, 0);                       //@k.w:5
queue same in id(0) color(23);
queue tx out id(7) color(0);                                       //@k.w:6
vector Y_a register(T01) = { .base=Y+3, .length=4, .stride=-1, .index };
vector walk register(T1f) = { .base=α, .shape=turn+8, .upr=12, .unblock=9 };
vector unchecked address(0x0026) = { .base=0x0004, .length=inf, .stride=0 };
cursor next register(T02) = { .state=turn, .length=2 };
fifo push register(T20) = { .state=0x0100, .length=1, .upr=0, .arrive=31 };
recv recv register(T00) = { .length=inf, .qid=0, .upr=NONE };
send out register(T2f) = { .length=4, .qid=7, .pack=control, .upr=1, .activate=9 }; //@k.w:7

task main id(8) status(active) {                                   //@k.w:8
  ldt T2e = [unchecked], R1;                                       //@k.w:9
  print "before the loop: {}\n" (sp D0) { fadds D0 = D0, [α+2]; }  //@k.w:10
nop:
  print if "in it: \"{}\"" (u16 P1, xp [Y+R1]) { }                 //@k.w:11
  assert "n > 0" (u16 R0) { lt16 R0 = 0x0000, R5; P0? mov16 R0 = 0x0001; } //@k.w:12
  !P2? fmacs [T20] = [T01], [T1f], 0x3f800000 count(D4) forever range(4) left(R5);
  mov16 [T2f] = [T00] count(3) range(70000) left(D6);
  add16 [end] = [Y-1+Ra], [R3];
  lt32 P1 = De, [0x0004];
  loop16 R5 = nop;
  bind 0x0009, later;
  rewind turn;
  P0? nop end;
  call Rf = helper;
  exit;
}
task matvec_wavelet id(0) status(block) {
  jmp later;
}
task a_b id(63) status(idle) handler(other) {
  words = { 0xffff, 0xffff };                                      //@k.w:13
  jmp Rf end;
}
function empty {
}
function helper handler(wavelet) {
  jmp Rf;
  print "on the way to the next block" () { }
}
task later {
  P0? jmp later;
}
