// One vertex of a graph: sends its features along each edge that leaves it, and adds up those that arrive.
import messages;
import registers;

xp param DEGREE, N;
socket post;

xp target[edge=DEGREE][axis=2], incoming;  // loaded by the Makefile
sp feature[N], sum[i=N];

∀i ∈ [0, N) feature[i] ← (sp)(tile_x() + 10 * tile_y() + i);

parallel {
  ∀e ∈ [0, DEGREE) {
    post[] ← message_header(target[e][0], target[e][1], N);
    ∀i ∈ [0, N) post[] ← feature[i];
  }
  ∀m ∈ [0, incoming) {
    u32 header ← post[];
    ∀i ∈ [0, N) sum[i] ← sum[i] + post[];
  }
}
