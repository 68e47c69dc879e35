// Waits for one wavelet.
socket rx;
u32 got;

got <- rx[];
