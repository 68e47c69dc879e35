socket rx, tx;
wv store[16];
fifo pending = {.mem=store, .socket=tx};
forever dispatch(rx) {
  multiply(xp a, xp b) { pending[] <- reply(a * b); }
}
