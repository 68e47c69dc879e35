// The Fourier transform of a complex N by N square. A tile has M of its columns, and ends with M of the
// result's rows, laid out as columns.
import collectives;
import math;

xp param M;
xp const P = team_size(ROW), N = P * M;
static_assert(N > 1 && (N & (N - 1)) == 0, "the square's side must be a power of two");

sp re[N][M], im[N][M];

function mirrored(xp n) -> xp {
  xp bits <- 0, place <- 1;
  while (place < N) {
    bits <- 2 * bits + ((n & place) != 0);
    place *= 2;
  }
  return bits;
}

xp const mirror[N] = ∀n in [0, N) mirrored(n);
sp const turn_re[N / 2] = ∀k in [0, N / 2) cos(6.283185307179586 * k / N);
sp const turn_im[N / 2] = ∀k in [0, N / 2) -sin(6.283185307179586 * k / N);

function reorder(sp x[N][M]) {
  ∀p in [0, N) {
    xp q <- mirror[p];
    if (p < q) ∀c in [0, M) { sp held <- x[p][c]; x[p][c] <- x[q][c]; x[q][c] <- held; }
  }
}

// Each butterfly joins two rows, and does all the columns at once as vector instructions.
function transform_columns() {
  reorder(re);
  reorder(im);
  xp half <- 1, step <- N / 2;
  while (half < N) {
    ∀pair in [0, N / 2) {
      xp k <- pair & (half - 1), p <- 2 * pair - k, q <- p + half;
      sp wr <- turn_re[k * step], wi <- turn_im[k * step];
      ∀c in [0, M) {
        sp tr <- re[q][c] * wr, ti <- im[q][c] * wr;
        tr -= im[q][c] * wi;
        ti += re[q][c] * wi;
        re[q][c] <- re[p][c] - tr;
        im[q][c] <- im[p][c] - ti;
        re[p][c] += tr;
        im[p][c] += ti;
      }
    }
    half *= 2;
    step /= 2;
  }
}

// Tile t gets the tth block of M rows from every tile, and then turns each block over.
function transpose(sp x[N][M]) {
  sp blocks[P][M][M];
  all_to_all(ROW, blocks, x);
  ∀t in [0, P) ∀c in [0, M) ∀r in [0, M) x[t * M + c][r] <- blocks[t][r][c];
}

transform_columns();
transpose(re);
transpose(im);
transform_columns();
