const tasks = new Set<() => void>();

function runTasks(): void {
  const due = [...tasks];
  tasks.clear();
  for (const task of due) task();
}

/** Runs `task` once, when the process has nothing else to do. All clients share one listener. */
export function runBeforeExit(task: () => void): void {
  if (tasks.size === 0) process.once('beforeExit', runTasks);
  tasks.add(task);
}

export function cancelBeforeExit(task: () => void): void {
  if (tasks.delete(task) && tasks.size === 0) process.off('beforeExit', runTasks);
}
