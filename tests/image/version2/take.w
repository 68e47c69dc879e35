import registers;
socket s;
u32 header <- s[];
u32 got <- s[];
xp x <- tile_x();
xp y <- tile_y();
