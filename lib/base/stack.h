// For code that recurses over trees: the deepest that the languages' limits allow outgrow a default stack.
#pragma once

// Returns what `work` does. It runs on a thread of its own while the caller waits, since only a thread can
// ask for more stack. If the host refuses one, it runs on the caller's.
void *run_on_deep_stack(void *(*work)(void *), void *argument);
