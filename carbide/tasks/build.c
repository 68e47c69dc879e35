// Adding routines, tasks and steps to the task form.
#include "tasks/cutter.h"

Cutter begin_routine(const Cutter *parent, RoutineKind kind, IrFunction *function, const char *name,
                     Location at) {
  Cutter cutter = *parent;
  cutter.routine = ARENA_NEW(parent->shared->arena, TaskRoutine);
  *cutter.routine = (TaskRoutine){.kind = kind,
                                  .name = name,
                                  .function = function,
                                  .at = at,
                                  .handler = parent->routine ? parent->routine->handler : NULL};
  cutter.steps = &cutter.routine->steps;
  cutter.at = at;
  // A function that never waits leaves the waking to its callers.
  cutter.has_woken = kind == ROUTINE_FUNCTION && !function_effects(parent->shared, function).waits;
  return cutter;
}

void begin_closing(Cutter *cutter) {
  cutter->routine->steps.end = cutter->at;
  cutter->steps = &cutter->routine->closing;
}

TaskRoutine *finish_routine(Cutter *cutter) {
  TaskProgram *tasks = cutter->shared->tasks;
  TaskRoutine *routine = cutter->routine;
  cutter->steps->end = routine->closing.end = cutter->at;
  routine->index = (uint32_t)tasks->routines.count;
  VEC_PUSH(cutter->shared->arena, tasks->routines, routine);
  return routine;
}

Task *add_task(Cutter *cutter, TaskEvent event, int id) {
  TaskProgram *tasks = cutter->shared->tasks;
  Task *task = ARENA_NEW(cutter->shared->arena, Task);
  *task = (Task){.index = (uint32_t)tasks->tasks.count,
                 .event = event,
                 .id = id,
                 .status = STATUS_IDLE,
                 .routine = cutter->routine,
                 .in_background = cutter->in_background,
                 .at = cutter->at};
  VEC_PUSH(cutter->shared->arena, tasks->tasks, task);
  return task;
}

TaskStep *add_task_step(Cutter *cutter, TaskStepKind kind) {
  TaskStep *step = ARENA_NEW(cutter->shared->arena, TaskStep);
  step->kind = kind;
  step->at = cutter->at;
  VEC_PUSH(cutter->shared->arena, cutter->steps->list, step);
  cutter->shared->step_count++;
  return step;
}
