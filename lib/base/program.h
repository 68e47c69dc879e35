// What a whole process decides, and so no library may. Only a program's `main` includes this.
#pragma once

// From now on, running out of memory ends the process with a message and status 1, and a write past
// `ulimit -f` fails as one to a full disk does.
void program_start(void);
